import { memoryState } from '../campaign/memory-state.ts';
import { makeState, type State, type Table } from '../campaign/state.ts';

/** The rules walk these at every step, however long the ladder is, so they stay in memory between transactions too. */
const KEPT = ['campaign', 'claims'];

/** The rules ask for the same rows many times over, and within one transaction only our own `put` can change them. */
export class ReadOnce {
  readonly state: State;
  /** By table, and then by what was asked. There is none outside a transaction. */
  private answers: Map<string, Map<string, unknown>> | undefined;

  private readonly kept = new Map<string, unknown>();

  constructor(stored: State) {
    this.state = makeState(<Row extends { id: string }>(name: string): Table<Row> => {
      const table = stored[name as keyof State] as unknown as Table<Row>;
      if (KEPT.includes(name)) return this.keptInMemory(name, table);
      const list = (question: string, read: () => Row[]): Row[] => [...this.answer(`${name} lists`, question, read)];
      return {
        get: (id) => this.answer(name, id, () => table.get(id)),
        put: (row) => {
          table.put(row);
          this.answers?.get(name)?.delete(row.id);
          this.answers?.delete(`${name} lists`);
        },
        all: () => list('all', table.all),
        of: (scope) => list(`of ${scope}`, () => table.of(scope)),
        open: () => list('open', table.open),
        last: table.last,
      };
    });
  }

  /** For the length of a transaction. They may nest, and one that fails has taken its writes back. */
  during<Result>(transaction: () => Result): Result {
    const isOutermost = !this.answers;
    this.answers ??= new Map();
    try {
      return transaction();
    } catch (error) {
      this.forget();
      throw error;
    } finally {
      if (isOutermost) this.answers = undefined;
    }
  }

  /** For when the tables have changed by other means than `put`. */
  forget(): void {
    this.answers?.clear();
    this.kept.clear();
  }

  private keptInMemory<Row extends { id: string }>(name: string, table: Table<Row>): Table<Row> {
    const copy = (): Table<Row> => {
      if (!this.kept.has(name)) {
        const fresh = memoryState()[name as keyof State] as unknown as Table<Row>;
        for (const row of table.all()) fresh.put(row);
        this.kept.set(name, fresh);
      }
      return this.kept.get(name) as Table<Row>;
    };
    return {
      get: (id) => copy().get(id),
      put(row) {
        table.put(row);
        // As it is stored, with no field that is undefined and no part that its maker could still change.
        copy().put(table.get(row.id) as Row);
      },
      all: () => copy().all(),
      of: (scope) => copy().of(scope),
      open: () => copy().open(),
      last: (count) => copy().last(count),
    };
  }

  private answer<Value>(subject: string, question: string, read: () => Value): Value {
    if (!this.answers) return read();
    const known = this.answers.get(subject) ?? new Map<string, unknown>();
    this.answers.set(subject, known);
    if (!known.has(question)) known.set(question, read());
    return known.get(question) as Value;
  }
}

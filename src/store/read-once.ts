import { makeState, type State, type Table } from '../campaign/state.ts';

/** The rules walk these at every step, however long the ladder is, so their rows are kept between transactions too. */
const KEPT = ['campaign', 'claims'];

/** The rules ask for the same rows many times over, and only the writer's own `put` can change them. */
export class ReadOnce {
  readonly state: State;
  /** By table, and then by what was asked. */
  private readonly answers = new Map<string, Map<string, unknown>>();
  private depth = 0;

  constructor(stored: State) {
    this.state = makeState(<Row extends { id: string }>(name: string): Table<Row> => {
      const table = stored[name as keyof State] as unknown as Table<Row>;
      const list = (question: string, read: () => Row[]): Row[] => [...this.answer(`${name} lists`, question, read)];
      return {
        get: (id) => this.answer(name, id, () => table.get(id)),
        put: (row) => {
          table.put(row);
          this.answers.get(name)?.delete(row.id);
          this.answers.delete(`${name} lists`);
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
    this.depth++;
    try {
      return transaction();
    } catch (error) {
      this.answers.clear();
      throw error;
    } finally {
      if (--this.depth === 0)
        for (const name of this.answers.keys()) if (!KEPT.includes(name)) this.answers.delete(name);
    }
  }

  /** For when the tables have been changed by other means than `put`. */
  forget(): void {
    this.answers.clear();
  }

  private answer<Value>(subject: string, question: string, read: () => Value): Value {
    if (this.depth === 0 && !KEPT.includes(subject)) return read();
    const known = this.answers.get(subject) ?? new Map<string, unknown>();
    this.answers.set(subject, known);
    if (!known.has(question)) known.set(question, read());
    return known.get(question) as Value;
  }
}

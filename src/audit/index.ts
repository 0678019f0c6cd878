import { objectionTo } from '../campaign/admission.ts';
import { replay } from '../campaign/apply/index.ts';
import type { LoggedEvent } from '../campaign/events.ts';
import { memoryState } from '../campaign/memory-state.ts';
import { isTeamMode } from '../campaign/teams/turns.ts';
import { messageOf } from '../errors.ts';
import { auditRecord } from '../record/audit.ts';
import type { RunRecord, Violation } from '../record/types.ts';
import { RecordBuilder } from '../reports/record/builder.ts';
import { teamRecord } from '../reports/record/team.ts';
import { EventParser } from '../store/event-parser.ts';
import type { Store } from '../store/store.ts';
import { oneLine } from '../text/format.ts';
import { CallAuditor, type Report } from './calls.ts';
import { brokenLink, CUT_OFF } from './chain.ts';
import { ImportAuditor } from './imports.ts';
import { comparedTables, tableViolations } from './tables.ts';

export const CAMPAIGN_RULES = ['history', 'verbatim', 'delivered', 'blind', 'tally', 'gates', 'spend'] as const;

export interface Audited {
  record: RunRecord;
  violations: Violation[];
}

/** One replay of the raw log. The tables are only compared with it. Its two halves can be done apart, or in one pass. */
export class Audit {
  violations: Violation[] = [];
  private readonly state = memoryState();
  /** A team's record is made from the replayed tables afterwards. */
  private builder: RecordBuilder | undefined;
  private readonly report: Report = (rule, ids, message) => void this.violations.push({ rule, ids, message });

  constructor(private readonly store: Store) {}

  /** The half that examines each event: its hash, its admission, what a call was sent and what was made of its reply. */
  examineUpTo(lastSeq: number): Violation[] {
    this.replay(lastSeq, true);
    return this.violations;
  }

  /** The other half: the tables and the record. With `handOver`, the first half is left to whoever is told the last event. */
  run(handOver?: (lastSeq: number) => void): Audited {
    const { store, state } = this;
    // The log only grows, so one short look fixes what is audited, and a running orchestrator is not held up.
    const end = this.attempt('the end of the log', () =>
      store.snapshot((shown) => {
        const head = store.head();
        handOver?.(head.seq);
        return { ...head, noted: store.meta('head'), tables: this.attempt('the tables', () => comparedTables(shown)) };
      }),
    );
    if (end && end.hash !== end.noted) this.report('history', [`event ${end.seq}`], CUT_OFF);
    this.builder = new RecordBuilder(state);
    this.replay(end?.seq ?? Number.POSITIVE_INFINITY, !(handOver && end));
    const stored = end?.tables;
    const differences = stored && this.attempt('the tables', () => tableViolations(stored, state));
    const made = this.attempt('the record', () => {
      const record = this.builder?.finish() ?? teamRecord({ state });
      return { record, broken: auditRecord(record) };
    });
    const violations = this.violations.concat(differences ?? [], made?.broken ?? []);
    return { record: made?.record ?? { messages: [], steps: [] }, violations };
  }

  private attempt<Result>(what: string, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.report('history', [what], `Belay cannot make sense of ${what}: ${oneLine(messageOf(error), 200)}.`);
      return undefined;
    }
  }

  private replay(lastSeq: number, examines: boolean): void {
    const { state, report, violations } = this;
    const [parser, calls, imports] = [new EventParser(), new CallAuditor(state, report), new ImportAuditor(report)];
    const examiner = {
      before({ event }: LoggedEvent): void {
        if (!examines) return;
        const objection = objectionTo(state, event);
        if (objection) violations.push(objection);
        calls.examine(event);
        imports.examine(event);
      },
    };
    this.attempt('the log', () => {
      let previous = { seq: 0, at: '', hash: '' };
      for (const row of this.store.rows()) {
        if (row.seq > lastSeq) break;
        const broken = examines && brokenLink(previous, row);
        if (broken) violations.push(broken);
        previous = row;
        this.attempt(`event ${row.seq}`, () => {
          const event = parser.parse(row.body);
          if (event.type === 'campaign_created' && isTeamMode(event.origin.mode)) this.builder = undefined;
          replay(state, { seq: row.seq, at: row.at, event }, examiner, ...(this.builder ? [this.builder] : []));
        });
      }
    });
  }
}

export function auditCampaign(store: Store): Violation[] {
  return new Audit(store).run().violations;
}

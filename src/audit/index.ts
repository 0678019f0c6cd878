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
import { parsedEvent, type Store } from '../store/store.ts';
import { oneLine } from '../text/format.ts';
import { CallAuditor, type Report } from './calls.ts';
import { brokenLink, CUT_OFF } from './chain.ts';
import { ImportAuditor } from './imports.ts';
import { comparedTables, tableViolations } from './tables.ts';

export const CAMPAIGN_RULES = ['history', 'verbatim', 'delivered', 'blind', 'tally', 'gates', 'spend'] as const;

/** One replay of the raw log, which gives both the record and what is wrong. The tables are only compared with it. */
export function auditedRecord(store: Store): { record: RunRecord; violations: Violation[] } {
  let violations: Violation[] = [];
  const report: Report = (rule, ids, message) => void violations.push({ rule, ids, message });
  const attempt = <Result>(what: string, work: () => Result): Result | undefined => {
    try {
      return work();
    } catch (error) {
      report('history', [what], `Belay cannot make sense of ${what}: ${oneLine(messageOf(error), 200)}.`);
      return undefined;
    }
  };
  // The log only grows, so one short look fixes what is audited, and a running orchestrator is not held up.
  const end = attempt('the end of the log', () =>
    store.snapshot((state) => ({
      ...store.head(),
      noted: store.meta('head'),
      tables: attempt('the tables', () => comparedTables(state)),
    })),
  );
  if (end && end.hash !== end.noted) report('history', [`event ${end.seq}`], CUT_OFF);

  const state = memoryState();
  const calls = new CallAuditor(state, report);
  const imports = new ImportAuditor(report);
  const examiner = {
    before({ event }: LoggedEvent): void {
      const objection = objectionTo(state, event);
      if (objection) violations.push(objection);
      calls.examine(event);
      imports.examine(event);
    },
  };
  // A team's record is made from the replayed tables afterwards.
  let builder: RecordBuilder | undefined = new RecordBuilder(state);
  attempt('the log', () => {
    let previous = { seq: 0, at: '', hash: '' };
    for (const row of store.rows()) {
      if (end && row.seq > end.seq) break;
      const broken = brokenLink(previous, row);
      if (broken) violations.push(broken);
      previous = row;
      attempt(`event ${row.seq}`, () => {
        const logged = parsedEvent(row);
        if (logged.event.type === 'campaign_created' && isTeamMode(logged.event.origin.mode)) builder = undefined;
        replay(state, logged, examiner, ...(builder ? [builder] : []));
      });
    }
  });
  const stored = end?.tables;
  if (stored) violations = violations.concat(attempt('the tables', () => tableViolations(stored, state)) ?? []);
  const made = attempt('the record', () => {
    const record = builder?.finish() ?? teamRecord({ state });
    return { record, broken: auditRecord(record) };
  });
  return { record: made?.record ?? { messages: [], steps: [] }, violations: violations.concat(made?.broken ?? []) };
}

export function auditCampaign(store: Store): Violation[] {
  return auditedRecord(store).violations;
}

import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Event } from '../campaign/events.ts';
import type { BudgetState } from '../campaign/model/campaign.ts';
import { campaignOf } from '../campaign/state.ts';
import { budgetState } from '../campaign/work/budget.ts';
import { takeProblems } from '../checkpoint/problems.ts';
import { messageOf } from '../errors.ts';
import { writeFiles } from '../folder/write.ts';
import { ownFile } from '../paths.ts';
import { settle } from '../store/settle.ts';
import type { Writer } from '../store/writer.ts';
import { childEnvironment } from '../system/child-environment.ts';
import { oneLine } from '../text/format.ts';

/** Up to here a checkpoint is quicker than starting a process. Past it, it would hold up streams and take memory. */
const IN_PROCESS_BYTES = 3_000_000;
const LISTED_PROBLEMS = 50;

type EventType = Event['type'];
const RESULTS: EventType[] = ['claim_certified', 'claim_freed', 'claim_retracted', 'outcome_signed'];
const BOUNDARIES: EventType[] = [
  'proof_submitted',
  'proof_rejected',
  'attempt_ended',
  'ladder_approved',
  'weakenings_pooled',
];
const WORK: EventType[] = [
  ...RESULTS,
  ...BOUNDARIES,
  'call_finished',
  'task_finished',
  'command_received',
  'gate_answered',
];

/** What one session has seen since its last checkpoint. */
interface Watch {
  seq: number;
  budget: BudgetState;
  hasNewWork: boolean;
  due?: 'ordinary' | 'emergency';
  making?: Promise<void>;
  failure?: string;
}

const watches = new WeakMap<Writer, Watch>();

function watchOf(writer: Writer): Watch {
  const known = watches.get(writer);
  if (known) return known;
  const started = writer.db
    .prepare<[string], number>('SELECT seq FROM events WHERE body = ? ORDER BY seq DESC LIMIT 1')
    .pluck()
    .get(JSON.stringify({ type: 'session_started' }));
  const watch = { seq: started ?? 0, budget: budgetState(campaignOf(writer.state)), hasNewWork: false };
  watches.set(writer, watch);
  return watch;
}

function lookAtNewEvents(writer: Writer, watch: Watch): void {
  const { seq } = writer.head();
  if (seq === watch.seq) return;
  const types = writer.db
    .prepare<[number], EventType>("SELECT DISTINCT body ->> '$.type' FROM events WHERE seq > ?")
    .pluck()
    .all(watch.seq);
  const saw = (kinds: EventType[]): boolean => types.some((type) => kinds.includes(type));
  const campaign = campaignOf(writer.state);
  const budget = budgetState(campaign);
  const entered = budget === watch.budget ? undefined : budget;
  Object.assign(watch, { seq, budget, hasNewWork: watch.hasNewWork || saw(WORK) });
  const ranOut = saw(['shortfall_changed']) && campaign.shortfall !== undefined && watch.hasNewWork;
  if (entered === 'RESERVE') watch.due = 'emergency';
  else if (entered === 'RED' || ranOut || saw(RESULTS) || (budget !== 'GREEN' && saw(BOUNDARIES)))
    watch.due ??= 'ordinary';
}

async function makeHere(dir: string, emergency: boolean): Promise<unknown> {
  return (await import('../checkpoint/make.ts')).makeCheckpoint(dir, { emergency, automatic: true });
}

function makeElsewhere(dir: string, emergency: boolean, keyNames: string[]): Promise<unknown> {
  const env = childEnvironment(keyNames);
  const words = ['checkpoint', resolve(dir), '--automatic', ...(emergency ? ['--emergency'] : [])];
  return promisify(execFile)(process.execPath, [ownFile('bin/belay'), ...words], { env });
}

/** Records what a checkpoint's audit has found, which opens a gate and stops the spending. */
export function recordAuditProblems(writer: Writer): void {
  takeProblems(writer.dir, (found) => {
    const { acceptedProblems, discrepancy } = campaignOf(writer.state);
    const problems = found.filter((problem) => !acceptedProblems.includes(problem)).slice(0, LISTED_PROBLEMS);
    if (problems.length === 0 || discrepancy) return;
    writer.append({ type: 'discrepancy_found', problems });
    settle(writer);
    writeFiles(writer);
  });
}

/** Called on every turn of the orchestrator's loop. Takes a checkpoint when one is due. */
export async function checkpointIfDue(writer: Writer, isStopping: boolean, keyNames: string[] = []): Promise<void> {
  const watch = watchOf(writer);
  if (isStopping) await watch.making;
  lookAtNewEvents(writer, watch);
  if (isStopping && watch.hasNewWork) watch.due ??= 'ordinary';
  if (watch.due && !watch.making) {
    const isHere = writer.sizeBytes() <= IN_PROCESS_BYTES;
    const making = (isHere ? makeHere : makeElsewhere)(writer.dir, watch.due === 'emergency', keyNames);
    // An emergency checkpoint is not audited, so the one at the stop is still owed.
    watch.hasNewWork = watch.due === 'emergency';
    watch.due = undefined;
    watch.making = making
      .catch((error) => Object.assign(watch, { failure: error.stderr || messageOf(error), hasNewWork: true }))
      .then(() => {
        watch.making = undefined;
      });
    if (isHere || isStopping) await watch.making;
  }
  if (watch.failure) {
    const text = `A checkpoint could not be made (${oneLine(watch.failure, 200)}).`;
    watch.failure = undefined;
    writer.append({ type: 'noted', alert: 'wait', text });
  }
  recordAuditProblems(writer);
}

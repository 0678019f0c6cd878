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
const IN_PROCESS_BYTES = 1_000_000;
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

export type CheckpointMaker = (writer: Writer, emergency: boolean, keyNames: string[]) => Promise<unknown>;

const makeAutomatic: CheckpointMaker = async (writer, emergency, keyNames) => {
  if (writer.sizeBytes() <= IN_PROCESS_BYTES)
    return (await import('../checkpoint/make.ts')).makeCheckpoint(writer.dir, { emergency, automatic: true });
  const words = ['checkpoint', resolve(writer.dir), '--automatic', ...(emergency ? ['--emergency'] : [])];
  return promisify(execFile)(process.execPath, [ownFile('bin/belay'), ...words], { env: childEnvironment(keyNames) });
};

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

/** Takes the checkpoints of one session, one at a time, while the session goes on. */
export class Checkpointer {
  private seq: number;
  private budget: BudgetState;
  private hasNewWork = false;
  private due: 'ordinary' | 'emergency' | undefined;
  private making: Promise<void> | undefined;
  private failure: string | undefined;

  constructor(
    private readonly writer: Writer,
    private readonly wake: () => void,
    private readonly make: CheckpointMaker = makeAutomatic,
  ) {
    this.seq = writer.head().seq;
    this.budget = budgetState(campaignOf(writer.state));
  }

  /** Called on every turn of the orchestrator's loop. */
  step(keyNames: string[]): void {
    this.lookAtNewEvents();
    if (this.due && !this.making) this.begin(keyNames);
    if (this.failure) {
      const text = `A checkpoint could not be made (${oneLine(this.failure, 200)}).`;
      this.failure = undefined;
      this.writer.append({ type: 'noted', alert: 'wait', text });
    }
    recordAuditProblems(this.writer);
  }

  /** Saves whatever work no checkpoint holds yet. */
  async finish(keyNames: string[]): Promise<void> {
    await this.making;
    this.lookAtNewEvents();
    if (this.due || this.hasNewWork) this.begin(keyNames);
    await this.making;
    // Commands that came meanwhile are owed no checkpoint, as when no orchestrator runs.
    this.seq = this.writer.head().seq;
    this.step(keyNames);
  }

  private begin(keyNames: string[]): void {
    const emergency = this.due === 'emergency';
    // An emergency checkpoint is not audited, so the one at the stop is still owed.
    this.hasNewWork = emergency;
    this.due = undefined;
    this.making = this.make(this.writer, emergency, keyNames)
      .catch((error) => {
        this.failure = error.stderr || messageOf(error);
        this.hasNewWork = true;
      })
      .then(() => {
        this.making = undefined;
        this.wake();
      });
  }

  private lookAtNewEvents(): void {
    const { writer } = this;
    const { seq } = writer.head();
    if (seq === this.seq) return;
    const types = writer.db
      .prepare<[number], EventType>("SELECT DISTINCT body ->> '$.type' FROM events WHERE seq > ?")
      .pluck()
      .all(this.seq);
    const saw = (kinds: EventType[]): boolean => types.some((type) => kinds.includes(type));
    const campaign = campaignOf(writer.state);
    const budget = budgetState(campaign);
    const entered = budget === this.budget ? undefined : budget;
    [this.seq, this.budget] = [seq, budget];
    this.hasNewWork ||= saw(WORK);
    const ranOut = saw(['shortfall_changed']) && campaign.shortfall !== undefined && this.hasNewWork;
    if (entered === 'RESERVE') this.due = 'emergency';
    else if (entered === 'RED' || ranOut || saw(RESULTS) || (budget !== 'GREEN' && saw(BOUNDARIES)))
      this.due ??= 'ordinary';
  }
}

import type { Agenda, WantedJob } from '../agenda.ts';
import type { Event } from '../events.ts';
import type { Job, TaskResult } from '../model/job.ts';
import type { State } from '../state.ts';
import { type Formalization, isSameLean, type LeanRuns, type Toolchain } from './model.ts';

type Checker = 'lean-statement' | 'lean-audit';

/** By content, so that saving a file leaves the stale run unasked for, which cancels it. */
export function runKey(tool: Checker, { id, epoch, statement, proof }: Formalization): string {
  const files = tool === 'lean-audit' ? [statement, proof] : [statement];
  return [tool, id, epoch, ...files.map((file) => file?.hash.slice(0, 16))].join('/');
}

/** What Lean said of the present files, if it has been run on them. */
export function finishedRun<Tool extends Checker>(
  state: State,
  tool: Tool,
  row: Formalization,
): LeanRuns[Tool] | undefined {
  const task = state.tasks.get(runKey(tool, row));
  const data = task?.tool === tool ? (task.result?.data as LeanRuns[Tool] | undefined) : undefined;
  return data?.toolchain ? data : undefined;
}

function finding(taskKey: string, { data, text }: TaskResult): Extract<Event, { type: 'lean_found' | 'lean_missing' }> {
  const toolchain = (data as { toolchain?: Toolchain } | undefined)?.toolchain;
  return toolchain ? { type: 'lean_found', taskKey, toolchain } : { type: 'lean_missing', taskKey, problem: text };
}

/** Lean is looked for at each start of the orchestrator and each request, since it may have come, gone or changed. */
function searchKey({ state, campaign }: Agenda): string {
  const asked = state.formalizations.all().reduce((sum, { requests }) => sum + requests + 1, 0);
  return `lean-find/${campaign.sessions}/${asked}`;
}

export function lookForLean(agenda: Agenda, claimId: string): void {
  const key = searchKey(agenda);
  const result = agenda.task(key, claimId, 'lean-find', '');
  if (result && !agenda.isDone(key)) agenda.record(finding(key, result));
}

/** No job is begun while it is unknown whether Lean is there to check the reply. */
export function leanJob(agenda: Agenda, wanted: WantedJob): Job | undefined {
  const job = agenda.state.jobs.get(wanted.key);
  const isBegun = job && (job.status === 'done' || job.runningCall !== undefined || job.turns.length > 0);
  return isBegun || agenda.isDone(searchKey(agenda)) ? agenda.job(wanted) : undefined;
}

export function runLean<Tool extends Checker>(
  agenda: Agenda,
  tool: Tool,
  row: Formalization,
): LeanRuns[Tool] | undefined {
  const key = runKey(tool, row);
  const input = { statement: row.statement?.text, proof: tool === 'lean-audit' ? row.proof?.text : undefined };
  const result = agenda.task(key, row.id, tool, JSON.stringify(input));
  if (!result) return undefined;
  const found = finding(key, result);
  const isExpected = found.type === 'lean_found' && isSameLean(row.toolchain, found.toolchain);
  return isExpected ? finishedRun(agenda.state, tool, row) : agenda.record(found);
}

/** For a model's brief: what it may import. */
export function settingText({ toolchain }: Formalization): string {
  const modules = toolchain?.modules.join(', ');
  return modules
    ? `The compiler is Lean ${toolchain?.version}. Besides Init and Std, these libraries may be imported: ${modules}.`
    : `The compiler is Lean ${toolchain?.version}, core only. There is no Mathlib and no Batteries.`;
}

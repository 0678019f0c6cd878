import { type Job, type RunEnding, type TaskResult, toolRuns } from '../model/job.ts';
import type { State } from '../state.ts';

const ENDINGS: Record<RunEnding, string> = {
  finished: 'finished',
  failed: 'failed',
  timeout: 'was stopped at its time limit',
  'output-limit': 'was stopped for printing too much',
  cancelled: 'was cancelled',
  unavailable: 'could not be started',
};

type Run = ReturnType<typeof toolRuns>[number];

function endingText(result: TaskResult | undefined): string {
  if (result?.ending) return ENDINGS[result.ending];
  return result?.ok ? ENDINGS.finished : 'did not finish';
}

export function scriptsOf(job: Job): Run[] {
  return toolRuns(job).filter(({ name }) => name === 'python');
}

export function allFinished(state: State, runs: Run[]): boolean {
  return runs.every(({ key }) => state.tasks.get(key)?.result?.ok);
}

/** What goes before any claim that rests on these runs. It is Belay's word, whatever the model made of them. */
export function howRunsEnded(state: State, runs: Run[]): string {
  if (runs.length === 0) return 'no script was run';
  if (allFinished(state, runs)) return 'a script ran to its end';
  const endings = runs.map(({ number, key }) => `run ${number} ${endingText(state.tasks.get(key)?.result)}`);
  return `${endings.join(', ')}; a run that did not finish establishes no range and no result`;
}

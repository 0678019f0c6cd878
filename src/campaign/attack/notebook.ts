import { clip, paragraphs, titled } from '../../text/format.ts';
import type { Claim } from '../model/claim.ts';
import { type Job, stepText } from '../model/job.ts';
import { jobsOf, type State } from '../state.ts';
import { howRunsEnded } from './runs.ts';
import { runsNamedBy } from './steps.ts';

const SHOWN_EXPERIMENTS = 12;

export interface Experiment {
  /** Its step in the run record. */
  id: string;
  claimId: string;
  finding: string;
  /** How its scripts ended. */
  backing: string;
  /** The tasks that ran its scripts. */
  taskIds: string[];
  output: string;
}

function experimentsIn(state: State, job: Job): Experiment[] {
  return job.steps
    .filter(({ kind, status }) => kind === 'computation' && status !== 'superseded')
    .map((step) => {
      const runs = runsNamedBy(job, step);
      const taskIds = runs.map(({ key }) => key);
      const output = paragraphs(...taskIds.map((id) => state.tasks.get(id)?.result?.text));
      return {
        id: step.id,
        claimId: job.claimId,
        finding: stepText(step),
        backing: howRunsEnded(state, runs),
        taskIds,
        output,
      };
    });
}

/** Oldest first. A Prover's experiments enter once its attempt has ended, so that a wave sees nothing of itself. */
export function notebookOf(state: State, claims: Claim[]): Experiment[] {
  return claims
    .flatMap(({ id, attempts }) => {
      const keys = new Set(attempts.flatMap(({ ended }) => ended?.jobKeys ?? []));
      return [...jobsOf(state, 'refuter', id), ...[...keys].flatMap((key) => state.jobs.get(key) ?? [])];
    })
    .filter(({ status }) => status === 'done')
    .sort((a, b) => a.openedAt.localeCompare(b.openedAt))
    .flatMap((job) => experimentsIn(state, job));
}

export function notebookText(state: State, claims: Claim[]): string {
  const entries = notebookOf(state, claims)
    .slice(-SHOWN_EXPERIMENTS)
    .flatMap(({ id, claimId, finding, backing, output }) => [
      `${id}, on ${claimId} (${backing}; not refereed):\n${clip(finding, 1500)}`,
      titled('Its output:', clip(output, 600)),
    ]);
  return paragraphs(...entries);
}

export type { Runner, RunOptions, SandboxJob, SandboxResult } from './job.ts';
export { runLocally, sandboxProblem } from './local.ts';
export { cancelJob, cancelJobsExcept } from './slurm.ts';

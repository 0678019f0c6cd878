export type { Runner, SandboxJob, SandboxResult } from './job.ts';
export { runLocally, sandboxProblem } from './local.ts';
export { cancelJobsExcept } from './slurm.ts';

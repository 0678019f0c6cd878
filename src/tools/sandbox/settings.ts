import { z } from 'zod';
import type { Runner } from './job.ts';
import { runLocally } from './local.ts';
import { slurmRunner } from './slurm.ts';

// With any of these, Belay would lose track of the job or run it more than once.
const RESERVED = /^--(array|wrap|wait|test-only|clusters?|job-name|output|error|export(-file)?|requeue|chdir)(=|$)/;

const slurmArgument = z
  .string()
  .regex(/^--[a-z][a-z-]*(=[^\0]*)?$/, 'write each as one long option, such as "--partition=short"')
  .refine((argument) => !RESERVED.test(argument), 'Belay needs control of this option; remove it');

/** The `[compute]` table. */
export const computeSettings = z
  .strictObject({
    backend: z.enum(['local', 'slurm']).default('local'),
    python: z.string().min(1).optional(),
    seconds: z.number().positive().max(604_800).default(120),
    long_seconds: z.number().min(0).max(604_800).default(10_800),
    cpus: z.int().min(1).max(512).default(1),
    memory_mb: z.number().int().min(128).max(16_000_000).default(2048),
    slurm_args: z.array(slurmArgument).max(100).default([]),
  })
  .prefault({});

export type ComputeSettings = z.infer<typeof computeSettings>;

export function runnerFor(settings: ComputeSettings, jobsDir: string): Runner {
  return settings.backend === 'slurm' ? slurmRunner(settings.slurm_args, jobsDir) : runLocally;
}

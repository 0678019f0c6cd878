import { expect, it } from 'vitest';
import { runLocally } from '../../../src/tools/sandbox/index.ts';
import { computeSettings, runnerFor } from '../../../src/tools/sandbox/settings.ts';

it('runs locally when there is no [compute] table', () => {
  const settings = computeSettings.parse(undefined);
  expect(settings).toEqual({
    backend: 'local',
    seconds: 120,
    long_seconds: 10_800,
    cpus: 1,
    memory_mb: 2048,
    slurm_args: [],
  });
  expect(runnerFor(settings, 'jobs')).toBe(runLocally);
});

it.each([
  { memory: 512 },
  { backend: 'none' },
  { seconds: 0 },
  { slurm_args: ['job.sh'] },
  { slurm_args: ['--partition short'] },
  { slurm_args: ['--array=1-9'] },
])('refuses %j', (table) => {
  expect(computeSettings.safeParse(table).success).toBe(false);
});

import { expect, test } from 'vitest';
import { amendingCommand } from './actors.ts';
import { simulate } from './simulate.ts';

test('campaigns that are amended at any moment keep nothing frozen under an old meaning, and do not idle', async () => {
  const runs = [];
  for (let seed = 40; seed < 60; seed++) runs.push(await simulate(seed, undefined, amendingCommand));
  const total = (name) => runs.reduce((sum, run) => sum + run[name], 0);
  expect(total('amendments')).toBeGreaterThan(10);
  expect(total('refrozen')).toBeGreaterThan(3);
}, 600_000);

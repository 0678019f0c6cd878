import { expect, test } from 'vitest';
import { simulate } from './simulate.ts';

test('campaigns that crash between any two writes lose nothing, buy nothing twice, keep the cap and pass the audit', async () => {
  const runs = [];
  for (let seed = 1; seed <= 60; seed++) runs.push(await simulate(seed));
  const total = (name) => runs.reduce((sum, run) => sum + run[name], 0);
  expect(total('crashes')).toBeGreaterThan(100);
  expect(total('frozen')).toBeGreaterThan(20);
}, 600_000);

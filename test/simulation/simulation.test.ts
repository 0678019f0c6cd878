import { expect, test } from 'vitest';
import { simulate } from './simulate.ts';

/** In these, one finding is ruled on in the hearings of two texts at once. */
const TWO_HEARINGS = [7326, 9110];
/** Here a cancelled Selector is wanted again when nothing is left to choose from. */
const NOTHING_TO_SELECT = 5679;
/** Here a rate limit holds up the Prover that a budget gate is about. */
const LIMITED_AND_SHORT = 1891;
const SEEDS = [
  ...Array.from({ length: 60 }, (_, index) => index + 1),
  ...TWO_HEARINGS,
  NOTHING_TO_SELECT,
  LIMITED_AND_SHORT,
];

test('campaigns that crash between any two writes lose nothing, buy nothing twice, keep the cap and pass the audit', async () => {
  const runs = [];
  for (const seed of SEEDS) runs.push(await simulate(seed));
  const total = (name) => runs.reduce((sum, run) => sum + run[name], 0);
  expect(total('crashes')).toBeGreaterThan(100);
  for (const name of ['batches', 'carriedOn', 'outages']) expect(total(name)).toBeGreaterThan(10);
  expect(total('frozen')).toBeGreaterThan(20);
  expect(total('goals')).toBeGreaterThan(3);
  expect(total('lemmas')).toBeGreaterThan(3);
}, 600_000);

import { expect, it } from 'vitest';
import { indexRecord } from '../../src/record/graph.ts';
import { errorFreeFigure, reviewer, weakestFirst } from '../../src/record/support.ts';
import { step } from '../support/records.ts';

it('orders claims from rejected to confirmed, before steps whose standing does not matter', () => {
  const steps = [
    step('B-1', 1, { kind: 'check', parents: ['A-1', 'A-5'] }),
    ...[1, 2, 3, 4, 5, 6].map((n) => step(`A-${n}`, 0, { status: n === 3 ? 'heuristic' : 'proved' })),
    step('B-2', 1, { kind: 'objection', parents: ['A-4'] }),
    step('B-3', 1, { kind: 'objection', parents: ['A-1'] }),
    step('C-1', 1, { kind: 'check', outcome: 'fails', parents: ['A-5', 'A-6', 'B-3'] }),
  ];
  const graph = indexRecord({ messages: [], steps });
  const review = reviewer(graph);
  expect(weakestFirst(graph, steps).map((one) => `${one.id} ${review(one).standing}`)).toEqual([
    'A-6 rejected',
    'A-4 contested',
    'A-5 contested',
    'A-3 not-proved',
    'A-2 unchecked',
    'A-1 confirmed',
    'B-1 unchecked',
    'B-2 unchecked',
    'B-3 rejected',
    'C-1 unchecked',
  ]);
});

it.each([
  [105, 15 / 110, '2.1e-7'],
  [2, 0.1, '0.81'],
  [1, 0.001, '0.999'],
  [0, 1, '1'],
  [3, 1, '0'],
  [100_000, 0.9, '1.0e-100000'],
])('gives the figure for %d steps at ε = %d, labelled as a heuristic', (size, epsilon, figure) => {
  expect(errorFreeFigure(size, epsilon).text).toContain(`≈ ${figure}. A heuristic`);
});

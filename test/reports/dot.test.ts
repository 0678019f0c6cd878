import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { toDot } from '../../src/reports/dot.ts';
import { lacks } from '../support/needs.ts';
import { smallRecord, step } from '../support/records.ts';

function render(record) {
  const { stdout, stderr, status } = spawnSync('dot', ['-Tjson'], { input: toDot(record), encoding: 'utf8' });
  expect([status, stderr]).toEqual([0, '']);
  const { objects, edges = [] } = JSON.parse(stdout);
  return { edges, texts: objects.map((node) => node._ldraw_.flatMap(({ text }) => text ?? [])) };
}

describe.skipIf(lacks('dot'))('the Graphviz export', () => {
  it('draws every step and edge, with examined edges dashed', () => {
    const { texts, edges } = render(smallRecord());
    expect(texts).toHaveLength(7);
    expect(texts[0][0]).toBe('A1-1 · lemma · confirmed');
    expect(texts[6][0]).toBe('R-1 · verdict · says proved');
    expect([edges.length, edges.filter(({ style }) => style === 'dashed').length]).toEqual([7, 4]);
  });

  it.each(['"]; x [URL="y', '\\N \\G \\left \\nu \\', '<b>a</b> &lt; & {a|b}', 'ε ≤ δ'])(
    'shows %s as written',
    (text) => {
      const { texts } = render({ messages: [], steps: [step('R-1', 0, { statement: text, parents: [text] })] });
      expect(texts).toEqual([['R-1 · lemma · unchecked', text], [`${text} · not a step`]]);
    },
  );

  it('cuts a long statement short, and survives control characters', () => {
    const { texts } = render({ messages: [], steps: [step('R-1', 0, { statement: `\0${'x'.repeat(100_000)}` })] });
    expect(texts[0]).toHaveLength(6);
    expect(texts[0].at(-1)).toBe('…');
  });
});

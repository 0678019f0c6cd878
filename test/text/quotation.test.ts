import fc from 'fast-check';
import { expect, test } from 'vitest';
import { locateQuote } from '../../src/text/quotation.ts';

const found = (text, quote, options?) => {
  const span = locateQuote(text, quote, options);
  return span && text.slice(span.start, span.end);
};

test.each([
  ['So  every\n prime is odd.', 'every prime', 'every\n prime'],
  ['a ﬁnite con-\njecture here', 'finite conjecture', 'ﬁnite con-\njecture'],
  ['the well-\nknown theo-\nrem', 'well-known theorem', 'well-\nknown theo-\nrem'],
  ['Euler’s “trick” works', `Euler's "trick"`, 'Euler’s “trick”'],
  ['Let $x + 1 > 0$ hold', '“Let \\(x+1>0\\) hold”', 'Let $x + 1 > 0$ hold'],
  ['so n − 1 is even', 'n-1 is even', 'n − 1 is even'],
  ['n > 10 or n > 1.', 'n>1', 'n > 1'],
  ['𝔽 by Erdo\u030bs', 'by Erdős', 'by Erdo\u030bs'],
])('finds in %j the quote %j', (text, quote, expected) => expect(found(text, quote)).toBe(expected));

test.each([
  ['x ≤ 1', 'x < 1'],
  ['n > 10', 'n > 1'],
  ['n > 1.5', 'n > 1'],
  ['0.5 is small', '5 is small'],
  ['-5 is a root', '5 is a root'],
  ['n > 2^k', 'n > 2'],
  ['x² = 1', 'x2 = 1'],
  ['x ∈ ℝ', 'x ∈ R'],
  ['x ≠ y', 'x ='],
  ['terms 1 2 3', 'terms 12 3'],
  ['infinite sets', 'finite sets'],
  ['in finite fields', 'infinite fields'],
  ['non-negative terms', 'negative terms'],
  ['so x-\ny = 0', 'so xy = 0'],
  ['$ab-\ncd$', 'abcd'],
  ['the set A', 'the set a'],
  ['anything', ' $$ '],
  ['if n is odd then p', 'if … then p'],
])('refuses in %j the quote %j', (text, quote) => expect(found(text, quote)).toBeUndefined());

test('an allowed ellipsis keeps the order of the pieces', () => {
  const text = 'So if n is odd then p holds';
  expect(found(text, '"if n [...] then p"', { ellipsis: true })).toBe('if n is odd then p');
  expect(found(text, 'then p … if n', { ellipsis: true })).toBeUndefined();
  expect(found(text, '…', { ellipsis: true })).toBeUndefined();
});

test('a run of words is found however it is wrapped, and not once a symbol changes', () => {
  const words = fc.array(fc.constantFrom('prime', 'x', '12', '≤', '+', 'ﬁeld', '𝔽'), { minLength: 1 });
  fc.assert(
    fc.property(words, fc.nat(), (list, at) => {
      const text = `Start: ${list.join('\n ')} ; end`;
      expect(found(text, `: ${list.join(' ')} ;`)).toBe(text.slice(5, -4));
      expect(found(text, `: ${list.with(at % list.length, '≥').join(' ')} ;`)).toBeUndefined();
    }),
    { seed: 1 },
  );
});

test('copes with long repetitive text', () => {
  expect(locateQuote('a'.repeat(300_000), 'a'.repeat(100_000))).toBeUndefined();
});

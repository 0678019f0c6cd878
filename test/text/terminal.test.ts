import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plain, plainJson, toAscii } from '../../src/text/terminal.ts';

const anyText = fc.string({
  unit: fc.oneof(
    fc.string({ unit: 'binary', maxLength: 1 }),
    fc.constantFrom(...'\x1b[]m0\x07\x9b\r\n\u202e²α\u0302x'),
  ),
});

test('plain leaves no control but the newline, and changes nothing a second time', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      expect(plain(text).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/u);
      expect(plain(plain(text))).toBe(plain(text));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['\x1b[31mred\x1b[0m', 'red'],
  ['\x1b]52;c;aGk=\x07', '␛]52;c;aGk=␇'],
  ['false\rproved', 'false␍proved'],
  ['a\r\n\tb', 'a\n    b'],
  ['1 \u202e< 2', '1 <U+202E>< 2'],
  ['x\u0304 ≤ 数', 'x\u0304 ≤ 数'],
])('plain(%j)', (text, shown) => expect(plain(text)).toBe(shown));

test('toAscii gives only ASCII', () => {
  fc.assert(
    fc.property(anyText, (text) => /^\p{ASCII}*$/u.test(toAscii(text))),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['α ≤ β', 'alpha <= beta'],
  ['2αβx', '2 alpha beta x'],
  ['x²³ + x²3 + aᵢ', 'x^(23) + x^(2)3 + a_i'],
  ['α²', 'alpha^2'],
  ['x∈ℝ', 'x in bb(R)'],
  ['Erdős–Straus', 'Erdos-Straus'],
  ['x\u0302 ≠ x', 'hat(x) != x'],
  ['n≠1', 'n != 1'],
  ['a≡b', 'a\\equiv b'],
  ['x←1', 'x <- 1'],
  ['a±b', 'a +/- b'],
  ['aẋb', 'a dot(x)b'],
  ['=\u0338', 'not(=)'],
  ['𝐱 数', '<U+1D431> <U+6570>'],
])('toAscii(%j)', (text, shown) => expect(toAscii(text)).toBe(shown));

test('plainJson keeps the value, and writes no control but the newline', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const json = plainJson({ text });
      expect([JSON.parse(json), plain(json)]).toEqual([{ text }, json]);
    }),
    { seed: 1 },
  );
});

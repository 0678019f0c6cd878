import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { fit, isNarrow, span, textOf, widthOf, wrap } from '../../src/tui/draw/lines.ts';
import { quickenSegmenter } from '../../src/tui/draw/segmenter.ts';
import { shareRows } from '../../src/tui/draw/stack.ts';
import { TextBox } from '../../src/tui/input/text-box.ts';

const pieces = fc.constantFrom(
  'a',
  'word',
  ' ',
  '  ',
  ' = ',
  ' < ',
  '漢',
  'e\u0301',
  '😀',
  '≤',
  'ℤ',
  '𝔽',
  '\x1b[2J',
  '\t',
  '\x07',
);
const texts = fc.array(pieces, { maxLength: 60 }).map((parts) => parts.join(''));
const check = (property) => fc.assert(property, { seed: 8, numRuns: 300 });

test('wrapping loses nothing, and neither it nor cutting passes the width', () => {
  check(
    fc.property(texts, fc.integer({ min: 2, max: 40 }), (text, width) => {
      const line = [span(text)];
      const rows = wrap(line, width).map(textOf);
      expect(rows.join('').replaceAll(' ', '')).toBe(textOf(line).replaceAll(' ', ''));
      for (const row of [...rows, textOf(fit(line, width))]) expect(stringWidth(row)).toBeLessThanOrEqual(width);
    }),
  );
});

test('the quick way to a width agrees with string-width on every character that might take it', () => {
  const characters = Array.from({ length: 0x2800 - 32 }, (_, index) => String.fromCharCode(index + 32));
  expect(characters.filter((one) => widthOf(one) !== stringWidth(one))).toEqual([]);
});

test('a short formula is not broken across rows', () => {
  expect(wrap([span('there are integers 1 ≤ x < y')], 24).map(textOf)).toEqual(['there are integers', '1 ≤ x < y']);
});

test('a column uses exactly its rows', () => {
  const size = fc.integer({ min: 2, max: 30 });
  const pane = fc.record({ wants: size, needs: fc.integer({ min: 2, max: 6 }), rank: fc.nat(9), grows: fc.boolean() });
  check(
    fc.property(fc.array(pane, { minLength: 1, maxLength: 7 }), fc.nat(60), (panes, total) => {
      expect(shareRows(panes, total).reduce((sum, rows) => sum + rows)).toBe(total);
    }),
  );
});

test('the text box moves and erases by whole characters', () => {
  let result = '';
  const box = new TextBox({
    title: '',
    long: true,
    text: 'one 😀e\u0301\ntwo',
    editOutside() {},
    close: (text) => (result = text),
  });
  for (const action of ['line-end', 'erase', 'left', 'delete', 'down', 'erase-word']) box.act(action);
  box.type('2\r\n3');
  box.act('accept');
  expect(result).toBe('one \n2\n3');
});

test('the quickened segmenter splits as the real one does', () => {
  const real = Intl.Segmenter.prototype.segment;
  const narrow = Array.from({ length: 0x2800 }, (_, code) => String.fromCharCode(code)).filter(isNarrow);
  const unit = fc.oneof(fc.constantFrom(...narrow), fc.constantFrom(...'a \x1b\n\r\u0301\u200d𝔽'));
  const texts = [narrow.join(''), ...fc.sample(fc.string({ unit }), { seed: 1, numRuns: 500 })];
  const split = () =>
    ['grapheme', 'word'].flatMap((granularity) => {
      const segmenter = new Intl.Segmenter(undefined, { granularity });
      return texts.map((text) => [...segmenter.segment(text), segmenter.segment(text).containing(1)]);
    });
  const restore = quickenSegmenter();
  const quick = split();
  restore();
  expect(Intl.Segmenter.prototype.segment).toBe(real);
  expect(quick).toEqual(split());
});

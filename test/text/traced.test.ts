import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerpt, offsetOf, placeAt, Splice, traced } from '../../src/text/traced.ts';

test('every character of a text spliced twice keeps its file and line', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n'), maxLength: 30 });
  const cuts = fc.array(fc.tuple(fc.nat(1), fc.nat(30), fc.nat(30)), { maxLength: 5 });
  const spliced = (sources, pieces) => ({
    source: pieces.reduce((all, [from, start, end]) => all.add(sources[from].source, start, end), new Splice()).done(),
    places: pieces.flatMap(([from, start, end]) => sources[from].places.slice(start, end)),
  });
  fc.assert(
    fc.property(text, text, cuts, cuts, (a, b, first, second) => {
      const files = Object.entries({ a, b }).map(([file, each]) => ({
        source: traced(each, file),
        places: Array.from(each, (_, at) => ({ file, line: each.slice(0, at).split('\n').length })),
      }));
      const { source, places } = spliced([spliced(files, first), files[1]], second);
      const stored = JSON.parse(JSON.stringify(source));
      expect(Array.from(source.text, (_, at) => placeAt(stored, at))).toEqual(places);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a line is found again, and added words have no place', () => {
  const source = new Splice()
    .add('Ours.\n')
    .add(excerpt(traced('\n one\ntwo\n', 'a')))
    .done();
  expect(placeAt(source, 2)).toBeUndefined();
  expect([1, 2, 3, 4].map((line) => offsetOf(source, { file: 'a', line }))).toEqual([6, 6, 10, 13]);
});

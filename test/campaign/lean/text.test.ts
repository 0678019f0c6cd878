import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assemble, revised } from '../../../src/campaign/lean/pieces.ts';
import { disguiseIn, withoutComments } from '../../../src/campaign/lean/source.ts';

it.each([
  ['a -- note\nb', 'a\nb'],
  ['/-- doc /- nested -/ still -/\ndef a', 'def a'],
  ['/-! module -/\na /- x -/ b', 'a         b'],
  ['a /- -- -/ b', 'a          b'],
  ['a -- /-\nb', 'a\nb'],
  ['/--/ hidden -/\nb', 'b'],
  ['a /- never closed\nb', 'a'],
  ['"-- \\" /-" b', '"-- \\" /-" b'],
  ['r#"a " -- b"# c', 'r#"a " -- b"# c'],
  ["'\"' -- note", "'\"'"],
  ["f x' -- it's", "f x'"],
  ['«a--b» c', '«a--b» c'],
])('strips the comments of %j', (text, code) => expect(withoutComments(text)).toBe(code));

it('lets no word of a comment through, and loses no code', () => {
  const filler = fc.array(fc.constantFrom('STEER', '"', "'", '«', ' ', 'r#"')).map((words) => words.join(''));
  const comment = fc.oneof(
    filler.map((text) => `-- ${text}\n`),
    fc.tuple(filler, filler).map(([outer, inner]) => `/-- ${outer}\n/- ${inner} -/ ${outer} -/`),
  );
  const code = fc.constantFrom('def', "x'", '"--"', "'-'", 'a - b', '«/-»');
  fc.assert(
    fc.property(fc.array(fc.tuple(code, comment)), (pairs) => {
      const words = (text) => text.split(/\s+/).filter(Boolean);
      expect(words(withoutComments(pairs.flat().join(' ')))).toEqual(words(pairs.map(([one]) => one).join(' ')));
    }),
    { seed: 6 },
  );
});

it('finds notation and code that runs, but not in comments or longer names', () => {
  for (const text of ['#eval 1', 'local infixl:65 x', 'run_meta pure ()', 'macro_rules', 'def a := by_elab x'])
    expect(disguiseIn(text)).toBeDefined();
  expect(disguiseIn('-- in the "usual" notation\ndef prefixSum (syntaxes : Nat) := 0')).toBeUndefined();
});

it('puts helpers before their user, drops on request, and knows where each piece starts', () => {
  const step = (local, code, extra = {}) => ({ local, extra: { code, ...extra } });
  const first = revised([], [step('a', 'import Std\na'), step('b', 'b\n\nb'), step('9', 'theorem main : Goal := x')]);
  const next = revised(
    first,
    [step('b', '```lean\nB\n```'), step('h', 'h\nh'), step('a', '', { drop: 'yes' })],
    first[1],
  );
  expect(next.map(({ name, owner, code }) => [name, owner, code])).toEqual([
    ['h', 'b', 'h\nh'],
    ['b', 'b', 'B'],
    ['main', 'main', 'theorem main : Goal := x'],
  ]);
  const { text, starts } = assemble(first);
  expect(text).toMatch(/^import Statement\nimport Std\n/);
  expect(starts.map((line) => text.split('\n')[line - 1])).toEqual(['-- step a', '-- step b', '-- step main']);
});

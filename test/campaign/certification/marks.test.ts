import fc from 'fast-check';
import { expect, test } from 'vitest';
import { marksIn } from '../../../src/campaign/certification/marks.ts';
import { isNo, isQuestion } from '../../../src/campaign/contract/question.ts';
import { rulesOf, TODAYS_RULES } from '../../../src/campaign/rules.ts';

const marks = (text) => marksIn(text, rulesOf({ rules: TODAYS_RULES }));
const r = String.raw;

test.each([
  r`\[MEMORY: Weil\]`,
  '[**MEMORY**: Weil]',
  r`\textbf{[Memory: Weil]}`,
  r`$[\text{SOURCE\_BLOCKED: Weil}]$`,
  r`{[}SOURCE--BLOCKED: Weil{]}`,
  '【MEMORY：Weil】',
  '&#91;MEM\u200bORY: Weil&#93;',
  '(MEMORY: Weil)',
  '[<b>source–blocked</b>: Weil]',
  '[from memory: Weil]',
  '[_MEMORY_: Weil]',
  '[Weil, MEMORY]',
  '[Weil; from memory]',
  '[ᴍᴇᴍᴏʀʏ: Weil]',
  r`[\hl{\bfseries MEMORY}: Weil]`,
  '[⚠️ MEMORY: Weil]',
])('%s assumes Weil', (mark) => {
  expect(marks(`It holds, by ${mark}.`)).toMatchObject([{ kind: 'assumed', reference: 'Weil' }]);
});

test.each([
  r`\[GAP\]`,
  r`\[\text{gap: why?}\]`,
  '[`GAP`]',
  '**GAP:** why?',
  '(GAP)',
  '[KNOWN GAP]',
  '> [!GAP]',
  '[G\u0410\u0420]',
  r`[\colorbox{red}{\large GAP}]`,
  '[GAP](no idea)',
  r`\lbrack GAP\rbrack`,
])('%s is a gap', (mark) => expect(marks(`It holds. ${mark}`)).toMatchObject([{ kind: 'gap' }]));

test.each([
  r`\[ gap(n) > 0 \]`,
  r`\[\mathrm{gap}(G) \ge 1\]`,
  'the spectral gap: it is positive',
  '[GAP](https://www.gap-system.org)',
  'We computed it in GAP.',
  'The machine reads from memory.',
  '[memoryless]',
  r`$[\operatorname{gap}(G), 2]$`,
  r`(\cite{GAP}) and (\ref{gap:main})`,
])('%s is no mark', (text) => expect(marks(text)).toEqual([]));

test('no nesting of emphasis hides a mark', () => {
  const wrap = fc.constantFrom(
    ['**', '**'],
    ['_', '_'],
    ['`', '`'],
    [r`\textbf{`, '}'],
    [r`\emph{`, '}'],
    [r`$\mathrm{`, '}$'],
    [r`{\bf `, '}'],
  );
  const wrapped = (text, wraps) => wraps.reduce((inner, [open, close]) => open + inner + close, text);
  const wraps = fc.array(wrap, { maxLength: 3 });
  fc.assert(
    fc.property(
      fc.constantFrom('GAP', 'MEMORY', 'SOURCE-BLOCKED'),
      wraps,
      wraps,
      fc.boolean(),
      (word, inner, outer, escaped) => {
        const [open, close] = escaped ? [r`\[`, r`\]`] : ['[', ']'];
        expect(marks(`So ${wrapped(`${open}${wrapped(word, inner)}: why${close}`, outer)} holds.`)).toHaveLength(1);
      },
    ),
    { seed: 2027, numRuns: 500 },
  );
});

test.each([
  ['Is it true that $n^2+n+41$ is prime?', true],
  ['Let $f$ be continuous. Find all such $f$.', true],
  ['**Determine** the least $c$.', true],
  ['Prove or disprove: every even number is a sum of two primes.', true],
  ['For every $n$ we can find a prime above $n$.', false],
  [r`It holds that $a \stackrel{?}{=} b$.`, false],
  ['Find all $n$.\n\nThe answer is: $n = 2$.', false],
  ['Is $f$ bounded?\n\nThe answer is known to be yes for $n = 2$.', true],
  ['(a) Is $f$ bounded?\nAnswer: yes.\n(b) Find its maximum.', true],
  ['Do we have, for every $m$,\n$$a_m < 2?$$\n\n[Added: $m$ is an integer.]', true],
  ['For which $p$ is\n\\[\\Pr[X \\geq p] \\geq p?\\]', true],
  ['For which $p$ is \\[ f(p) \\geq p\\,\\text{?} \\tag{1} \\]', true],
  ['Is $n^2 > n?$', true],
  ['Does this hold: $$\\begin{aligned} a &= b? \\end{aligned}$$', true],
  ['Is it true that $n^2 > n$.', true],
  ['We have $a \\overset{?}{=} b$ for all $a$.', false],
])('%j asks something: %s', (statement, asks) => expect(isQuestion({ statement, kind: 'root' })).toBe(asks));

test.each([
  ['No. Take $n = 40$.', true],
  ['**No**, it fails.', true],
  ['The statement is false: take 40.', true],
  ['No counterexample exists.', false],
  ['Yes: there is no counterexample.', false],
])('%j is a plain no: %s', (answer, no) => expect(isNo(answer)).toBe(no));

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mathRenderer } from '../../src/latex/screen/math.ts';

const r = String.raw;
const render = mathRenderer(r`\newcommand{\F}{\mathbb{F}}\newcommand{\half}[1]{\frac{#1}{2}}\def\loop{\loop}`);

test.each([
  [r`$\frac{a}{b}c$`, '(a/b)c'],
  [r`$\sqrt{n}x$`, '(√n)x'],
  [r`$\F_q \ne F$`, '𝔽_q ≠ F'],
  ['$1,121,169$', '1, 121, 169'],
  ['$1{,}121+10,000 \\in [0,1]$', '1,121+10,000 ∈ [0,1]'],
  ['$a^{b+c}$', 'aᵇ⁺ᶜ'],
  ['$a^{B+c}d$', 'a^(B+c)d'],
  [r`$a_{\alpha}b$`, 'a_(α)b'],
  [r`$1/\frac{a}{b}$`, '1/(a/b)'],
  [r`$\frac{a}{b}^2$`, '(a/b)²'],
  [r`$\half{n}!$`, '(n/2)!'],
  [r`$\frac 4 n = \frac 1 x + \frac1{yz}$`, '4/n = 1/x + 1/(yz)'],
  [r`$x^2\sqrt[n]{y}$`, 'x²(ⁿ√y)'],
  [r`$\overline{a+b}$`, 'overline(a+b)'],
  [r`$n\not\equiv 1\pmod{4}$`, 'n ≢ 1 (mod 4)'],
  [r`$\mathcal{L}\mathbf{x}\mathfrak{p}$`, 'ℒ𝐱𝔭'],
  [r`$\binom{n+1}{k}$`, '((n+1) choose k)'],
  [r`$\lfloor n^2/4 \rfloor + \lceil x\rceil + \langle u, v\rangle$`, '⌊n²/4⌋ + ⌈x⌉ + ⟨u, v⟩'],
  [r`$\log_2 n \le \sin(x)$`, 'log₂ n ≤ sin(x)'],
  [r`$a=1\quad b=2$`, 'a = 1   b = 2'],
  [r`with\[x\ge 1\]then`, 'with x ≥ 1 then'],
  [r`$\frac12$$x$`, '(1/2)x'],
  [r`$\begin{cases}1,&k=2,\\0&\text{else}\end{cases}$`, 'cases{1, k = 2; 0, else}'],
  [r`\begin{align*}a&=b\\&\le c\end{align*}`, 'a = b\n≤ c'],
  [r`By Lemma~\ref{l:a}, \eqref{e} and \cite[p. 2]{k,m}`, 'By Lemma [l:a], (e) and [k, m, p. 2]'],
  [r`\begin{equation}\label{e}a=b\end{equation}`, '(e)   a = b'],
  [r`\begin{thebibliography}{9} \bibitem{k} A. \newblock B.\end{thebibliography}`, 'References [k] A. B.'],
  [r`costs $5 and $x\in A$`, 'costs $5 and x ∈ A'],
])('%s', (source, shown) => expect(render(source)).toBe(shown));

test.each([
  '$7.41 of $50',
  '$5-$10',
  '5$ or 6$',
  '$HOME/$USER',
  r`\$x\$`,
  '`$x$`',
  r`$\loop$`,
  r`$\unknown x$`,
  r`$a\over b$`,
  r`$\mathrm{A}$`,
  r`$\mathbf{\alpha}$`,
  r`$x{}^2$`,
  r`$\constructor$`,
  `$${'{'.repeat(500)}x${'}'.repeat(500)}$`,
])('keeps the source of %s', (source) => expect(render(source)).toBe(source));

const VALUES = { a: 1.3, b: 0.7, q: 1.9, α: 1.1 };

/** Reads Unicode arithmetic, where a product written without a sign binds either more or less tightly than / and √. */
function evaluate(shown, tightProducts) {
  const text = shown
    .replace(/([⁰¹²³⁴-⁹⁺⁻⁽⁾ᵃᵇ]+)/g, (run) => `^(${run.normalize('NFKC').replaceAll('−', '-')})`)
    .replaceAll(' ', '');
  let at = 0;
  const eat = (sign) => text[at] === sign && ++at;
  const startsFactor = () => /[\dabqα(√]/.test(text[at] ?? '');
  function primary() {
    if (eat('√')) return Math.sqrt(unit());
    if (eat('(')) {
      const value = sum();
      expect(eat(')')).toBeTruthy();
      return value;
    }
    const [token] = /^(\d+|.)/.exec(text.slice(at));
    at += token.length;
    return VALUES[token] ?? Number(token);
  }
  function power() {
    const base = primary();
    if (!eat('^')) return base;
    return base ** (text[at] === '(' ? primary() : unit());
  }
  function unit() {
    let value = power();
    while (tightProducts && startsFactor()) value *= power();
    return value;
  }
  function product() {
    let value = unit();
    for (;;) {
      if (eat('/')) value /= unit();
      else if (eat('·') || startsFactor()) value *= unit();
      else return value;
    }
  }
  function sum() {
    let value = product();
    while (eat('+')) value += product();
    return value;
  }
  const value = sum();
  expect(at).toBe(text.length);
  return value;
}

const { sum } = fc.letrec((tie) => {
  const two = (left, right, make) => fc.tuple(tie(left), tie(right)).map(([x, y]) => make(x, y));
  const oneOf = (...options) => fc.oneof({ maxDepth: 5, depthIdentifier: 'formula' }, ...options);
  return {
    letter: fc.constantFrom(['a', 1.3], ['b', 0.7], ['q', 1.9], [r`\alpha `, 1.1]),
    base: oneOf(
      tie('letter'),
      two('sum', 'sum', (x, y) => [`\\frac{${x[0]}}{${y[0]}}`, x[1] / y[1]]),
      tie('sum').map((x) => [`\\sqrt{${x[0]}}`, Math.sqrt(x[1])]),
      tie('sum').map((x) => [`\\left(${x[0]}\\right)`, x[1]]),
    ),
    factor: oneOf(
      tie('base'),
      two('base', 'sum', (x, y) => [`${x[0]}^{${y[0]}}`, x[1] ** y[1]]),
    ),
    term: oneOf(
      tie('factor'),
      fc.constantFrom(['2', 2], ['12', 12]),
      two('factor', 'factor', (x, y) => [x[0] + y[0], x[1] * y[1]]),
      tie('factor').map((x) => [`3${x[0]}`, 3 * x[1]]),
      two('factor', 'factor', (x, y) => [`${x[0]}/${y[0]}`, x[1] / y[1]]),
      two('factor', 'factor', (x, y) => [`${x[0]}\\cdot ${y[0]}`, x[1] * y[1]]),
    ),
    sum: oneOf(
      tie('term'),
      two('term', 'term', (x, y) => [`${x[0]}+${y[0]}`, x[1] + y[1]]),
    ),
  };
});

test('random arithmetic has the same value after rendering, by either convention for products', () => {
  fc.assert(
    fc.property(sum, ([latex, value]) => {
      fc.pre(Number.isFinite(value) && value > 1e-100);
      const shown = render(`\\(${latex}\\)`);
      for (const tight of [false, true]) expect(evaluate(shown, tight) / value, shown).toBeCloseTo(1, 6);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('no text makes it throw', () => {
  const pieces = r`$ $$ \[ \] { } ^ _ & \\ \frac \sqrt [ ] \not \text \half \left \begin{cases} \end{cases} \mathbb \ x 1 =`;
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces.split(' ')), maxLength: 12 }), (text) => {
      expect(render(`$$${text}$$`)).not.toMatch(/undefined|^$/);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

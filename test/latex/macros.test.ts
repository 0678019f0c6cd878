import { expect, test } from 'vitest';
import { expandMacros, readMacros } from '../../src/latex/macros.ts';

const r = String.raw;

test.each([
  [r`\newcommand{\N}{\mathbb{N}}`, r`\N \Nu`, r`\mathbb{N} \Nu`],
  [r`\newcommand*\p[2][2]{#2^#1}`, r`\p{x}+\p[3]y`, 'x^2+y^3'],
  [r`\def\f#1{\alpha#1}`, r`\f x`, r`\alpha x`],
  [r`\def\a{x+y}`, r`\frac\a2`, r`\frac{x+y}{2}`],
  [r`\def\a{1}\providecommand\a{2}`, r`\a`, '1'],
  [r`\def\a{1}\let\b=\a\renewcommand\a{2}`, r`\a\b`, '21'],
  [r`\let\t\phi\let\phi\varphi\let\varphi\t`, r`\phi\varphi`, r`\varphi\phi`],
  [r`\DeclareMathOperator*{\E}{E}`, r`\E`, r`\operatorname*{E}`],
  [r`\DeclarePairedDelimiter\abs{|}{|}`, r`\abs*{x}`, r`\left| x\right|`],
  [r`\NewDocumentCommand\f{O{1}m}{#1/#2}`, r`\f2`, '1/2'],
  [r`\def\a{1} % \def\a{2}`, r`\a`, '1'],
  [r`\def\a{\a}`, r`\a`, undefined],
  [r`\def\a#1{\a{#1#1}}`, r`\a x`, undefined],
  [r`\def\a(#1){#1}`, r`\a(x)`, undefined],
  [r`\def\a#1{#1}`, r`\a`, undefined],
])('with %s, %s', (macros, formula, expanded) => expect(expandMacros(formula, readMacros(macros))).toBe(expanded));

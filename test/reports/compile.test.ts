import { existsSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { compileTex, texProblem } from '../../src/reports/paper/compile.ts';
import { pdfText } from '../../src/tools/literature/document.ts';
import { lacks } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';

const paper = (body, preamble = '') => `\\documentclass{article}${preamble}\\begin{document}${body}\\end{document}`;
afterEach(() => vi.unstubAllEnvs());

test('says plainly that TeX is missing', async () => {
  vi.stubEnv('PATH', scratch());
  expect(texProblem()).toMatch(/pdflatex is not on PATH/);
  expect(await compileTex(paper('x'))).toEqual({ ok: false, log: texProblem() });
});

describe.skipIf(lacks('pdflatex'))('compileTex', () => {
  test('makes a PDF with its references resolved', async () => {
    const result = await compileTex(paper('See section \\ref{a}.\\section{One}\\label{a}', '\\usepackage{hyperref}'));
    expect(result).toMatchObject({ ok: true });
    expect((await pdfText(result.pdf, 'paper')).text).toContain('See section 1.');
  });

  test('gives the first error', async () => {
    for (const draft of [false, true])
      expect((await compileTex(paper('\\nosuchthing'), { draft })).log).toMatch(/^! Undefined control sequence/);
    expect(await compileTex(paper('x'), { draft: true })).toEqual({ ok: true });
  });

  test.each([
    (file) => `\\input{${file}}`,
    (file) => `\\input{../${file.split('/').slice(-2).join('/')}}`,
    (file) => `\\immediate\\pdfobj stream file {${file}}`,
  ])('takes nothing from a file outside its folder (%#)', async (use) => {
    const file = join(scratch(), 'outside.tex');
    writeFileSync(file, 'private words');
    const result = await compileTex(paper(`text ${use(file)}`));
    expect(result.ok).toBe(false);
    expect(result.log).toContain(basename(file));
    expect(result.log).not.toContain('private words');
  });

  test('neither writes outside its folder nor runs a command', async () => {
    const file = join(scratch(), 'made.tex');
    expect((await compileTex(paper(`x\\immediate\\write18{touch ${file}}`))).ok).toBe(true);
    expect((await compileTex(paper(`x\\immediate\\openout5=${file} `))).ok).toBe(false);
    expect(existsSync(file)).toBe(false);
  });

  test('inherits no variable', async () => {
    const dir = scratch();
    writeFileSync(join(dir, 'inherited.tex'), 'words');
    vi.stubEnv('TEXINPUTS', `${dir}:`);
    expect((await compileTex(paper('\\input{inherited}'))).log).toMatch(/inherited.tex' not found/);
  });

  test('stops an endless document, and on request', async () => {
    const endless = paper('\\def\\a{\\a}\\a');
    expect((await compileTex(endless, { timeLimitMs: 500 })).log).toMatch(/stopped after/);
    expect((await compileTex(endless, { signal: AbortSignal.timeout(300) })).log).toMatch(/cancelled/);
  });
});

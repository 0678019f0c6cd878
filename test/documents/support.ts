import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch } from '../support/scratch.ts';

export const r = String.raw;
export const doc = (body, preamble = '') =>
  `\\documentclass{article}\n${preamble}\n\\begin{document}\n${body}\n\\end{document}\n`;
export const conjecture = (text) => `\\begin{conjecture}${text}\\end{conjecture}\n`;
export const filler = 'Some history of the subject.\n\n'.repeat(800);

/** Writes the files and gives the path of the first. */
export function project(files) {
  const dir = join(scratch(), 'my thèse');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return join(dir, Object.keys(files)[0]);
}

import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { packageRoot } from '../../src/paths.ts';
import { compileTex } from '../../src/reports/paper/compile.ts';
import { BELAY, workspace } from '../support/belay.ts';
import { lacks } from '../support/needs.ts';
import { SOUND } from '../support/replies.ts';

const PAGES = [
  'README.md',
  ...readdirSync(join(packageRoot, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const SURVEY =
  '\\documentclass{article}\\begin{document}Does it hold for every positive integer whatever? Nobody knows.\\end{document}';
const textOf = (page) => readFileSync(join(packageRoot, page), 'utf8');
const commandsIn = (page) => textOf(page).match(/^belay .*/gm) ?? [];

/** A folder with all the files that the manual's examples name, and a relay campaign at its first gate. */
async function readersFolder(page) {
  const { cwd, write, belay } = await workspace();
  write('belay.toml', '[providers.main]\nkind = "relay"\n[literature]\nenabled = false');
  mkdirSync(join(cwd, 'problems'));
  for (const name of ['conjecture.tex', 'theorem.tex', 'proof.tex', 'card.md', 'problems/a.md'])
    write(name, 'It holds for all $n$.');
  write('paper.tex', '\\begin{theorem}\\label{thm:main}So.\\end{theorem}\\begin{proof}By \\cite{Tao06}.\\end{proof}');
  write('problems.jsonl', JSON.stringify({ id: 'q1', problem: 'Show it.' }));
  write('graded.jsonl', JSON.stringify({ problem: 'Show it.', proof: 'So.', correct: true }));
  if (commandsIn(page).some((line) => line.includes('survey.pdf'))) write('survey.pdf', (await compileTex(SURVEY)).pdf);
  // The short demo certifies nothing, so it has no statement to export.
  const demo = commandsIn(page).some((line) => /export D .*--statement/.test(line)) ? 'erdos-straus' : 'paired';
  if (commandsIn(page).some((line) => / D\b/.test(line))) await belay('demo', demo, '--headless', '--dir', 'D');
  if (page !== 'README.md') {
    await belay('new', 'conjecture.tex', '--dir', 'campaigns/C001-sums');
    await belay('run', 'campaigns/C001-sums');
    write('campaigns/C001-sums/relay/A1.reply.md', SOUND.drafter('## STATEMENT\nIt holds.'));
    await belay('run', 'campaigns/C001-sums');
  }
  return { cwd, belay };
}

describe.skipIf(lacks('pdflatex'))('every command that the manual shows runs', () => {
  test.each(PAGES.filter((page) => commandsIn(page).length > 0))('%s', async (page) => {
    const { cwd, belay } = await readersFolder(page);
    try {
      for (const line of commandsIn(page)) {
        const script = `belay() { "${BELAY}" "$@"; }; ${line.replace('ARCHIVE', '"$(ls D/checkpoints/* | tail -1)"')}`;
        const { exitCode, stderr } = await execa('sh', ['-c', script], { cwd, reject: false, stdin: 'ignore' });
        expect([0, 3], `${line}\n${stderr}`).toContain(exitCode);
      }
    } finally {
      await belay('stop', 'campaigns/C001-sums');
    }
  });
});

test.each(PAGES)('the links in %s lead somewhere', (page) => {
  const targets = [...textOf(page).matchAll(/\]\((?!https?:|#)([\w./-]+\.\w+|LICENSE)[)#]/g)].map((match) => match[1]);
  expect(targets.filter((target) => !existsSync(join(packageRoot, dirname(page), target)))).toEqual([]);
});

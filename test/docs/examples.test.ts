// Runs the manual's examples as a reader would, in a copy of docs/examples, and compares what they print.
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src/paths.ts';
import { isRunning } from '../../src/store/lock.ts';
import { startModelServer } from '../fakes/model-server.ts';
import { BELAY, belay, settingsFor, TEST_KEY } from '../support/belay.ts';
import { lacks } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';
import { exampleReply } from './example-models.ts';
import { examplesIn, isShownAs, PAGES } from './examples.ts';

/** Pages that go on in one folder, each from the one before. Any other page has a folder of its own. */
const SEQUELS = [
  ['docs/method.md', 'docs/money.md', 'docs/screen.md', 'docs/working.md'],
  ['docs/files.md', 'docs/run-record.md'],
];
const NEEDS = { 'docs/files.md': ['pdflatex'], 'docs/lean.md': ['lean', 'bwrap'], 'docs/sandbox.md': ['bwrap'] };
/** Mends the slip in the paper, and adds to a Contract's definitions. */
const EDITOR = String.raw`perl -pi -e s/\^2\s>/^2\\ge/;s/repeat\sits\sterms/repeat\x20or\x20omit\x20terms/`;

/** With no TeX or Python to find, `belay run` is quicker, and prints the same on every machine. */
function barePath() {
  const folder = scratch();
  for (const name of ['node', 'sh', 'cat', 'head', 'ls', 'perl'])
    symlinkSync(execaSync('sh', ['-c', `command -v ${name}`]).stdout, join(folder, name));
  return folder;
}

async function readersFolder(path) {
  const server = await startModelServer({ respond: exampleReply });
  const [cwd, config] = [scratch(), scratch()];
  cpSync(join(packageRoot, 'docs/examples'), cwd, { recursive: true });
  mkdirSync(join(config, 'belay'));
  writeFileSync(join(config, 'belay/belay.toml'), settingsFor(server.url));
  onTestFinished(async () => {
    for (const name of readdirSync(cwd)) if (isRunning(join(cwd, name))) await belay(['stop', name], { cwd });
    await server.close();
  });
  return { cwd, env: { PATH: `${dirname(BELAY)}:${path}`, XDG_CONFIG_HOME: config, TEST_KEY, EDITOR } };
}

async function exitOfScreen(command, folder) {
  const terminal = openTerminal('sh', ['-c', command], folder);
  onTestFinished(() => terminal.close());
  await terminal.sees(new RegExp(`${basename(command.split(' ').at(-1))}[^]*q detach`));
  await terminal.press('q');
  return (await terminal.exited).exitCode;
}

const alone = PAGES.filter((page) => examplesIn(page).length > 0 && !SEQUELS.flat().includes(page));

for (const pages of [...SEQUELS, ...alone.map((page) => [page])]) {
  const needs = pages.flatMap((page) => NEEDS[page] ?? []);
  test.skipIf(lacks(...needs))(pages.join(', then '), { timeout: 300_000 }, async () => {
    const folder = await readersFolder(needs.length > 0 ? process.env.PATH : barePath());
    for (const { command, shown, exitCode, opensScreen } of pages.flatMap(examplesIn)) {
      if (opensScreen) {
        expect.soft(await exitOfScreen(command, folder), command).toBe(exitCode);
        continue;
      }
      const result = await execa('sh', ['-c', command], { ...folder, reject: false, stdin: 'ignore' });
      // Progress goes to standard error, which the manual shows only where there is nothing else.
      const printed = result.stdout || result.stderr;
      expect
        .soft({ exitCode: result.exitCode, output: isShownAs(printed, shown) ? shown : printed }, command)
        .toEqual({ exitCode, output: shown });
    }
  });
}

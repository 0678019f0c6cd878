// What can be checked without running a command. examples.test.ts runs them.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { STANDING_ORDERS } from '../../src/campaign/model/gate.ts';
import { buildProgram } from '../../src/cli/program.ts';
import { allRoutes } from '../../src/orchestrator/routes.ts';
import { parseSettings } from '../../src/orchestrator/settings.ts';
import { packageRoot } from '../../src/paths.ts';
import { auditRecord } from '../../src/record/audit.ts';
import { parseRecord } from '../../src/record/jsonl.ts';
import { blocksIn, examplesIn, isShownAs, PAGES, textOf, tokensIn } from './examples.ts';

/** These install software or start the tests themselves, so a test cannot run them. */
const NOT_RUN = [
  /^npm (start|test)\b/,
  /^npm install -g /, // test/install.sh runs both forms
  /\bnpm run bench\b/,
  /^(sudo|conda) /,
  /^mkdir -p ~\/\.local\/bin && ln -s /,
];

const commands = buildProgram().commands.flatMap((command) => [command, ...command.commands]);
const anchorsIn = (page) =>
  tokensIn(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe.each([...PAGES, 'CHANGELOG.md'])('%s', (page) => {
  test('shows no command without its output', () => {
    const others = tokensIn(page, 'code').filter(
      ({ lang }) => !['console', 'sh', 'toml', 'json', 'diagram'].includes(lang),
    );
    const unrun = blocksIn(page, 'sh').flatMap((block) => block.split('\n'));
    const silent = examplesIn(page).filter(
      ({ command, shown, opensScreen }) => /^belay [^>]*$/.test(command) && !opensScreen && !/\w/.test(shown),
    );
    expect([others, unrun.filter((line) => !NOT_RUN.some((form) => form.test(line))), silent]).toEqual([[], [], []]);
  });

  test('names only commands and options that exist', () => {
    const mentions = tokensIn(page, 'codespan').flatMap(({ text }) => (/^belay [a-z]/.test(text) ? text : []));
    const wrong = mentions.filter((mention) => {
      const named = commands.filter((command) => mention.split(' ').slice(1, 3).includes(command.name()));
      const flags = named.flatMap(({ options }) => options.map(({ long }) => long));
      return named.length === 0 || mention.match(/--[\w-]+/g)?.some((flag) => !flags.includes(flag));
    });
    expect(wrong).toEqual([]);
  });

  test('shows settings that work', () => {
    for (const block of blocksIn(page, 'toml')) expect(() => allRoutes(parseSettings(block, page))).not.toThrow();
  });

  test('links only to files and headings that exist', () => {
    const links = [...tokensIn(page, 'link'), ...tokensIn(page, 'image')].map(({ href }) => href);
    const broken = links.filter((link) => {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(page), file) : page;
      return (
        !/^https:/.test(link) &&
        (!existsSync(join(packageRoot, target)) || (anchor && !anchorsIn(target).includes(anchor)))
      );
    });
    expect(broken).toEqual([]);
  });
});

test('the sample of a run record passes the audit', () => {
  const [sample] = blocksIn('docs/run-record.md', 'json');
  expect(auditRecord(parseRecord(sample))).toEqual([]);
});

test('every command has an example', () => {
  const shown = PAGES.flatMap(examplesIn).map(({ command }) => /^belay (\S+)/.exec(command)?.[1]);
  const names = buildProgram().commands.map((command) => command.name());
  expect(names.filter((name) => !shown.includes(name))).toEqual([]);
});

test('the table of gates gives the standing orders that are possible', () => {
  const rows = [...textOf('docs/gates.md').matchAll(/^\| `([\w-]+)` \|.*\|(.+)\|$/gm)];
  const orders = rows.map(([, kind, cell]) => [kind, cell.match(/[\w-]+/g)]).filter(([, choices]) => choices);
  expect(Object.fromEntries(orders)).toEqual(STANDING_ORDERS);
});

test.each([
  ['a\nb', 'a\nb', true],
  ['a\nb\nc', 'a\n…', true],
  ['a\nc', 'a\n…\nc', true],
  ['It cost $0.05.', 'It cost $….', true],
  ['a\nb', 'a', false],
  ['a\nb', 'b\n…\na', false],
  ['a\nb', 'a…b', false],
  ['not frozen', '…\nfrozen\n…', false],
  ['ab', 'a.', false],
  ['a', '', false],
])('printed %j, shown as %j: %s', (printed, shown, agrees) => {
  expect(isShownAs(printed, shown)).toBe(agrees);
});

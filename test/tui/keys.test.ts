import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/paths.ts';
import { lineWidth, textOf } from '../../src/tui/draw/lines.ts';
import { BINDINGS, bindingFor, footerLine, keyNames, keysText, SCOPES } from '../../src/tui/input/keys.ts';

test('the manual lists the keys of the key table', async () => {
  const path = join(packageRoot, 'docs', 'screen.md');
  const [prose] = /^[\s\S]*-->\n/.exec(readFileSync(path, 'utf8'));
  const rows = Object.entries(SCOPES).flatMap(([scope, title]) =>
    BINDINGS.filter((binding) => binding.scope === scope).map(
      (binding, index) => `| ${index === 0 ? title : ''} | \`${keysText(binding).join('` `')}\` | ${binding.help} |\n`,
    ),
  );
  await expect(`${prose}\n| Where | Keys | Do |\n|---|---|---|\n${rows.join('')}`).toMatchFileSnapshot(path);
});

test('no key has two meanings in one scope', () => {
  const all = BINDINGS.flatMap(({ scope, keys }) => keys.map((key) => `${scope} ${key}`));
  expect(all).toEqual([...new Set(all)]);
});

test('the narrowest footer still has the way to help and the way out', () => {
  const footer = footerLine(['gate', 'move', 'screen'], 30);
  expect(textOf(footer)).toMatch(/\? help +q detach/);
  expect(lineWidth(footer)).toBeLessThanOrEqual(30);
});

test('on a phone, a gate still says how to read the rest of its evidence', () => {
  expect(textOf(footerLine(['gate', 'move', 'screen'], 50))).toContain('Space read on');
});

test('the key that ends a long text also ends a line', () => {
  expect(bindingFor(['line', 'typing'], 'Ctrl-S')?.action).toBe('accept');
});

test('keys that arrive together are taken one by one', () => {
  expect(keyNames('jj\r \x13', {})).toEqual(['j', 'j', 'Enter', 'Space', 'Ctrl-S']);
  expect(keyNames('j', { meta: true })).toEqual(['Esc', 'j']);
});

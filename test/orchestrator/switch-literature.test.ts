import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { switchLiterature } from '../../src/orchestrator/switch-literature.ts';
import { scratch } from '../support/scratch.ts';

function settings(text) {
  const dir = scratch();
  const path = join(dir, 'belay.toml');
  writeFileSync(path, text);
  return { dir, read: () => readFileSync(path, 'utf8') };
}

it.each([
  ['# mine\n[budget]\nusd = 7', '# mine\n[budget]\nusd = 7\n\n[literature]\nenabled = false\n'],
  ['[literature] # a\n[budget]\nusd = 7\n', '[literature] # a\nenabled = false\n[budget]\nusd = 7\n'],
  ['[literature]\n# a\nenabled=true # b\n', '[literature]\n# a\nenabled=false # b\n'],
  ['[literature]\n[lean]\nenabled = true\n', '[literature]\nenabled = false\n[lean]\nenabled = true\n'],
])('changes one line of %j', (before, after) => {
  const { dir, read } = settings(before);
  switchLiterature(dir, false);
  expect(read()).toBe(after);
  switchLiterature(dir, true);
  expect(read()).toBe(after.replace('false', 'true'));
});

it.each(['literature = { enabled = true }\n', 'note = """\n[literature]\nenabled = true\n"""\n'])(
  'leaves %j alone, and says so',
  (text) => {
    const { dir, read } = settings(text);
    expect(() => switchLiterature(dir, false)).toThrow('set literature.enabled = false there yourself');
    expect(read()).toBe(text);
  },
);

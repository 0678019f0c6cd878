import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../../src/store/store.ts';
import { launchChromium } from '../reports/html/browser.ts';
import { lacks } from '../support/needs.ts';
import { openScreen } from '../tui/open-screen.tsx';
import { paperWorkspace } from './support.ts';

test('the screen leads from the table and the tree to a finding, its line and its dismissal', async () => {
  const { review, dir, cwd, write } = await paperWorkspace();
  await review();
  write('editor.sh', `echo "$@" > '${join(cwd, 'opened')}'`);
  vi.stubEnv('VISUAL', `sh ${join(cwd, 'editor.sh')}`);
  const store = openStore(dir);
  onTestFinished(() => store.close());
  const { sees, press } = openScreen({ store });
  await sees(/l:square lemma +major[\s\S]*t:main theorem +1 doubt below +passed/);
  await press(':');
  await sees(/certify-statement/);
  await press('planners');
  await sees('Nothing matches');
  await press('Esc', ':', 'certify-statement', 'Enter', 'Enter');
  await sees('Label: l:square');
  await press('n', 'f', 'a convention', 'Enter');
  await sees(/l:0 .*That is a convention/);
  await press('Enter');
  await sees('Zero is in');
  await press('o', 't');
  await sees(/\S t:main.*\n.* {3}\S l:square.*\n.* {5}\S l:0/);
  await press('Down', 'Enter');
  await sees(/major . parts\/lemmas\.tex:6 . A1-1[\s\S]*we have 2² = 5[\s\S]*Four is tame/);
  await press('e');
  await vi.waitFor(() =>
    expect(readFileSync(join(cwd, 'opened'), 'utf8')).toBe(`+6 ${join(cwd, 'parts/lemmas.tex')}\n`),
  );
  await press('Enter', 'Enter', ...'Fine', 'Enter', 'y');
  await sees(/dismissed . parts\/lemmas\.tex:6[\s\S]*Your reason: Fine/);
});

test.skipIf(lacks('chromium'))('the exported page sets each finding beside its typeset statement', async () => {
  const { review, dir, cwd, edit, belay } = await paperWorkspace();
  edit('parts/lemmas.tex', 'Four is tame.', '$4 \\in \\N$ is <b>tame</b>.');
  await review();
  await belay('export', dir, '--format', 'html', '--out', 'review.html');
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  await page.goto(pathToFileURL(join(cwd, 'review.html')).href);
  const card = page.locator('details', { hasText: 'major: Lemma, l:square' });
  const [statement, findings] = [card.locator('.annotated > .prose'), card.locator('aside')];
  expect(await statement.locator('math').textContent()).toContain('ℕ');
  expect(await statement.textContent()).toContain('<b>tame</b>');
  expect(await findings.textContent()).toMatch(/Major, at parts\/lemmas\.tex:6.*What rests on it: t:main/s);
  const [left, right] = [await statement.boundingBox(), await findings.boundingBox()];
  expect(right.x).toBeGreaterThanOrEqual(left.x + left.width);
});

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { gatherMaterial } from '../../src/orchestrator/material.ts';
import { belayHere } from '../support/belay-here.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { lacks } from '../support/needs.ts';
import { reply, verdict } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';

function tree(files, root = scratch()) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
    utimesSync(join(root, name), 1, 1);
  }
  return root;
}

const PROJECT = {
  'main.tex':
    '\\documentclass{article}\n\\input{macros}\n\\begin{document}\n% PRIVATE\n\\input{parts/one}\n\\end{document}',
  'macros.tex': '\\newcommand{\\zorp}{2n}',
  'parts/one.tex': 'Every $\\zorp$ is even.',
};

const SCRIPT = `<tool name="python">
import os
try:
    from work.helper import double
    print('sum', double(sum(map(int, open('material/work/data.csv').read().split()))), os.path.realpath('material'))
    open('material/work/data.csv', 'a')
except (OSError, ImportError) as error: print(type(error).__name__, getattr(error, 'strerror', ''))
</tool>`;
const computes = (text, { seat, role }) =>
  text.includes('<tool name="python">') || (role === 'verifier' && seat !== 5) ? undefined : SCRIPT;

test('hidden files and links that lead out are left out, and there are limits', () => {
  const root = tree({ 'work/a.csv': '1', 'work/.env': 'KEY', 'private/b.txt': 'PRIVATE' });
  symlinkSync('a.csv', join(root, 'work/inside'));
  symlinkSync('.env', join(root, 'work/to-hidden'));
  symlinkSync('../private/b.txt', join(root, 'work/to-file'));
  symlinkSync('../private', join(root, 'work/to-folder'));
  symlinkSync('loop', join(root, 'work/loop'));
  const { files, leftOut } = gatherMaterial(join(root, 'work'));
  expect([files.map(({ path }) => path), leftOut.length]).toEqual([['work/a.csv', 'work/inside'], 5]);
  expect(() => gatherMaterial(join(root, 'none'))).toThrow(/No such file/);
  truncateSync(join(root, 'work/a.csv'), 500_000_001);
  expect(() => gatherMaterial(join(root, 'work'))).toThrow(/limit of 500 MB/);
});

test.skipIf(lacks('bwrap', 'python3'))(
  'scripts read it and cannot change it; authors are told of it, referees are not, and a checkpoint keeps it',
  async () => {
    const root = tree({ 'work/data.csv': '17\n4\n', 'work/helper.py': 'def double(n): return 2 * n' });
    const campaign = scriptedCampaign({ mode: 'prove', script: { refuter: computes, verifier: computes } });
    expect((await belayHere('material', campaign.dir, join(root, 'work'))).exitCode).toBe(0);
    await campaign.run();
    for (const role of ['prover', 'refuter'])
      expect(campaign.asked(role)[0].text).toMatch(/material\/work\/data.csv \(5 bytes\)[\s\S]*17\n4/);
    expect(campaign.asked('refuter')[1].text).toMatch(/sum 42 material\n\w+Error (Read-only|Permission)/);
    expect(campaign.asked('verifier')[0].text).not.toContain('data.csv');
    expect(campaign.asked('verifier').at(-1).text).toContain('ModuleNotFoundError');
    expect(auditCampaign(campaign.store)).toEqual([]);

    const { json } = await belayHere('checkpoint', campaign.dir, '--json');
    await belayHere('restore', json.path, '--dir', join(root, 'restored'));
    expect(readFileSync(join(root, 'restored/material/work/data.csv'), 'utf8')).toBe('17\n4\n');
  },
);

test.skipIf(lacks('bwrap', 'python3'))(
  'what comes with your own proof may be read by the referee who computes',
  async () => {
    const root = tree({ 'work/data.csv': '17\n4\n', 'work/helper.py': 'def double(n): return 2 * n' });
    const campaign = scriptedCampaign({ proof: 'By the table.', script: { verifier: computes } });
    await belayHere('material', campaign.dir, join(root, 'work'));
    await campaign.run();
    expect(campaign.asked('verifier').at(-1).text).toContain('sum 42');
    expect(auditCampaign(campaign.store)).toEqual([]);
  },
);

test('the inbox tells data from sources, reads LaTeX whole, and says why a source gave no card', async () => {
  const campaign = scriptedCampaign({ script: { reader: reply(verdict('nothing', 'It is about zorps only.')) } });
  const inbox = tree(
    { ...PROJECT, 'a.csv': 'n,m', 'primes.txt': '2 3 5', 'code/x.py': 'pass' },
    join(campaign.dir, 'inbox'),
  );
  await campaign.run();
  expect(
    campaign.state.material
      .all()
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['a.csv', 'code', 'primes.txt']);
  expect([readdirSync(inbox), existsSync(join(campaign.dir, 'material/code/x.py'))]).toEqual([[], true]);
  expect(campaign.summary().sandbox.material).toContain('material/primes.txt');
  const [{ text }, ...others] = campaign.asked('reader');
  expect([text.includes('PRIVATE'), others]).toEqual([false, []]);
  expect(text).toMatch(/newcommand\{\\zorp\}\{2n\}[\s\S]*Every \$\\zorp\$ is even/);
  expect(campaign.state.news.all().map((news) => news.text)).toContainEqual(
    expect.stringMatching(/main.tex gave no card.*zorps only/),
  );
});

test('the audit hashes it again', async () => {
  const root = tree({ 'work/a.csv': '1', 'work/b.csv': '2', 'work/c.csv': '3' });
  const { dir } = scriptedCampaign();
  const audit = async () => (await belayHere('audit', dir, '--json')).json.violations.map(({ message }) => message);
  await belayHere('material', dir, join(root, 'work'));
  for (const name of ['a.csv', 'b.csv']) rmSync(join(dir, 'material/work', name));
  tree({ 'work/a.csv': '9', 'work/d.csv': '4', '.DS_Store': '' }, join(dir, 'material'));
  expect((await audit()).join('\n')).toMatch(
    /^.*a.csv is not the file.*\n.*b.csv is missing.*\n.*d.csv is not in the log.*$/,
  );
  await belayHere('material', dir, join(dir, 'material/work'));
  expect(await audit()).toEqual([]);
});

test.skipIf(lacks('bwrap', 'python3'))("a file of the person's hides none of Python's own modules", async () => {
  const script = '<tool name="python">from fractions import Fraction\nprint(Fraction(2, 4))</tool>';
  const refuter = (_text, { nth }) => (nth === 1 ? script : undefined);
  const campaign = scriptedCampaign({ mode: 'prove', script: { refuter } });
  await belayHere('material', campaign.dir, join(tree({ 'numbers.py': 'PRIMES = [2]' }), 'numbers.py'));
  await campaign.run();
  expect(campaign.asked('refuter')[1].text).toContain('Standard output:\n1/2');
});

test('a link in the inbox is not passed over in silence', async () => {
  const campaign = scriptedCampaign();
  mkdirSync(join(campaign.dir, 'inbox'), { recursive: true });
  symlinkSync(join(tree({ 'a.csv': '1' }), 'a.csv'), join(campaign.dir, 'inbox/a.csv'));
  await campaign.run();
  expect(campaign.state.news.all().map(({ text }) => text)).toContainEqual(expect.stringMatching(/a.csv .* a link/));
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { workspace } from '../support/belay.ts';
import { lacks } from '../support/needs.ts';

const python = (script) => `<tool name="python">\n${script}\n</tool>\n`;
const REPORT = `<step id="1" kind="computation" run="1"><statement>None up to 2e9.</statement></step>
<step id="2" kind="verdict" outcome="no-counterexample" uses="1"><statement>No counterexample up to 2e9.</statement></step>
### END OF ARTIFACT ###`;
const NO_PROGRESS = `<step id="1" kind="verdict" outcome="no-progress"><statement>Stuck.</statement></step>
### END OF ARTIFACT ###`;

/** A Refuter that makes these calls, and then reports. */
function refuterCalling(calls) {
  let turns = 0;
  return () => (turns++ === 0 ? calls : REPORT);
}

describe.skipIf(lacks('bwrap', 'python3'))('scripts in a campaign', () => {
  test('each role with the tool is told the real limits, and the referees stay blind', async () => {
    const { belay, dir, asked } = await workspace({ settings: '[compute]\nseconds = 77\nlong_seconds = 7200' });
    expect((await belay('prove', 'statement.md', '--dir', dir)).exitCode).toBe(0);
    for (const role of ['prover', 'refuter'])
      expect(asked(role)[0].text).toMatch(/stopped after 77 seconds.*at most 7200/s);
    const told = asked('verifier').filter(({ text }) => text.includes('77 seconds'));
    expect(told).toHaveLength(1);
    expect(told[0].text).toMatch(/emphasis is number 5(?!.*7200)/s);
    expect(new Set(asked('verifier').map(({ instructions }) => instructions)).size).toBe(1);
    expect((await belay('audit', dir)).exitCode).toBe(0);
  });

  test('a search that timed out reaches later Provers and the paper as unfinished', async () => {
    const { belay, cwd, dir, asked } = await workspace({
      settings: '[compute]\nseconds = 0.5\nlong_seconds = 1',
      script: { refuter: refuterCalling(python('# seconds: 9999\nwhile True: pass')), prover: NO_PROGRESS },
    });
    await belay('prove', 'statement.md', '--dir', dir);
    expect(asked('refuter')[1].text).toContain('at the limit of 1 s');
    await belay('export', dir, '--format', 'tex', '--out', 'paper.tex');
    for (const text of [asked('prover').at(-1).text, readFileSync(join(cwd, 'paper.tex'), 'utf8')]) {
      expect(text).toMatch(/An unfinished search \(run 1 was stopped at its time limit/);
      expect(text).not.toContain('no-counterexample');
    }
  });
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { startLiteratureServer } from '../fakes/literature-server.ts';
import { settingsFor, workspace } from '../support/belay.ts';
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

  test('long searches hold up no other task, and status shows them and a throttled library', async () => {
    const library = await startLiteratureServer();
    library.interruptions.push({ status: 406, headers: { 'retry-after': '19' } });
    const long = python('# seconds: 3600\nimport time\nprint("up to 1e6")\ntime.sleep(3600)');
    const { belay, write, server, dir } = await workspace({
      script: { prover: `${long.repeat(4)}<tool name="search">\narxiv: unit fractions\n</tool>` },
    });
    const enabled = `arxiv_url = "${library.settings.arxiv_url}"`;
    write('belay.toml', settingsFor(server.url).replace('enabled = false', enabled));
    const proving = belay('prove', 'statement.md', '--dir', dir, '--config', 'belay.toml');
    await vi.waitFor(
      async () => {
        const holds = JSON.stringify((await belay('status', dir, '--json')).json?.holds);
        expect(holds.match(/up to 1e6/g)).toHaveLength(4);
        expect(holds).toContain('is rate limited (HTTP 406)');
      },
      { timeout: 60_000, interval: 200 },
    );
    await belay('stop', dir);
    await proving;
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

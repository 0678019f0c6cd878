import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { settingsIn } from '../../src/orchestrator/session.ts';
import { relayPath } from '../../src/store/layout.ts';
import { BELAY, belay, TEST_KEY, workspace } from '../support/belay.ts';
import { HARNESS_ORDER, scriptedCampaign } from '../support/campaign.ts';
import { lacks } from '../support/needs.ts';
import { ladderOf, proof, reply, SOUND, verdict } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';

function open(program, args, options = {}) {
  const terminal = openTerminal(program, args, { ...options, env: { TEST_KEY, ...options.env } });
  onTestFinished(() => terminal.close());
  return terminal;
}

async function attached(dir, options) {
  const terminal = open(BELAY, ['attach', dir], options);
  await asks(terminal, 'q detach');
  return terminal;
}

async function atGate(options) {
  const campaign = scriptedCampaign(options);
  await campaign.run();
  return campaign;
}

test('a campaign is started, steered and read on the screen, and goes on when the terminal is lost', async () => {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  let proofs = 0;
  const prover = async () => {
    if (++proofs > 2) return reply(verdict('no-progress'));
    if (proofs === 2) await released;
    return proof();
  };
  const space = await workspace({ settings: HARNESS_ORDER, script: { prover, planner: ladderOf(2) } });
  onTestFinished(release);
  await space.belay('new', 'statement.md', '--dir', space.dir, '--config', 'belay.toml');

  const terminal = await attached(space.dir);
  await terminal.press('Enter');
  await terminal.sees('may spend up to the cap');
  await terminal.press('y');
  for (const gate of ['G1 Is this the Contract', 'G2 Climb these 2 rungs']) {
    await terminal.sees(gate);
    await terminal.press('g', 'Enter');
    await terminal.sees('Confirm');
    await terminal.press('y');
  }
  await terminal.sees(/I01 +Case 1 +frozen 5\/5/);
  expect(terminal.bells).toBeGreaterThanOrEqual(2);

  await terminal.press('<', 'Enter', 'Enter');
  await terminal.sees(/Referees: 5 of 5 clean[\s\S]*Since 1\/n > 0, it holds/);
  for (const pass of [1, 2, 3, 4, 5]) {
    await terminal.press('Right');
    await terminal.sees(new RegExp(`Pass ${pass} on I01[\\s\\S]*Every step was checked`));
    await terminal.press('Left', 'Down');
  }

  terminal.hangUp();
  await terminal.exited;
  release();
  await vi.waitFor(
    async () => expect((await space.belay('status', space.dir, '--json')).json.chain[1].status).toBe('frozen'),
    60_000,
  );
  const again = await attached(space.dir);
  await again.sees(/running[\s\S]*I02 +Case 2 +frozen 5\/5/);
  await again.sees(/new since[\s\S]*\+ I02 is frozen/);
});

test('it exits when its terminal dies, even if no signal reaches it', async () => {
  const { dir } = await atGate();
  const ended = join(scratch(), 'ended');
  // In a session of its own, the screen gets no SIGHUP.
  const detach = `require('child_process').spawn(process.argv[1], ['attach', process.argv[2]], { detached: true, stdio: 'inherit' })
    .on('exit', () => require('fs').writeFileSync(process.argv[3], '')); process.on('SIGHUP', () => {});`;
  const terminal = open(process.execPath, ['-e', detach, BELAY, dir, ended]);
  await asks(terminal, 'q detach');
  terminal.hangUp();
  await vi.waitFor(() => expect(existsSync(ended)).toBe(true), 30_000);
});

test.each(['q', 'Ctrl-C', 'SIGTERM'])('%s gives the terminal back as it was', async (way) => {
  const { dir } = await atGate();
  const pidFile = join(scratch(), 'pid');
  const script = `echo before; was=$(stty -g); sh -c 'echo $$ > "$2"; exec "$0" attach "$1"' "$0" "$1" "$2"; [ "$was" = "$(stty -g)" ] && echo restored; read line`;
  const terminal = open('sh', ['-c', script, BELAY, dir, pidFile]);
  await asks(terminal, 'q detach');
  if (way === 'SIGTERM') process.kill(Number(readFileSync(pidFile, 'utf8')), way);
  else await terminal.press(way);
  expect(await terminal.sees('restored')).toMatch(/^before\n(Terminated.*\n)?restored/);
  expect(terminal.xterm.buffer.active.type).toBe('normal');
  expect(terminal.xterm.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true });
  expect(terminal.output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(terminal.output.lastIndexOf('\x1b[?25l'));
});

test('after each resize it looks as if it had been opened at that size', async () => {
  const campaign = scriptedCampaign({ name: '漢字 e\u0301 Erdős' });
  await campaign.climb();
  const withoutTime = (text) => text.replace(/\d\d:\d\d|just now|\d+m ago/g, '').replace(/ +/g, ' ');
  const terminal = await attached(campaign.dir);
  for (const [columns, rows] of [
    [50, 20],
    [200, 60],
    [80, 24],
    [120, 40],
  ]) {
    const fresh = await attached(campaign.dir, { columns, rows });
    expect(fresh.lines()[0]).toMatch(/漢字 e\u0301 Erdős/);
    expect(fresh.lines().at(-1)).toMatch(/\? help +q detach/);
    expect(fresh.text()).toMatch(/needs you[\s\S]*I0\d/);
    terminal.resize(columns, rows);
    await terminal.sees((text) => withoutTime(text) === withoutTime(fresh.text()));
    await fresh.close();
  }
  terminal.resize(20, 5);
  await terminal.sees('Belay needs 30');
});

test('NO_COLOR sends no colour, and an ASCII locale no other byte', async () => {
  const campaign = scriptedCampaign({ name: 'Erdős–Straus' });
  await campaign.climb();
  const terminal = await attached(campaign.dir, { env: { NO_COLOR: '1', LC_ALL: 'C' } });
  await terminal.sees(/Erdos-Straus[\s\S]*# I01 +Case 1 +frozen 5\/5/);
  await terminal.press('Tab', 'Tab', 'Tab', '<', 'Enter');
  await terminal.sees('n \\equiv 1');
  await terminal.press('Enter', 'L');
  await terminal.sees('Lanes at');
  await terminal.press('S', '?', 'G', ':');
  expect(terminal.output).toMatch(/^\p{ASCII}*$/u);
  expect(terminal.output).not.toMatch(/\[(\d+;)*(3|4|9|10)[0-8](;\d+)*m/);
});

test("a model's text cannot reach the terminal's controls", async () => {
  const hostile = 'a\x1b]52;c;aGk=\x07b\x1b]0;title\x07c\x1b[2Jd\x9b2Je\u202ef\rg\x1b[?1049l';
  const { dir } = await atGate({
    name: hostile,
    posed: hostile,
    script: { drafter: SOUND.drafter(`## STATEMENT\n${hostile.replace('\r', '')}`) },
  });
  const terminal = await attached(dir);
  await terminal.press('g');
  await terminal.sees(/As posed.*\n.*a␛\]52;c;aGk=␇b/);
  await terminal.press('e');
  await terminal.paste(hostile.replace('\x1b[?1049l', ''));
  await terminal.press('Ctrl-S', 'n', 'c', 'Enter', 'j', 'Enter');
  await terminal.sees('The exact reply of A1');
  for (const code of ['\x1b]', '\x07', '\x9b', '\u202e', '\x1b[2J', '\x1b[?1049l'])
    expect(terminal.output).not.toContain(code);
});

test('a relay prompt is copied through OSC 52, and a long reply is pasted', async () => {
  const campaign = await atGate({ settings: '[providers.main]\nkind = "relay"\n' });
  const terminal = await attached(campaign.dir);
  await terminal.press('j', 'Enter', 'y');
  await terminal.sees('clipboard');
  expect(terminal.clipboard.trim()).toBe(readFileSync(relayPath(campaign.dir, 'A1', 'prompt'), 'utf8').trim());
  const answer = `${'Thinking aloud, with q and y and ∑.\n'.repeat(5000)}${SOUND.drafter('## STATEMENT\nIt holds.')}`;
  await terminal.paste(answer.replaceAll('\n', '\r'));
  await terminal.sees(`${answer.length} characters`);
  await terminal.press('y');
  await terminal.sees('is saved');
  expect(readFileSync(relayPath(campaign.dir, 'A1', 'reply'), 'utf8')).toBe(answer);
});

test('a Contract is edited in $EDITOR', async () => {
  const campaign = await atGate();
  const editor = join(scratch(), 'editor');
  writeFileSync(editor, 'echo "New words?"; read words; printf "## STATEMENT\\n%s\\n" "$words" > "$1"');
  const terminal = await attached(campaign.dir, { env: { EDITOR: `sh ${editor}` } });
  await terminal.press('g', 'e', 'Ctrl-O');
  await terminal.sees('New words?');
  await terminal.press('It holds for odd n.', 'Enter');
  await terminal.sees(/As posed[\s\S]*It holds for odd n\.[\s\S]*Ctrl-S done/);
  await terminal.press('Ctrl-S');
  await terminal.sees('as you edited it');
  await terminal.press('y');
  await terminal.sees('G1 is answered');
  expect(campaign.state.claims.get('root').statement).toBe('It holds for odd n.');
});

test.skipIf(lacks('tmux'))('inside tmux with its default settings, the bell and a copy get through', async () => {
  const campaign = scriptedCampaign();
  const socket = join(scratch(), 'tmux');
  onTestFinished(() => execa('tmux', ['-S', socket, 'kill-server'], { reject: false }));
  const terminal = open('tmux', ['-u', '-S', socket, '-f', '/dev/null', 'new', BELAY, 'attach', campaign.dir]);
  await asks(terminal, 'q detach');
  await campaign.run();
  await terminal.sees('G1 Is this');
  await vi.waitFor(() => expect(terminal.bells).toBeGreaterThan(0), 20_000);
  await terminal.press('g', 'y');
  await vi.waitFor(() => expect(terminal.clipboard).toContain('## As posed'), 20_000);
});

/** A question is drawn before the keyboard is taken, which ends with turning on pastes. */
const asks = (terminal, words) =>
  terminal.sees((text) => text.includes(words) && terminal.xterm.modes.bracketedPasteMode);

test('a newcomer with no key mends a wrong path, takes the relay, and keeps their other settings', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'my problem.md'), 'Every even number above two is a sum of two primes.\n');
  writeFileSync(join(cwd, 'belay.toml'), '[budget]\nusd = 7\n[literature]\nenabled = false\n');
  const terminal = open(BELAY, [], { cwd, columns: 50, rows: 20 });
  await asks(terminal, 'Watch the demo');
  await terminal.press('j', 'Enter');
  await asks(terminal, 'Which file');
  await terminal.press('my p', 'Enter');
  await terminal.sees((text) => text.split('my p').length > 2 && terminal.xterm.modes.bracketedPasteMode);
  await terminal.press('Tab');
  await terminal.sees('my problem.md');
  await terminal.press('Enter');
  await asks(terminal, 'Use the relay');
  await terminal.press('Enter');
  await asks(terminal, 'q detach');
  expect(terminal.text()).toMatch(/:material[\s\S]*:literature/);
  await terminal.press('q');
  expect((await terminal.exited).exitCode).toBe(0);
  const [made] = readdirSync(join(cwd, 'campaigns'));
  expect(settingsIn(join(cwd, 'campaigns', made))).toMatchObject({
    providers: { main: { kind: 'relay' } },
    budget: { usd: 7 },
    literature: { enabled: false },
  });
});

function keyless() {
  const cwd = scratch();
  writeFileSync(join(cwd, 'problem.md'), 'Every even number above two is a sum of two primes.\n');
  writeFileSync(join(cwd, 'graded.jsonl'), '{"id":"a","problem":"One is odd.","proof":"Clear.","correct":true}\n');
  writeFileSync(join(cwd, 'belay.toml'), '[budget]\nusd = 7\n[literature]\nenabled = false\n');
  return cwd;
}

test.each([
  ['prospect', 'problem.md'],
  ['eval', 'graded.jsonl'],
  ['compare', 'problem.md', '--architectures', 'vanilla', '--agents', '2'],
])('%s offers the relay when there is no key, and does not ask again', async (...words) => {
  const [cwd, args] = [keyless(), [...words, '--dir', 'made']];
  const terminal = open(BELAY, args, { cwd });
  await asks(terminal, 'Use the relay');
  await terminal.press('Enter');
  expect((await terminal.exited).exitCode).toBe(3);
  expect(readdirSync(join(cwd, 'made'), { recursive: true }).join()).toContain('.prompt.md');
  expect((await open(BELAY, args, { cwd }).exited).exitCode).toBe(3);
});

test('start offers the relay when there is no key, and keeps the settings that it replaces', async () => {
  const cwd = keyless();
  await belay(['new', 'problem.md', '--dir', 'made'], { cwd });
  onTestFinished(() => belay(['stop', 'made'], { cwd }));
  const before = readFileSync(join(cwd, 'made/belay.toml'), 'utf8');
  const answered = async (...keys) => {
    const terminal = open(BELAY, ['start', 'made'], { cwd });
    await asks(terminal, 'Use the relay');
    await terminal.press(...keys);
    return (await terminal.exited).exitCode;
  };
  expect(await answered('j', 'Enter')).toBe(2);
  expect(await answered('Enter')).toBe(0);
  expect(readFileSync(join(cwd, 'made/belay.before-relay.toml'), 'utf8')).toBe(before);
  expect(settingsIn(join(cwd, 'made'))).toMatchObject({ providers: { main: { kind: 'relay' } }, budget: { usd: 7 } });
});

test('the screen offers the relay when it cannot start for want of a key', async () => {
  const cwd = keyless();
  await belay(['new', 'problem.md', '--dir', 'made'], { cwd });
  const terminal = await attached('made', { cwd });
  await terminal.press('Enter', 'y');
  await terminal.sees(':relay');
  await terminal.press(':', 'relay', 'Enter', 'y');
  await terminal.sees('It now uses the relay');
  expect(settingsIn(join(cwd, 'made')).providers.main.kind).toBe('relay');
});

test('the screen exports one statement as a fragment', async () => {
  const campaign = scriptedCampaign();
  await campaign.climb();
  const cwd = scratch();
  const terminal = await attached(campaign.dir, { cwd });
  await terminal.press(':', 'export', 'Enter');
  await asks(terminal, 'Export what?');
  await terminal.press('k', 'Enter');
  await asks(terminal, 'Which statement?');
  await terminal.press('k', 'Enter');
  await asks(terminal, 'Write it to');
  await terminal.press('Enter');
  await asks(terminal, 'Wrote');
  const fragment = readFileSync(join(cwd, readdirSync(cwd)[0]), 'utf8');
  expect(fragment.match(/\\begin\{(theorem|document)\}/g)).toEqual(['\\begin{theorem}']);
});

test('the screen verifies, reviews, exports and switches, and says on leaving what goes on', async () => {
  const space = await workspace();
  space.write('paper.tex', '\\begin{lemma}\\label{l:a}One is odd.\\end{lemma}\n\\begin{proof}Clear.\\end{proof}\n');
  await space.belay('new', 'statement.md', '--dir', 'campaign');
  await space.belay('start', 'campaign');
  const terminal = open(BELAY, [], { cwd: space.cwd });
  const answer = async (question, ...keys) => {
    await asks(terminal, question);
    await terminal.press(...keys, 'Enter');
  };
  await answer('q detach', ':', 'verify');
  await answer('holds the statement', 'statement.md');
  await answer('holds your proof', 'proof.md');
  await terminal.sees(/stopped[\s\S]*I01/);
  await answer('q detach', ':', 'review');
  await answer('main file', 'paper.tex');
  await terminal.sees(/l:a[\s\S]*The plan: 1 request/);
  expect(space.asked('verifier')).toEqual([]);
  await answer('q detach', ':', 'switch');
  await terminal.sees(/stopped, verify,[\s\S]*stopped, review,/);
  await answer('Watch the demo', 'j', 'j');
  await terminal.sees('G1 Is this the Contract');
  await answer('q detach', ':', 'export');
  await answer('Export what?');
  await answer('campaign.html');
  await asks(terminal, 'Wrote');
  expect(readFileSync(join(space.cwd, 'campaign.html'), 'utf8')).toContain('the claim holds');
  await terminal.press('q');
  await terminal.sees('campaign goes on in the background');
  // Node warns, across the screen, if each of these dozen screens leaves a listener behind.
  expect(terminal.output).not.toContain('Warning');
});

test('after a demo it offers the choice again', async () => {
  const cwd = scratch();
  cpSync(scriptedCampaign({ replay: { name: 'demo', answers: {} } }).dir, join(cwd, 'demo'), { recursive: true });
  await open(BELAY, [], { cwd }).sees(/REPLAY[\s\S]*Start a new campaign/);
});

test('with no terminal it prints the status', async () => {
  const { stdout } = await belay(['attach', (await atGate()).dir]);
  expect(stdout).toContain('G1: Is this the Contract');
  expect(stdout).not.toContain('\x1b');
});

test('a terminal that cannot draw is given the status as text', async () => {
  const { dir } = await atGate();
  const terminal = open('env', ['TERM=dumb', BELAY, 'attach', dir]);
  await terminal.sees('Is this the Contract');
  expect((await terminal.exited).exitCode).toBe(0);
});

test.skipIf(lacks('tmux'))('in tmux, emoji in a title leave the header whole and in its place', async () => {
  const campaign = await atGate({ name: 'Sums 👍🏽👍🏽👍🏽 👨‍👩‍👧 ❤️ 1️⃣ किसी की भाषा' });
  const socket = join(scratch(), 'tmux');
  const tmux = (...args) =>
    execa('tmux', ['-u', '-S', socket, '-f', '/dev/null', ...args], { env: { LC_ALL: 'C.UTF-8' } });
  onTestFinished(() => tmux('kill-server'));
  await tmux('new', '-d', '-x', '120', '-y', '30', BELAY, 'attach', campaign.dir);
  const rows = await vi.waitFor(async () => {
    const { stdout } = await tmux('capture-pane', '-p');
    expect(stdout).toContain('q detach');
    return stdout.split('\n');
  }, 45_000);
  expect(rows[0]).toMatch(/^ Sums .*1 needs you +\d\d:\d\d$/);
});

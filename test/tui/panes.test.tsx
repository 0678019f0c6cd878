import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runKey } from '../../src/campaign/lean/runs.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { Spool } from '../../src/orchestrator/spool.ts';
import { relayPath } from '../../src/store/layout.ts';
import { takeLock } from '../../src/store/lock.ts';
import { openStore } from '../../src/store/store.ts';
import { whileIdle } from '../../src/store/while-idle.ts';
import { openWriter } from '../../src/store/writer.ts';
import { teamRun } from '../campaign/teams/run.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import {
  clean,
  defects,
  ladderOf,
  lemma,
  objection,
  proof,
  reply,
  ruling,
  SOUND,
  verdict,
} from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';
import { busyCampaign } from './busy-campaign.ts';
import { openScreen } from './open-screen.tsx';

async function atContractGate(options) {
  const campaign = scriptedCampaign(options);
  await campaign.run();
  return campaign;
}

/** I01 is frozen after one revision, I02 cites it, and the conjecture resists. */
async function climbed() {
  const script = {
    planner: ladderOf(2),
    prover: (text, { nth }) => {
      if (nth === 1) return proof('First a remark.\n\nSince $\\frac{1}{n} \\ge 1$, it holds.\n\nLast a remark.');
      return text.includes('equiv 2') && nth === 2 ? proof('By I01.', { uses: 'I01' }) : reply(verdict('no-progress'));
    },
    verifier: (text, { seat }) =>
      seat === 3 && text.includes('\\ge 1')
        ? defects(objection('B', '$\\frac{1}{n} \\ge 1$', 'It is at most one.'))
        : clean,
    triage: (text) => ruling(text, text.includes('> 0') ? 'overruled' : 'upheld', { local: 'yes' }),
    reviser: reply(
      lemma('1', 'First a remark.\n\nSince $\\frac{1}{n} > 0$, it holds.\n\nLast a remark.'),
      verdict('complete'),
    ),
  };
  const campaign = scriptedCampaign({ script });
  await campaign.climb();
  return campaign;
}

function busy(steps, agents) {
  const campaign = busyCampaign(`${scratch()}/busy`, steps, agents);
  const store = openStore(campaign.dir);
  onTestFinished(() => store.close());
  return { ...campaign, store };
}

describe('the overview', () => {
  test('says whether it is alive, what needs the person, and what it cost', async () => {
    const { text } = openScreen(await climbed());
    expect(text()).toMatch(/Test +○ stopped +GREEN \$0\.\d\d of \$50 +1 needs you/);
    expect(text()).toMatch(/■ I01 +Case 1 +frozen 5\/5/);
    expect(text()).toMatch(/○ root +Test +open/);
    expect(text()).toMatch(/Next +Answer G3/);
    expect(text()).toContain('2 frozen');
  });

  test('streams the selected agent', async () => {
    const campaign = busy(100, 2);
    const { sees, press } = openScreen(campaign);
    const spool = new Spool(campaign.dir);
    spool.append('A11', 'Hmm, parity.', 'thinking');
    await sees(/A11 +prover +I31 +thinking/);
    spool.append('A12', '<step id="1" kind="lemma"><statement>So $x \\le y$ holds.</sta');
    await press('Tab', 'Tab', 'Tab', 'j');
    await sees(/A12 · Prove I31[\s\S]*lemma · 1[\s\S]*So x ≤ y holds\. /);
    campaign.lock.release();
  });

  test('follows a Lean build', async () => {
    const campaign = await climbed();
    const { state, dir } = campaign;
    const lock = takeLock(dir, 'orchestrator');
    const writer = openWriter(dir);
    writer.append(
      { type: 'formalization_requested', claimId: 'I01' },
      { type: 'lean_statement_drafted', claimId: 'I01', text: 'def Goal : Prop := True' },
    );
    const key = runKey('lean-statement', state.formalizations.get('I01'));
    writer.append({ type: 'task_opened', key, claimId: 'I01', tool: 'lean-statement', input: '' });
    writer.close();
    const { sees } = openScreen(campaign);
    new Spool(dir).append(key, '[1/2] Checking\n[2/2] Building Statement\n');
    await sees(/Lean ─[\s\S]*I01 building the statement +\d+s.*\n│ +\[2\/2\] Building Statement/);
    lock.release();
  });

  test('tells a dead orchestrator from a quiet one, and rings', async () => {
    const campaign = busy(100, 1);
    const { sees, ring, text } = openScreen(campaign);
    expect(text()).toContain('● running');
    campaign.lock.release('crashed');
    await sees(/DEAD[\s\S]*The orchestrator died[\s\S]*interrupted/);
    expect(ring).toHaveBeenCalledOnce();
  });

  test('reads no whole table, however long the campaign', () => {
    const campaign = busy(5000, 8);
    for (const name of ['claims', 'calls', 'jobs', 'tasks', 'proofs', 'news']) {
      campaign.store.state[name].all = () => expect.unreachable(`all of ${name}`);
    }
    expect(openScreen(campaign).text()).toMatch(/I101[\s\S]*of the \d+/);
    campaign.lock.release();
  });

  test('marks what changed since the last key, also after detaching', async () => {
    const campaign = await atContractGate();
    const first = openScreen(campaign);
    await first.press('j');
    first.watch.remember();
    await campaign.answer('contract', 'reading-1');
    const { text } = openScreen(campaign);
    expect(text()).toMatch(/\d+ new since \d\d:\d\d/);
    expect(text()).toContain('+ G1 answered');
    expect(text()).not.toContain('+ G1 needs you');
  });

  test("shows a team's verdict as R's claim", async () => {
    const { text } = openScreen(await teamRun('check'), { width: 160 });
    expect(text()).toContain("R claims a proof. This is R's claim, not a result.");
    expect(text()).toContain('0 frozen');
  });

  test('a replay says so on every page, and its costs are estimates', async () => {
    const campaign = scriptedCampaign({ replay: { name: 'demo', answers: {} } });
    const { text, press } = openScreen(campaign);
    expect(text()).toMatch(/REPLAY.*~\$0\.00/);
    await press('$');
    expect(text()).toMatch(/REPLAY[\s\S]*every cost is an estimate/);
  });
});

describe('a gate', () => {
  test('is answered by no single key, nor by keys that come together', async () => {
    const campaign = await atContractGate();
    const { press, sees, text } = openScreen(campaign);
    await press('g');
    expect(text()).toMatch(/As posed[\s\S]*1 Approve: As written +recommended +up to \$/);
    await press('y', '1', 'Enter', 'Enter', 'Enter', 'n', '\ry');
    expect(text()).toContain('Confirm');
    expect(campaign.state.receipts.all()).toEqual([]);
    await press('y');
    await sees('G1 is answered');
    expect(campaign.state.gates.get('G1').answer).toMatchObject({ choice: 'reading-1', by: 'person' });
    expect(campaign.state.gates.get('G1').answer.edited).toBeUndefined();
  });

  test('takes an edit and a note, and keeps an edit that was refused', async () => {
    const campaign = await atContractGate();
    const { press, sees } = openScreen(campaign);
    await press('g', 'e', 'x', 'Enter', 'Ctrl-S', 'y');
    await sees('text before its first heading');
    await press('e', 'Delete', 'Delete', 'Down', 'Ctrl-E', ' Truly.', 'Ctrl-S', 'a', 'Mind zero', 'Enter', 'y');
    await sees('G1 is answered');
    expect(campaign.state.claims.get('root')).toMatchObject({
      statement: expect.stringMatching(/holds\. Truly\.$/),
      barriers: expect.stringContaining('Mind zero'),
    });
  });

  test('that opens rings, and steals no keystroke', async () => {
    const campaign = scriptedCampaign();
    const { press, sees, ring } = openScreen(campaign);
    await press('i', 'Ctrl-U', 'Enter', 'Try ');
    await campaign.run();
    await sees('G1 Is this the Contract');
    expect(ring).toHaveBeenCalled();
    await press('parity', 'Ctrl-S', 'y');
    await sees('The hint is kept.');
    expect(campaign.state.hints.all()).toEqual([{ id: 'H1', text: 'Try parity' }]);
  });

  test("shows someone else's answer, and refuses a second", async () => {
    const campaign = await atContractGate();
    const { press, sees } = openScreen(campaign);
    await press('g', 'Enter');
    await sendCommand(campaign.dir, { type: 'answer', gateId: 'G1', choice: 'redraft', note: 'Too weak' });
    await sees(/Answered: None of these[\s\S]*Too weak/);
    await press('y');
    await sees('already answered');
  });

  test('cannot be answered from a read-only screen', async () => {
    const campaign = await atContractGate();
    const { press, text } = openScreen(campaign, { readonly: true });
    for (const keys of [['g', 'Enter'], ['e'], ['!'], ['i']]) {
      await press(...keys);
      expect(text()).toContain('This screen is read-only');
    }
    await press(':');
    expect(text()).not.toContain('Start the orchestrator');
  });

  test('in a replay shows the recorded edit before it is confirmed', async () => {
    const answers = { k: { choice: 'approve', note: '', edited: 'Two more rungs.' } };
    const campaign = scriptedCampaign({ replay: { name: 'demo', answers } });
    const choices = [{ id: 'approve', label: 'Yes', draft: 'One rung.' }];
    const gate = { key: 'k', kind: 'ladder', question: 'Climb?', evidence: [], choices };
    whileIdle(campaign.dir, (writer) => writer.append({ type: 'gate_opened', gate }));
    const { press, sees } = openScreen(campaign);
    await press('g', 'Enter');
    await sees(/the draft was edited here[\s\S]*Text: as recorded/);
    await press('e');
    await sees('Two more rungs.');
  });

  test('for a Lean statement has its three texts side by side when there is room', async () => {
    const campaign = scriptedCampaign();
    const evidence = ['Contract', 'Lean', 'Back-translation', 'Differences'].map((heading) => ({
      heading,
      text: `$x$ in ${heading}`,
    }));
    const gate = {
      key: 'k',
      kind: 'lean-statement',
      question: 'Same?',
      evidence,
      choices: [{ id: 'approve', label: 'Yes' }],
    };
    whileIdle(campaign.dir, (writer) => writer.append({ type: 'gate_opened', gate }));
    const { press, screen, sees } = openScreen(campaign, { width: 120 });
    await press('g');
    await sees(/x in Contract +│ \$x\$ in Lean +│ x in Back-translation/);
    screen.resize({ width: 80, height: 30 });
    await sees(/x in Contract\n\n Lean\n/);
  });
});

describe('the chain', () => {
  test('leads to a finding at its place, its ruling, the exact prompt, the diff, and back', async () => {
    const { press, text, copy } = openScreen(await climbed(), { height: 50 });
    await press('Tab', 'Tab', 'Tab', '<', 'Enter');
    expect(text()).toMatch(/refereed: 5 clean passes[\s\S]*Used by[^\n]*\n.*I02/);
    await press('j', 'Enter');
    expect(text()).toMatch(
      /Pass 3 objected[\s\S]*Since 1\/n ≥ 1, it holds\..*\n.*class B · upheld: It is at most one\.[\s\S]*Last a remark/,
    );
    await press('m');
    expect(text()).toContain('Since $\\frac{1}{n} \\ge 1$');
    await press('m', 'jjjjj', 'Enter');
    expect(text()).toMatch(/Triage 1: upheld, local/);
    await press('Enter', 'Enter', 'y');
    expect(text()).toContain('ROLE: verifier');
    expect(copy.mock.calls[0][0]).toMatch(/^ROLE: verifier[\s\S]*\\frac\{1\}\{n\} \\ge 1/);
    await press('hhhh', 'k', 'Enter', 'G', 'k', 'Enter');
    expect(text()).toMatch(/- Since 1\/n ≥ 1, it holds\..*\n.*\+ Since 1\/n > 0, it holds\./);
    await press('o');
    expect(text()).toMatch(/▌■ I01/);
  });

  test('can be searched, in a pane and as a whole', async () => {
    const { press, text } = openScreen(await climbed());
    await press('f', 'at most one', 'Enter');
    expect(text()).toMatch(/A\d+ verifier .*It is at most one/);
    await press('o', '?', '/', 'externally (', 'Enter');
    expect(text()).toContain('No "externally (" in this pane.');
    await press('/', 'externally aud', 'Enter');
    expect(text()).toMatch(/externally audited[\s\S]*Match 1 of 1/);
  });

  test('leads from one page of results to the next, as far as the last', async () => {
    const { press, text } = openScreen(busy(1500, 0));
    await press('f', 'A lemma holds', 'Enter', '>');
    expect(text()).toMatch(/A100 prover.*\n.*More results/);
    await press('Enter');
    expect(text()).toMatch(/━╮\n.*A101 prover/);
    await press('>');
    expect(text()).toMatch(/A150 prover.*\n.*─╯/);
  });

  test('shows each match of a search on a phone', async () => {
    const { press, text } = openScreen(await climbed(), { width: 50, height: 20 });
    await press('f', 'Last a remark', 'Enter');
    const hits = text().match(/›.*/g);
    expect(hits.length).toBeGreaterThan(1);
    for (const hit of hits) expect(hit).toContain('Last a remark');
  });

  test("shows a statement's Lean files, with code wrapped under its own indentation", async () => {
    const campaign = await climbed();
    whileIdle(campaign.dir, (writer) =>
      writer.append(
        { type: 'formalization_requested', claimId: 'I01' },
        { type: 'lean_statement_drafted', claimId: 'I01', text: `def Goal : Prop :=\n  ${'True ∧ '.repeat(8)}True` },
      ),
    );
    const { press, sees } = openScreen(campaign, { width: 50, height: 60 });
    await press('Tab', '<', 'Enter');
    await sees(/Statement.lean, not approved\n def Goal : Prop :=\n {3}True.*\n {3}(∧ )?True/);
  });

  test('shows an explanation that was asked for', async () => {
    const campaign = await climbed();
    const { press, sees } = openScreen(campaign);
    await press('Tab', 'Tab', 'Tab', '<', 'Enter', 'x', 'Enter', 'Why?', 'Enter', 'y');
    await sees('The answer has not come yet');
    await campaign.run();
    await sees(/no referee has checked[\s\S]*EXPLANATION: because it does/);
  });

  test('has lanes whose steps appear as they arrive, and the support of a result', async () => {
    const { press, sees, text } = openScreen(await climbed(), { width: 120 });
    await press('L');
    await sees(/Lanes at .* moment (\d+) of \1/);
    expect(text()).toMatch(/Lanes at \d\d:\d\d:\d\d,/);
    await press('[[[[[[[[[[[');
    expect(text()).toMatch(/moment 1 of[\s\S]*Campaign created/);
    while (!text().includes('A1 drafter')) await press('l');
    expect(text()).not.toContain('A2 ');
    await press('l');
    expect(text()).toMatch(/A1 drafter root +▼▲ +4 steps/);
    await press('>');
    expect(text()).toContain('A1-1');
    await press('<', 'Tab', 'Enter');
    await sees(/The steps of R[\s\S]*R-\d+ +verdict I02 is frozen/);
    await press('o', 'Tab', 'Tab', 'Tab', '<', 'j', 'S');
    await sees(/It rests on \(\d+\), weakest first[\s\S]*confirmed/);
  });
});

describe('commands', () => {
  test('are not offered on a read-only screen', async () => {
    const { press, text } = openScreen(scriptedCampaign(), { readonly: true });
    await press(':');
    expect(text()).toContain('See the lanes');
    expect(text()).not.toMatch(/Give planners|emergency checkpoint/);
  });

  test('that would change it are not offered for an imported record', async () => {
    const { press, text } = openScreen(scriptedCampaign({ mode: 'imported' }));
    await press(':');
    expect(text()).toContain('See the lanes');
    expect(text()).not.toContain('Give planners');
  });

  test('the menu sets the cap, and says why a value will not do', async () => {
    const campaign = scriptedCampaign();
    const { press, sees } = openScreen(campaign);
    await press(':cap\r', 'lots', 'Enter', 'y');
    await sees(/"lots"|dollars/);
    await press(':cap\r', 'Ctrl-U', '80', 'Enter', 'y');
    await sees('$0.00 of $80');
  });

  test('audit asks for a statement when none that is certified is selected', async () => {
    const { press, sees, copy } = openScreen(await climbed());
    await press(':audit\r');
    await sees(/Which statement\?[\s\S]*I01 +Case 1[\s\S]*I02 +Case 2/);
    await press('Down', 'Enter');
    await sees('the audit prompt of I02');
    expect(copy.mock.calls[0][0]).toContain('By I01.');
  });

  test('! writes an emergency checkpoint', async () => {
    const { press, sees } = openScreen(await atContractGate());
    await press('!');
    await sees('Checkpoint saved');
  });

  test('a relay reply is taken whole, also from a terminal that does not mark pastes', async () => {
    const campaign = await atContractGate({ settings: '[providers.main]\nkind = "relay"\n' });
    const { press, sees } = openScreen(campaign);
    const answer = SOUND.drafter('## STATEMENT\nIt holds.');
    await press(
      'j',
      answer.slice(0, 100).replaceAll('\n', '\r'),
      answer.slice(100).replaceAll('\n', '\r'),
      'Ctrl-S',
      'y',
    );
    await sees('The reply to A1 is saved');
    expect(readFileSync(relayPath(campaign.dir, 'A1', 'reply'), 'utf8')).toBe(answer);
  });
});

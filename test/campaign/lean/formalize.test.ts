import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { objectionTo } from '../../../src/campaign/admission.ts';
import { runKey } from '../../../src/campaign/lean/runs.ts';
import { leanPaneLines } from '../../../src/campaign/lean/view.ts';
import { sendCommand } from '../../../src/orchestrator/client.ts';
import { runTool } from '../../../src/orchestrator/tools.ts';
import { sha256 } from '../../../src/text/hash.ts';
import { scriptedCampaign } from '../../support/campaign.ts';
import { reply, ruling, step } from '../../support/replies.ts';
import { scratch } from '../../support/scratch.ts';
import { lacksLean } from '../../tools/lean/support.ts';
import { frozen, GOAL, inTurn, LEAN_SCRIPT, MAIN, pieces, stated } from './support.ts';

vi.setConfig({ testTimeout: 180_000 });

const MARK = /^Lean-checked \(4\./;
const OWN_PROOF = 'import Statement\ntheorem main : Goal := fun n => Nat.le_mul_self n\n';

async function withoutLean(work) {
  vi.stubEnv('PATH', '/nonexistent');
  try {
    await work();
  } finally {
    vi.unstubAllEnvs();
  }
}

async function checked(options) {
  const campaign = await frozen(options);
  await campaign.formalize();
  await campaign.approve();
  return campaign;
}

it('says how to get Lean, buys nothing and leaves nothing waiting where it is missing', async () => {
  const campaign = await frozen();
  const calls = campaign.requests.length;
  await withoutLean(async () => expect(await campaign.formalize()).toBe('finished'));
  expect(campaign.requests).toHaveLength(calls);
  expect(campaign.pane()).toMatch(/check was not run.*elan/);
  expect(campaign.state.news.all().some(({ text, alert }) => alert && text.includes('elan'))).toBe(true);
  expect(campaign.mark()).toBeUndefined();
});

describe.skipIf(lacksLean)('the statement', () => {
  it('loses its approval and its badge when a question is certified with another answer', async () => {
    let answer = 'Yes.';
    const prover = () =>
      reply(step({ id: 1, kind: 'verdict', outcome: 'complete' }, { statement: answer, argument: answer }));
    const campaign = await checked({ mode: 'prove', proof: undefined, posed: 'Is it true?', script: { prover } });
    expect(campaign.mark()).toMatch(MARK);
    answer = 'No, it is not so at all.';
    await campaign.send({ type: 'challenge', claimId: campaign.id, reason: 'A slip.' });
    await campaign.answer('retraction', 'retract');
    campaign.script.triage = (text) => ruling(text, 'overruled');
    await campaign.send({ type: 'hint', claimId: campaign.id, text: 'Try again.' });
    if (campaign.gate('finding')) await campaign.answer('finding', 'dismiss', 'It was about the other answer.');
    expect(campaign.state.claims.get(campaign.id)).toMatchObject({
      status: 'frozen',
      statement: expect.stringContaining(answer),
    });
    expect(campaign.mark()).toBeUndefined();
    await campaign.formalize();
    expect([campaign.openGates(), campaign.asked('comparer').length]).toEqual([['lean-statement'], 2]);
  });

  it('is written blind, mended, read back blind, and proved only after approval', async () => {
    const campaign = await frozen({
      script: { formalizer: inTurn(stated('def Goal : Prop := ∀ n : ℕ, n = m'), stated(GOAL)) },
    });
    expect(await campaign.formalize()).toBe('waiting');
    expect(campaign.asked('formalizer')[1].text).toMatch(/Statement.lean:1:\d+: error/);
    for (const { text } of campaign.asked('formalizer')) expect(text).not.toContain('SECRET');
    expect(campaign.asked('formalizer')[0].text).toMatch(/Lean 4\.\d+.*core only/);
    expect(campaign.asked('translator')[0].text).not.toMatch(/STEER|SECRET|the claim holds/);
    expect(campaign.asked('tactician')).toEqual([]);
    const gate = campaign.gate('lean-statement');
    expect(gate.evidence.map(({ heading }) => heading)).toEqual([
      'Contract',
      'Lean',
      'Back-translation',
      'Differences',
      'The goal as Lean elaborated it',
      'The whole Contract',
    ]);
    const pin = { type: 'lean_statement_pinned', claimId: campaign.id, hash: sha256(`${GOAL}\n`), gateKey: gate.key };
    expect(objectionTo(campaign.state, pin)?.message).toMatch(/did not approve/);

    await withoutLean(() => campaign.approve());
    expect(campaign.asked('tactician')).toEqual([]);
    expect(objectionTo(campaign.state, { ...pin, hash: sha256('other') })?.message).toMatch(/another text/);
    expect(await campaign.run()).toBe('finished');
    expect(campaign.mark()).toMatch(MARK);
    expect(campaign.asked('tactician')[0].text).toContain('SECRET');
    expect(campaign.read('Proof.lean')).toContain(MAIN);
    await expect(campaign.formalize()).rejects.toThrow(/already Lean-checked/);
  });

  it('pins an edit only when it compiles, and can be declined, asked for again and redrafted', async () => {
    const campaign = await frozen();
    await campaign.formalize();
    await campaign.answer('lean-statement', 'decline');
    expect(campaign.pane()).toMatch(/declined/);
    await campaign.formalize();
    await campaign.answer('lean-statement', 'redraft', 'Use fewer words.');
    expect(campaign.asked('formalizer')[1].text).toContain('Use fewer words.');
    await campaign.approve('def Goal : Prop := nonsense\n');
    expect(campaign.gate('lean-statement').question).toMatch(/not pinned.*nonsense/);
    await campaign.approve();
    expect(campaign.asked('tactician')).toEqual([]);
    const edit = 'def Goal : Prop := ∀ k : Nat, k ≤ k * k\n';
    await campaign.approve(edit);
    expect(campaign.read('Statement.lean')).toBe(edit);
    expect(campaign.mark()).toMatch(MARK);
  });

  it('takes an axiom only with a card, and shows it in the gate and the mark', async () => {
    const withAxiom = (name) => stated(`axiom ${name} : ∀ n : Nat, n ≤ n * n\n${GOAL}`);
    const campaign = await frozen({
      script: {
        formalizer: inTurn(withAxiom('S07_square'), stated(`notation "x" => 1\n${GOAL}`), withAxiom('S01_square')),
        tactician: pieces({ main: 'theorem main : Goal := S01_square' }),
      },
    });
    await campaign.send({
      type: 'add-source',
      asCard: true,
      document: { name: 'card.md', text: 'Squares are large.' },
    });
    await campaign.formalize();
    expect(campaign.asked('formalizer')[1].text).toMatch(/stands behind the axiom `S07_square`/);
    expect(campaign.asked('formalizer')[2].text).toMatch(/holds `notation`/);
    expect(campaign.gate('lean-statement').evidence.at(-2).text).toMatch(/axiom S01_square.*Squares are large/s);
    await campaign.approve();
    expect(campaign.mark()).toMatch(/^Lean-checked only assuming S01_square/);
  });

  it('gives up after its tries, and says that nothing is refuted', async () => {
    const campaign = await frozen({
      settings: '[lean]\ntries = 2',
      script: { formalizer: stated('def Goal := oops') },
    });
    expect(await campaign.formalize()).toBe('finished');
    expect(campaign.asked('formalizer')).toHaveLength(2);
    expect(campaign.pane()).toMatch(/not a refutation/);
  });

  it('waits beside the next rungs by default, and stops when its claim is retracted', async () => {
    const campaign = scriptedCampaign({ settings: '[lean]\nformalize = true', script: LEAN_SCRIPT });
    await campaign.climb();
    const waiting = () =>
      campaign.state.gates.open().flatMap((gate) => (gate.kind === 'lean-statement' ? gate.claimId : []));
    expect(waiting()).toEqual(expect.arrayContaining(['I01', 'I02']));
    await campaign.send({ type: 'challenge', claimId: 'I01', reason: 'It is wrong.' });
    await campaign.answer('retraction', 'retract');
    expect(waiting()).not.toContain('I01');
    expect(leanPaneLines(campaign.state)).toContainEqual({ claimId: 'I01', text: 'stopped, since it is retracted' });
  });
});

describe.skipIf(lacksLean)('the proof', () => {
  it('follows a blueprint, feeds goals back, and keeps finished lemmas through a failure and a bad rewrite', async () => {
    const one = 'theorem one (n : Nat) : n ≤ n * n := ';
    const two = 'theorem two (n : Nat) : n + 0 = n := ';
    const campaign = await checked({
      settings: '[lean]\ntries = 2',
      script: {
        tactician: inTurn(
          pieces({
            one: `${one}by sorry`,
            two: `${two}by sorry`,
            main: 'theorem main : Goal := fun n => two n ▸ one (n + 0)',
          }),
          pieces({ one: `${one}Nat.le_mul_self n` }),
          pieces({ one: `${one}oops`, two: `${two}by skip` }),
          pieces({ two: `${two}by skip` }),
          pieces({ helper: 'theorem helper (n : Nat) : n + 0 = n := rfl', two: `${two}helper n` }),
        ),
      },
    });
    const asked = campaign.asked('tactician').map(({ text }) => text);
    expect(asked).toHaveLength(4);
    expect(asked[1]).toContain('Prove step one');
    expect(asked[3]).toMatch(/⊢ n \+ 0 = n.*beginning with step two/s);
    expect(campaign.read('Proof.lean')).toContain('Nat.le_mul_self n');
    expect(campaign.pane()).toMatch(/not a refutation.*\| theorem two/s);
    expect(campaign.state.news.all().find(({ text }) => text.includes('not a refutation')).alert).toBe('result');
    expect([campaign.statusOf(campaign.id), campaign.mark()]).toEqual(['frozen', undefined]);
    const taskKey = runKey('lean-audit', campaign.state.formalizations.get(campaign.id));
    const mark = { type: 'lean_checked', claimId: campaign.id, taskKey };
    expect(objectionTo(campaign.state, mark)?.message).toMatch(/did not accept/);

    await campaign.formalize();
    expect(campaign.asked('tactician')).toHaveLength(5);
    expect(campaign.mark()).toMatch(MARK);
  });

  it('gives no mark to a proof that compiles by an axiom of its own', async () => {
    const cheat = pieces({ cheat: 'axiom cheat : Goal', main: 'theorem main : Goal := cheat' });
    const campaign = await checked({ settings: '[lean]\ntries = 2', script: { tactician: cheat } });
    expect(campaign.asked('tactician')[1].text).toMatch(/WHAT LEAN SAID\n.*cheat/);
    expect(campaign.mark()).toBeUndefined();
  });
});

describe.skipIf(lacksLean)('the folder', () => {
  it('ties the mark to the files, and never loses what the person saved', async () => {
    const campaign = await checked();
    const broken = 'import Statement\ntheorem main : Goal := by sorry\n';
    campaign.save('Proof.lean', broken);
    await campaign.run();
    expect(campaign.mark()).toBeUndefined();
    expect(campaign.pane()).toMatch(/1 open sorry: line 2/);
    expect([campaign.read('Proof.lean'), campaign.asked('tactician').length]).toEqual([broken, 1]);

    await campaign.formalize();
    expect(campaign.mark()).toMatch(MARK);
    expect(campaign.read(`Proof.yours-${sha256(broken).slice(0, 8)}.lean`)).toBe(broken);

    campaign.save('Proof.lean', Buffer.from([0xff, 0]));
    await campaign.run();
    expect(campaign.mark()).toBeUndefined();
    campaign.save('Proof.lean', OWN_PROOF);
    await campaign.run();
    expect(campaign.mark()).toMatch(MARK);

    campaign.save('Statement.lean', 'def Goal : Prop := ∀ m : Nat, m ≤ m * m\n');
    expect(await campaign.run()).toBe('waiting');
    expect(campaign.mark()).toBeUndefined();
    await campaign.approve();
    expect(campaign.mark()).toMatch(MARK);
    rmSync(campaign.path(''), { recursive: true });
    await campaign.run();
    expect(campaign.read('Proof.lean')).toBe(OWN_PROOF);
  });

  it('takes up files that the person began, and cancels a stale build', async () => {
    const campaign = await frozen();
    mkdirSync(campaign.path(''), { recursive: true });
    campaign.save('Statement.lean', GOAL);
    await campaign.run();
    await campaign.approve();
    expect([...campaign.asked('formalizer'), ...campaign.asked('tactician')]).toEqual([]);

    campaign.save('Proof.lean', `${OWN_PROOF}#eval IO.sleep 100000\n`);
    const running = campaign.run();
    const patience = { timeout: 60_000 };
    const stale = await vi.waitUntil(
      () => campaign.state.tasks.open().find(({ tool }) => tool === 'lean-audit'),
      patience,
    );
    expect(leanPaneLines(campaign.state)[0].taskId).toBe(stale.id);
    campaign.save('Proof.lean', OWN_PROOF);
    await running;
    expect(campaign.state.tasks.get(stale.id).status).toBe('cancelled');
    expect(campaign.mark()).toMatch(MARK);
    expect(readdirSync(`${campaign.dir}/.run/lean`)).toEqual([]);
  });

  it('takes the mark away under another Lean, until that one accepts the proof', async () => {
    const other = { isOn: false, marks: [] };
    const campaign = await checked({
      // Only one Lean is installed, so the other is this one under another number.
      async runTool(task, context) {
        if (other.isOn && task.tool === 'lean-audit') other.marks.push(campaign.mark());
        const result = await runTool(task, context);
        if (other.isOn) result.data.toolchain.version = '4.99.0';
        return result;
      },
    });
    other.isOn = true;
    await campaign.run();
    expect(other.marks).toEqual([undefined]);
    expect(campaign.mark()).toBe('Lean-checked (4.99.0)');
    await expect(sendCommand(campaign.dir, { type: 'formalize', claimId: 'I77' })).rejects.toThrow(/no statement I77/);
  });
});

it.skipIf(lacksLean)("names a project's libraries, and audits again when they are rebuilt", async () => {
  const project = scratch();
  const built = join(project, '.lake/build/lib/lean');
  mkdirSync(built, { recursive: true });
  writeFileSync(join(project, 'lakefile.toml'), 'name = "tiny"\n');
  const build = (source) => {
    writeFileSync(join(project, 'Tiny.lean'), source);
    execFileSync('lean', ['-o', join(built, 'Tiny.olean'), 'Tiny.lean'], { cwd: project });
  };
  build('def square (n : Nat) := n * n\n');
  const campaign = await checked({
    settings: `[lean]\nproject = ${JSON.stringify(project)}`,
    script: { formalizer: stated('import Tiny\ndef Goal : Prop := ∀ n : Nat, n ≤ square n') },
  });
  expect(campaign.asked('formalizer')[0].text).toContain('may be imported: Tiny.');
  expect(campaign.mark()).toMatch(MARK);
  build('def cube (n : Nat) := n * n * n\n');
  await campaign.run();
  expect([campaign.mark(), campaign.asked('tactician').length]).toEqual([undefined, 1]);
  expect(campaign.pane()).toContain('no longer builds');
});

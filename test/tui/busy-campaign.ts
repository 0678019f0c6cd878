import { EMPTY_CORE } from '../../src/campaign/contract/core.ts';
import { createCampaign } from '../../src/orchestrator/create.ts';
import { Spool } from '../../src/orchestrator/spool.ts';
import { takeLock } from '../../src/store/lock.ts';
import { openWriter } from '../../src/store/writer.ts';
import { token } from './bench/tokens.ts';

const STEPS_PER_CALL = 10;
const CALLS_PER_RUNG = 5;
/** Enough to fill the overview, so that a short campaign and a long one draw the same amount. */
const FEWEST_RUNGS = 30;
const SETTINGS = '[providers.main]\nkind = "relay"\n';

function rung(number, statement = `It holds when $n \\equiv ${number}$.`) {
  const id = `I${String(number).padStart(2, '0')}`;
  const claim = {
    id,
    kind: 'rung',
    title: `Residue class ${number}`,
    statement,
    core: EMPTY_CORE,
    pinned: true,
    parentId: 'root',
    attemptLimit: 3,
  };
  return { type: 'claim_added', claim, before: 'root' };
}

function started(number, claimId) {
  const [id, key] = [`A${number}`, `prover/${number}`];
  const prompt = { instructions: 'ROLE: prover', material: 'Prove it.', tail: '' };
  const model = {
    provider: 'main',
    providerKind: 'anthropic',
    model: 'claude-opus-5-6',
    family: 'claude',
    effort: 'high',
  };
  return [
    { type: 'job_opened', job: { key, role: 'prover', label: `Prove ${claimId}`, claimId, given: {} } },
    { type: 'call_started', id, jobKey: key, identity: key, ...model, maxTokens: 1, prompt, shown: [], reservedUsd: 0 },
  ];
}

function finished(number) {
  const steps = Array.from({ length: STEPS_PER_CALL }, (_, index) => ({
    id: `A${number}-${index + 1}`,
    local: String(index + 1),
    kind: 'lemma',
    status: 'proved',
    statement: 'A lemma holds.',
    argument: 'By the step before it.',
    uses: index > 0 ? [String(index)] : [],
    about: [],
    extra: {},
  }));
  const reading = { steps, next: 'done', tools: [], wasted: false };
  return { type: 'call_finished', id: `A${number}`, text: '', stop: 'finished', costUsd: 0, estimated: false, reading };
}

/** A real store with so many steps behind it and so many calls running. This process holds its lock, as an orchestrator would. */
export function busyCampaign(dir, steps, agents = 8) {
  const settings = { text: SETTINGS, path: 'belay.toml', isOwn: false };
  createCampaign({
    dir,
    name: 'Benchmark',
    mode: 'ladder',
    posed: 'It holds.',
    context: '',
    macros: '',
    sourceName: 'x.md',
    settings,
  });
  const lock = takeLock(dir, 'orchestrator');
  const writer = openWriter(dir);
  const rungs = Math.max(FEWEST_RUNGS, steps / STEPS_PER_CALL / CALLS_PER_RUNG);
  const running = [];
  let calls = 0;
  writer.transaction(() => {
    writer.append({ type: 'session_started' });
    for (let number = 1; number <= rungs; number++) {
      const added = rung(number, number === rungs ? 'It holds for FIRST $n$.' : undefined);
      writer.append(added);
      for (let call = 0; call < CALLS_PER_RUNG && calls * STEPS_PER_CALL < steps; call++)
        writer.append(...started(++calls, added.claim.id), finished(calls));
      writer.append({ type: 'claim_closed', id: added.claim.id, status: 'set-aside', reason: 'You skipped it' });
    }
    const top = rung(rungs + 1, 'It holds for SECOND $n$.');
    writer.append(top);
    while (running.length < agents) {
      writer.append(...started(++calls, top.claim.id));
      running.push(`A${calls}`);
    }
  });
  writer.close();
  return { dir, lock, running };
}

/** Each call of the result gives every running agent one more token. */
export function streamInto({ dir, running }) {
  const spool = new Spool(dir);
  let count = 0;
  return () => {
    for (const [agent, id] of running.entries()) spool.append(id, token(agent, count));
    count++;
  };
}

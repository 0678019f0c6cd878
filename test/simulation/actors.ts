import { coreText } from '../../src/campaign/contract/core.ts';
import { campaignOf } from '../../src/campaign/state.ts';
import { promptText } from '../../src/providers/prompt-text.ts';
import {
  counterexample,
  defects,
  ladderOf,
  lemma,
  objection,
  proof,
  reply,
  ruling,
  SOUND,
  step,
  verdict,
} from '../support/replies.ts';

/** Mulberry32. */
export function randomSource(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return { next, below, chance: (probability) => next() < probability, pick: (list) => list[below(list.length)] };
}

function mathematics(random, role, text) {
  const fresh = `Argument ${random.below(1e6)}: it holds.`;
  const cited = random.pick([...text.matchAll(/### ([IL]\d+)/g)])?.[1];
  const sound = proof(fresh, cited && random.chance(0.6) ? { uses: cited } : {});
  const often = (probability, ...replies) => (random.chance(probability) ? random.pick(replies) : undefined);
  const sketch = reply(
    lemma('1', '', { status: 'open' }),
    lemma('2', '', { status: 'open' }),
    verdict('complete', fresh, { uses: '1 2' }),
  );
  // Few wordings, so that equal lemmas and goals meet, and a goal may lack what it serves.
  const stated = (id, status, more) =>
    step({ id, kind: 'lemma', status, ...more }, { statement: `Claim ${random.below(6)} holds.`, argument: fresh });
  const stuck = reply(stated('1', 'proved', cited && { uses: cited }), stated('2', 'blocked'), verdict('partial'));
  const scripts = {
    planner: () => ladderOf(1 + random.below(2)),
    prover: () =>
      often(0.3, stuck) ??
      often(
        0.35,
        '<tool name="python">print(1)</tool>',
        reply(lemma('1', fresh), verdict('partial')),
        reply(verdict('no-progress')),
        `In prose: ${fresh}`,
        proof(`${fresh} [GAP]`),
        proof(`${fresh} [MEMORY: Weil 1948]`),
        sketch,
        counterexample,
      ) ??
      sound,
    reviser: () => often(0.2, reply(verdict('partial')), stuck) ?? proof(fresh),
    refuter: () => often(0.15, counterexample, '<tool name="python">print(1)</tool>', reply(verdict('near-miss'))),
    verifier: () => often(0.08, defects(objection(random.pick([...'ABCDE'])))),
    clerk: () => often(0.3, defects(objection('B'))),
    triage: () =>
      ruling(
        text,
        random.pick(['upheld', 'overruled', 'overruled', 'overruled', 'pedantic', 'unclear', 'needs-source']),
      ),
  };
  return scripts[role]?.() ?? SOUND[role](text);
}

/** What the provider answers, and what it bills: sometimes the whole allowance, and also for a stream that breaks. */
export function simulatedReply(random, { prompt, maxTokens }, isBatched) {
  if (random.chance(0.05)) {
    const fault = random.pick(['rate-limit', 'rate-limit', 'unavailable', 'unavailable', 'credit']);
    return { result: { kind: 'fault', fault, message: 'Simulated', retryAfterMs: random.below(600_000) } };
  }
  const sealed = prompt.exchanges.flatMap(({ native }) => native?.items ?? []);
  if (sealed.length > 0 && random.chance(0.05))
    return { result: { kind: 'fault', fault: 'request', message: 'Simulated' } };
  const text = mathematics(random, /^ROLE: (\S+)/.exec(prompt.instructions)[1], prompt.material);
  const outputTokens = random.chance(0.15) ? maxTokens : random.below(3000);
  const usage = {
    inputTokens: 0,
    cacheWriteTokens: sealed.reduce((sum, { tokens }) => sum + tokens, Buffer.byteLength(promptText(prompt))),
    cacheReadTokens: 0,
    outputTokens,
  };
  const mishaps = [
    'cut-off',
    'cut-off',
    'cut-off',
    'refused',
    ...(isBatched ? [] : ['severed', 'outage', 'outage', 'prompt-cut']),
  ];
  const stop = random.chance(0.1) ? random.pick(mishaps) : 'finished';
  const callsTool = stop === 'finished' && prompt.tools && random.chance(0.1);
  const result = {
    kind: 'reply',
    stop,
    text: callsTool ? '' : stop === 'finished' ? text : text.slice(0, random.pick([0, random.below(text.length)])),
    // Thinking that is sent back is billed again, as input.
    native: { dialect: 'anthropic', items: [{ signature: 'sealed', tokens: outputTokens }] },
    ...(callsTool && { toolCalls: [{ id: 'call', name: random.pick(prompt.tools), input: 'print(1)' }] }),
    ...(stop !== 'severed' && { usage }),
    ...(stop === 'outage' && {
      usage: { ...usage, outputTokens: Math.min(maxTokens, outputTokens + 500) },
      estimated: true,
    }),
  };
  return { usage, result };
}

function answerTo(random, state, gate) {
  const usable = gate.choices.filter(({ id }) => !['provide', 'stop'].includes(id));
  const choice = (random.chance(0.7) && usable.find(({ id }) => id === gate.recommended)) || random.pick(usable);
  const note = { set: String(campaignOf(state).capUsd + 5), reorder: '1' }[choice.id] ?? 'A note';
  return { type: 'answer', gateId: gate.id, choice: choice.id, note };
}

/** The person: mostly answers a gate, and now and then interferes. */
export function simulatedCommand(random, state) {
  if (random.chance(0.85))
    return state.gates.open().length > 0 && answerTo(random, state, random.pick(state.gates.open()));
  const claimId = random.pick(state.claims.all()).id;
  const text = `Text ${random.below(1e6)}`;
  return random.pick([
    { type: 'challenge', claimId, reason: text },
    { type: 'external-verdict', claimId, text },
    { type: 'submit-proof', claimId, text },
    { type: 'counterexample', claimId, text },
    { type: 'hint', claimId, text },
    { type: 'skip', claimId },
    { type: 'add-rung', statement: text },
    { type: 'certify-lemma', lemmaId: 'L1' },
    { type: 'add-source', document: { name: 'a.md', text }, asCard: random.chance(0.5) },
    { type: 'errand', kind: random.pick(['strategist', 'weakener', 'refuter', 'explain']), claimId, text },
  ]);
}

/** A person who keeps changing what the statements mean. */
export function amendingCommand(random, state) {
  const pinned = state.claims.all().filter((claim) => claim.pinned && claim.status !== 'superseded');
  if (pinned.length === 0 || random.chance(0.75)) return simulatedCommand(random, state);
  const { id, statement, core } = random.pick(pinned);
  const text = `Text ${random.below(1e6)}`;
  const changed = random.chance(0.5) ? { statement: text, core } : { statement, core: { ...core, definitions: text } };
  return { type: 'amend', claimId: id, edited: coreText(changed) };
}

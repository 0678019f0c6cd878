import type { Message, RunRecord, Step } from '../../src/record/types.ts';

/** The time so many seconds into a run. */
export const at = (seconds: number) => new Date(Date.UTC(2027, 0, 2, 2) + seconds * 1000).toISOString();

export function step(id: string, seconds: number, fields: Partial<Step> = {}): Step {
  return {
    type: 'step',
    id,
    lane: id.slice(0, id.lastIndexOf('-')),
    t: at(seconds),
    kind: 'lemma',
    status: 'proved',
    statement: `Statement of ${id}: $\\sum_{k=1}^{n} k^{-2} < 2 - \\frac{1}{n}$ for $n > 1$.`,
    argument: 'By induction on $n$.',
    parents: [],
    ...fields,
  };
}

/** A brief `b-LANE` and its return `r-LANE`. */
export function exchange(lane: string, from: number, to: number): Message[] {
  return [
    { type: 'message', id: `b-${lane}`, kind: 'brief', from: 'R', to: lane, at: at(from) },
    { type: 'message', id: `r-${lane}`, kind: 'return', from: lane, to: 'R', at: at(to) },
  ];
}

/** Passes every rule: A1 proves two lemmas, A2 confirms them and objects, A3 overrules that, R concludes. */
export function smallRecord(): RunRecord {
  return {
    messages: [...exchange('A1', 0, 100), ...exchange('A2', 110, 200), ...exchange('A3', 210, 300)],
    steps: [
      step('A1-1', 10, { return: 'r-A1' }),
      step('A1-2', 20, { return: 'r-A1', kind: 'computation', parents: ['A1-1'] }),
      step('A1-3', 30, { return: 'r-A1', kind: 'idea', status: 'open' }),
      step('A2-1', 120, { return: 'r-A2', kind: 'check', parents: ['A1-1', 'A1-2'] }),
      step('A2-2', 130, { return: 'r-A2', kind: 'objection', status: 'open', parents: ['A1-2'] }),
      step('A3-1', 220, { return: 'r-A3', kind: 'check', outcome: 'overruled', parents: ['A2-2'] }),
      step('R-1', 400, { kind: 'verdict', parents: ['A1-2', 'A3-1'] }),
    ],
  };
}

/** Passes every rule: `size` steps (at least 3), all but a check and the verdict in one chain of lemmas, ten a lane. */
export function chainRecord(size: number): RunRecord {
  const record: RunRecord = { messages: [], steps: [] };
  const chain: string[] = [];
  for (let index = 0; index < size - 2; index++) {
    const lane = `A${Math.floor(index / 10) + 1}`;
    if (index % 10 === 0) record.messages.push(...exchange(lane, index, index + 10));
    const id = `${lane}-${(index % 10) + 1}`;
    record.steps.push(step(id, index, { return: `r-${lane}`, parents: chain.slice(-1) }));
    chain.push(id);
  }
  record.messages.push(...exchange('V', size + 10, size + 20));
  record.steps.push(
    step('V-1', size + 15, { return: 'r-V', kind: 'check', parents: chain }),
    step('R-1', size + 30, { kind: 'verdict', parents: chain.slice(-1) }),
  );
  return record;
}

/**
 * Shaped like a campaign, and passing the process rules: each rung has a prover and five short referees (11 or 12
 * steps), some rungs go unchecked or draw an objection, and every fourth is followed by an idle night.
 */
export function campaignRecord(rungs: number): { record: RunRecord; roles: Record<string, string> } {
  const record: RunRecord = { messages: [], steps: [] };
  const roles: Record<string, string> = {};
  const results: string[] = [];
  let now = 0;
  let lanes = 0;
  const call = (role: string, seconds: number, replies: (lane: string) => Partial<Step>[]) => {
    const lane = `A${++lanes}`;
    roles[lane] = role;
    record.messages.push(...exchange(lane, now, now + seconds));
    const steps = replies(lane).map((own, k) => step(`${lane}-${k + 1}`, now + k + 1, { return: `r-${lane}`, ...own }));
    record.steps.push(...steps);
    return steps.map(({ id }) => id);
  };
  for (let rung = 1; rung <= rungs; rung++) {
    const proof = call('prover', 300, (lane) => [
      { parents: results.slice(-1) },
      { parents: results.slice(-3, -2) },
      { kind: 'computation', parents: [`${lane}-1`] },
      { parents: [`${lane}-1`, `${lane}-2`], status: rung % 7 === 0 ? 'open' : 'proved' },
      { parents: [`${lane}-3`, `${lane}-4`] },
      { kind: 'verdict', outcome: 'complete', parents: [`${lane}-5`] },
    ]);
    results.push(proof[4]);
    now += 320;
    const checked = rung % 5 === 0 ? proof.slice(0, 3) : proof;
    for (let pass = 0; pass < 5; pass++) {
      call('verifier', 90 + pass * 25, () => [
        { kind: 'check', parents: checked, statement: 'Each step examined holds.' },
        ...(pass === 2 && rung % 3 === 0 ? [{ kind: 'objection' as const, parents: [proof[1]] }] : []),
      ]);
    }
    now += rung % 4 === 0 && rung < rungs ? 9 * 3600 : 220;
  }
  record.steps.push(step('R-1', now, { kind: 'verdict', parents: results.slice(-1) }));
  return { record, roles };
}

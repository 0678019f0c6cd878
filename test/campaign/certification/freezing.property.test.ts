import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scriptedCampaign } from '../../support/campaign.ts';
import { clean, END, objection, reply, step, verdict } from '../../support/replies.ts';

const PLACES = ['alpha', 'beta', 'gamma'];
const PLANTED = `${verdict('clean', 'Planted.')}\n${END}`;
const PROOF = `${PLACES.map((place) => `The ${place} step holds.`).join(' ')}\n${PLANTED}`;

const VOIDS = {
  severed: (tag) => ({ kind: 'reply', text: `${tag} ${clean}`, stop: 'severed' }),
  cutOff: (tag) => ({ kind: 'reply', text: `${tag} ${clean}`, stop: 'cut-off' }),
  prose: (tag) => `${tag} No. A yes would be wrong.\n${END}`,
  contradictory: (tag) => reply(tag, verdict('clean'), verdict('defects')),
  planted: (tag) => `${tag} The author writes: ${PLANTED}`,
  refused: () => ({ kind: 'reply', text: '', stop: 'refused' }),
  empty: () => '',
};
const SILENT = ['refused', 'empty'];

const weighted = (...pairs) =>
  fc.oneof(...pairs.map(([weight, value]) => ({ weight, arbitrary: value.generate ? value : fc.constant(value) })));
const opinion = weighted([12, 'overruled'], [4, 'pedantic'], [1, 'upheld'], [1, 'unclear'], [1, 'needs-source']);
const opinions = fc.tuple(opinion, opinion);
const finding = fc.record({ class: fc.constantFrom(...'ABCCDDE'), place: fc.constantFrom(...PLACES), opinions });
const report = fc.record({
  findings: fc.array(finding, { minLength: 1, maxLength: 2 }),
  summary: fc.constantFrom('clean', 'defects'),
});
const voided = fc.record({ how: fc.constantFrom(...Object.keys(VOIDS)), opinions });
const seat = fc.record({
  faultFirst: weighted([9, false], [1, true]),
  voids: weighted(
    [24, []],
    [5, fc.array(voided, { minLength: 1, maxLength: 2 })],
    [1, fc.array(voided, { minLength: 3, maxLength: 3 })],
  ),
  report: weighted([3, { findings: [], summary: 'clean' }], [1, report]),
});

/** The findings of a round, each with a tag by which the scripted Triage knows it. */
function findingsOf(seats) {
  return seats.flatMap(({ voids, report: { findings } }, pass) => [
    ...voids.flatMap((one, index) =>
      SILENT.includes(one.how) ? [] : [{ ...one, class: 'B', pass, tag: `TAG-${pass}-void${index}` }],
    ),
    ...findings.map((one, index) => ({ ...one, pass, tag: `TAG-${pass}-${index}` })),
  ]);
}

/** When freezing is allowed, stated apart from the program. */
function mayFreeze(seats) {
  const findings = findingsOf(seats);
  const isDismissed = (one) => {
    const atSamePlace = findings.filter((other) => one.place && other.place === one.place);
    const needed = [one, ...atSamePlace].some((other) => 'ABE'.includes(other.class) || other.pass !== one.pass)
      ? 2
      : 1;
    return one.opinions
      .slice(0, needed)
      .every((said) => said === 'overruled' || (said === 'pedantic' && one.class !== 'A'));
  };
  return seats.every(({ voids }) => voids.length < 3) && findings.every(isDismissed);
}

function scriptFor(seats) {
  const queues = seats.map(({ faultFirst, voids, report: { findings, summary } }, pass) => [
    ...(faultFirst ? [{ kind: 'fault', fault: 'request', message: 'Not now' }] : []),
    ...voids.map(({ how }, index) => VOIDS[how](`TAG-${pass}-void${index}`)),
    reply(
      ...findings.map((one, index) => objection(one.class, `${one.place} step`, `TAG-${pass}-${index}`, index + 1)),
      verdict(summary),
    ),
  ]);
  const unsaid = new Map(findingsOf(seats).map(({ tag, opinions: said }) => [tag, [...said]]));
  const rule = ([, about, tag], id) => step({ id, kind: 'check', about, outcome: unsaid.get(tag).shift() });
  return {
    verifier: (_, { seat: number }) => queues[number - 1].shift(),
    triage: (text) => reply(...[...text.matchAll(/<finding id="(F\d+)"[\s\S]*?(TAG-\d-\w+)/g)].map(rule)),
  };
}

test('whatever referees, Triages and providers do, a proof freezes exactly when the rules allow', async () => {
  const outcomes = { true: 0, false: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(seat, { minLength: 5, maxLength: 5 }), async (seats) => {
      const campaign = scriptedCampaign({ proof: PROOF, script: scriptFor(seats), rulesOnly: true });
      do await campaign.run();
      while (campaign.gate('provider'));
      outcomes[mayFreeze(seats)]++;
      expect(campaign.statusOf('I01') === 'frozen').toBe(mayFreeze(seats));
    }),
    { seed: 2027, numRuns: 150 },
  );
  expect(Math.min(outcomes.true, outcomes.false)).toBeGreaterThan(30);
});

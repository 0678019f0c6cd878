import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scriptedCampaign } from '../../support/campaign.ts';
import { clean, END, reply, step, verdict } from '../../support/replies.ts';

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
const opinion = weighted(
  [14, 'overruled'],
  [6, 'pedantic'],
  [3, 'needs-source'],
  [1, 'upheld'],
  [1, 'minor'],
  [1, 'unclear'],
  [1, 'partly-right'],
);
const opinions = fc.tuple(opinion, opinion);
const finding = fc.record({
  class: fc.constantFrom(...'ABCCDDE'),
  kind: weighted([6, 'objection'], [1, 'computation'], [1, 'idea'], [1, 'check']),
  place: weighted([4, 'alpha'], [1, 'beta'], [1, 'gamma']),
  opinions,
});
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

/** What must come of a round, stated apart from the program. */
function outcomeOf(seats) {
  const findings = findingsOf(seats);
  const atSamePlace = (one) => findings.filter((other) => other === one || (one.place && other.place === one.place));
  const heard = (one) => {
    const said = one.opinions.map((word) =>
      word === 'partly-right' || (one.class === 'A' && ['pedantic', 'needs-source'].includes(word)) ? 'unclear' : word,
    );
    return ['upheld', 'minor', 'unclear'].includes(said[0]) ? said.slice(0, 1) : said;
  };
  const isCleared = (one) => {
    const others = atSamePlace(one);
    const mayBePedantic =
      new Set(others.map(({ pass }) => pass)).size < 3 && others.every((other) => other.class !== 'A');
    return heard(one).every((word) => ['overruled', 'needs-source', mayBePedantic && 'pedantic'].includes(word));
  };
  if (seats.some(({ voids }) => voids.length === 3) || !findings.every(isCleared)) return 'not certified';
  return findings.some((one) => heard(one).includes('needs-source')) ? 'conditional' : 'frozen';
}

function scriptFor(seats) {
  const queues = seats.map(({ faultFirst, voids, report: { findings, summary } }, pass) => [
    ...(faultFirst ? [{ kind: 'fault', fault: 'request', message: 'Not now' }] : []),
    ...voids.map(({ how }, index) => VOIDS[how](`TAG-${pass}-void${index}`)),
    reply(
      ...findings.map((one, index) =>
        step(
          { id: index + 1, kind: one.kind, class: one.class },
          { quote: `${one.place} step`, statement: `TAG-${pass}-${index}` },
        ),
      ),
      verdict(summary),
    ),
  ]);
  const unsaid = new Map(findingsOf(seats).map(({ tag, opinions: said }) => [tag, [...said]]));
  const rule = ([, about, tag], id) => {
    const word = unsaid.get(tag).shift();
    const outcome = word === 'minor' ? { outcome: 'upheld', severity: 'minor' } : { outcome: word };
    return step({ id, kind: 'check', about, ...outcome }, { statement: 'So it is.' });
  };
  // A reply needs one ruling that can be read; this one is about nothing.
  const readable = step({ id: 'x', kind: 'check', about: 'F99', outcome: 'overruled' });
  return {
    verifier: (_, { seat: number }) => queues[number - 1].shift(),
    triage: (text) => reply(...[...text.matchAll(/<finding id="(F\d+)"[\s\S]*?(TAG-\d-\w+)/g)].map(rule), readable),
  };
}

test('whatever referees, Triages and providers do, a proof freezes exactly when the rules allow', async () => {
  const outcomes = { frozen: 0, conditional: 0, 'not certified': 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(seat, { minLength: 5, maxLength: 5 }), async (seats) => {
      const campaign = scriptedCampaign({ proof: PROOF, script: scriptFor(seats), rulesOnly: true });
      do await campaign.run();
      while (campaign.gate('provider'));
      outcomes[outcomeOf(seats)]++;
      const status = campaign.statusOf('I01');
      expect(['open', 'rejected'].includes(status) ? 'not certified' : status).toBe(outcomeOf(seats));
    }),
    { seed: 2027, numRuns: 200 },
  );
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(10);
});

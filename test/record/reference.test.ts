import fc from 'fast-check';
import { expect, it } from 'vitest';
import { auditRecord } from '../../src/record/audit.ts';
import { indexRecord, recordAt } from '../../src/record/graph.ts';
import { loadBearing, restingOn, support } from '../../src/record/support.ts';
import { at, exchange, step } from '../support/records.ts';

// The rules again, written for plainness rather than speed, on small records with random edges and times.
const LANES = ['R', 'A1', 'A2'];
const some = fc.array(fc.nat(11), { maxLength: 3 });
const draft = fc.record({
  lane: fc.constantFrom(...LANES),
  seconds: fc.nat(12),
  kind: fc.constantFrom('lemma', 'lemma', 'computation', 'check', 'check', 'objection', 'verdict', 'idea'),
  status: fc.constantFrom('proved', 'proved', 'proved', 'open'),
  outcome: fc.constantFrom(undefined, 'upheld', 'fails', 'overruled', 'pedantic', 'unclear'),
  parents: some,
  about: fc.option(some, { nil: undefined, freq: 2 }),
});
const records = fc.tuple(fc.array(draft, { minLength: 1, maxLength: 12, size: 'max' }), some).map(([drafts, last]) => {
  drafts.push({ lane: 'R', seconds: 11, kind: 'verdict', status: 'proved', parents: last });
  const ids = drafts.map(({ lane }, index) => `${lane}-${index + 1}`);
  const steps = drafts.map(({ lane, seconds, parents, about, ...fields }, index) => {
    const cited = parents.map((pick) => ids[pick % ids.length]);
    const examined = about && cited.filter((_, k) => about[k] % 2 === 0);
    return step(ids[index], seconds, {
      ...fields,
      parents: cited,
      about: examined,
      return: lane === 'R' ? undefined : `r-${lane}`,
    });
  });
  return { messages: [...exchange('A1', 0, 5), ...exchange('A2', 0, 9)], steps };
});

function naive({ messages, steps }) {
  const byId = (id) => steps.find((s) => s.id === id);
  const tau = (s) => (s.lane === 'R' ? s.t : messages.find((m) => m.id === s.return).at);
  const about = (s) => s.about ?? (['check', 'objection'].includes(s.kind) ? s.parents : []);
  const closure = (s, next, seen = new Set()) => {
    for (const id of next(s)) if (!seen.has(id)) closure(byId(id), next, seen.add(id));
    return seen;
  };
  const supp = (s) => closure(s, (u) => u.parents);
  const bearing = (s) => closure(s, (u) => u.parents.filter((id) => !about(u).includes(id)));
  const checks = (s, outcomes) =>
    steps.filter(
      (c) => c.kind === 'check' && c.status === 'proved' && about(c).includes(s.id) && outcomes.includes(c.outcome),
    );
  const confirming = (s) => checks(s, [undefined, 'upheld']);
  const stands = (o) => !(checks(o, ['fails', 'overruled', 'pedantic']).length > 0 && confirming(o).length === 0);
  const sound = (s) =>
    s.status === 'proved' &&
    confirming(s).some((c) => c.lane !== s.lane) &&
    !steps.some((o) => o.kind === 'objection' && about(o).includes(s.id) && stands(o));
  const verdict = steps
    .filter((s) => s.lane === 'R' && s.kind === 'verdict')
    .sort((a, b) => a.t.localeCompare(b.t))
    .at(-1);
  const broken = {
    acyclic: (s) => supp(s).has(s.id),
    'written-before-arrival': (s) => s.t > tau(s),
    'cited-after-arrival': (s) => s.parents.map(byId).some((u) => u.lane !== s.lane && tau(u) > s.t),
    'support-checked': (s) =>
      verdict.status === 'proved' &&
      bearing(verdict).has(s.id) &&
      ['lemma', 'computation'].includes(s.kind) &&
      !sound(s),
  };
  const faults = Object.entries(broken).flatMap(([rule, test]) => steps.filter(test).map(({ id }) => `${rule} ${id}`));
  return { tau, supp, bearing, faults };
}

const idsOf = (steps) => steps.map(({ id }) => id).sort();

it('audits as the plain reading of the rules does, in either order of lines', () => {
  const seen = new Set();
  fc.assert(
    fc.property(records, fc.boolean(), (record, backwards) => {
      const found = auditRecord({ ...record, steps: backwards ? record.steps.toReversed() : record.steps });
      const faults = found.flatMap(({ rule, ids }) =>
        (rule === 'acyclic' ? ids : [ids[0]]).map((id) => `${rule} ${id}`),
      );
      expect(new Set(faults)).toEqual(new Set(naive(record).faults));
      for (const { rule } of found) seen.add(rule);
    }),
    { seed: 2, numRuns: 2000 },
  );
  expect(seen.size).toBe(4);
});

it('finds the same support, dependants and record at a time', () => {
  fc.assert(
    fc.property(records, fc.nat(12), (record, seconds) => {
      const graph = indexRecord(record);
      const { supp, bearing, tau } = naive(record);
      for (const s of record.steps) {
        expect(idsOf(support(graph, s.id))).toEqual([...supp(s)].sort());
        expect(idsOf(loadBearing(graph, s.id))).toEqual([...bearing(s)].sort());
        expect(idsOf(restingOn(graph, s.id))).toEqual(idsOf(record.steps.filter((v) => supp(v).has(s.id))));
        expect(idsOf(restingOn(graph, s.id, true))).toEqual(idsOf(record.steps.filter((v) => bearing(v).has(s.id))));
      }
      expect(recordAt(graph, Date.parse(at(seconds))).steps).toEqual(record.steps.filter((s) => tau(s) <= at(seconds)));
    }),
    { seed: 3, numRuns: 200 },
  );
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { arrivalTime, indexRecord } from '../../src/record/graph.ts';
import { instant } from '../../src/record/time.ts';
import { recordOf } from '../../src/reports/record/index.ts';
import { Lanes } from '../../src/store/lanes.ts';
import { withStore } from '../../src/store/open.ts';
import { search } from '../../src/store/search.ts';
import { whileIdle } from '../../src/store/while-idle.ts';
import { teamRun } from '../campaign/teams/run.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { campaignRecord } from '../support/records.ts';

async function climbed() {
  const campaign = scriptedCampaign({ rulesOnly: true });
  await campaign.climb();
  return campaign;
}

function imported() {
  const campaign = scriptedCampaign({ mode: 'imported' });
  whileIdle(campaign.dir, (writer) => writer.append({ type: 'record_imported', record: campaignRecord(9).record }));
  return campaign;
}

function allMarks(store) {
  const lanes = new Lanes(store);
  return lanes.between(1, lanes.last().moment);
}

describe('the lanes', () => {
  test.each([
    ['a ladder', climbed, false],
    ['a team', () => teamRun('paired'), true],
    ['an imported record', imported, true],
  ])('of %s agree with its run record at every moment', async (_, make, hasRoot) => {
    const { store } = await make();
    const [lanes, graph] = [new Lanes(store), indexRecord(recordOf(store))];
    const messages = graph.record.messages.map(({ at, from, to }) => [
      instant(at),
      from === 'R' ? to : from,
      to === 'R',
    ]);
    const marked = allMarks(store).filter(({ kind }) => kind !== 'wrote');
    expect(messages.length).toBeGreaterThan(3);
    expect(marked.map(({ time, lane, kind }) => [time, lane, kind === 'return']).sort()).toEqual(messages.sort());
    const steps = graph.steps.filter(({ lane }) => hasRoot || lane !== 'R');
    for (let moment = 1; moment <= lanes.last().moment; moment++) {
      const time = lanes.timeOf(moment);
      for (const lane of new Set(steps.map((step) => step.lane))) {
        const ids = steps
          .filter((step) => step.lane === lane && arrivalTime(graph, step.id) <= time)
          .map(({ id }) => id);
        expect(lanes.arrivals(lane, moment, 100).flatMap((mark) => mark.steps.map(([id]) => id))).toEqual(ids);
        expect(lanes.lastOf(lane, moment)?.total ?? 0).toBe(ids.length);
      }
      const out = marked.filter(
        (mark) =>
          mark.kind === 'brief' &&
          mark.moment < moment &&
          marked.findLast((other) => other.lane === mark.lane && other.moment < moment) === mark,
      );
      expect(lanes.between(moment, moment).filter((mark) => mark.moment < moment)).toEqual(out);
    }
  });

  test('and the search are made for a campaign that an earlier version stored', async () => {
    const { dir, store } = await climbed();
    const found = (from) => [allMarks(from), [...search(from, 'holds')].map(({ text }) => text)];
    const before = found(store);
    whileIdle(dir, (writer) => {
      writer.db.exec('DROP TABLE marks; DROP TABLE sieves');
      writer.setMeta('tables', '1');
    });
    expect(await withStore(dir, found)).toEqual(before);
  });
});

describe('a search', () => {
  test('finds exactly the texts that hold the query, whatever their letters and its length', () => {
    const { dir, store } = scriptedCampaign();
    const unit = fc.constantFrom(...'abAB \n\0\\{"%_İΣσς𝔽');
    const texts = fc.sample(fc.string({ unit, minLength: 1, maxLength: 300, size: 'max' }), { seed: 1, numRuns: 40 });
    whileIdle(dir, ({ state }) => {
      for (const [id, text] of texts.entries())
        state.news.put({ id: `n${id}`, at: '', text: text.toUpperCase().slice(1) });
      for (const [id, text] of texts.entries()) state.news.put({ id: `n${id}`, at: '', text });
    });
    const found = (query, from) => [...search(store, query, from)].filter(({ row }) => row.id.startsWith('n'));
    fc.assert(
      fc.property(fc.constantFrom(...texts), fc.nat(), fc.integer({ min: 1, max: 40 }), (text, start, length) => {
        const query = text.slice(start % text.length).slice(0, length);
        const hits = found(query);
        expect(hits.map((hit) => hit.text)).toEqual(
          texts.filter((one) => one.toLowerCase().includes(query.toLowerCase())),
        );
        expect(found(query, hits[1]?.place ?? Number.MAX_SAFE_INTEGER)).toEqual(hits.slice(1));
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test('covers statements, proofs, gates, replies and news, in that order', async () => {
    const { store } = await climbed();
    expect([...new Set([...search(store, 'e')].map(({ name }) => name))]).toEqual([
      'claims',
      'proofs',
      'gates',
      'jobs',
      'news',
    ]);
  });
});

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { sharedAudit } from '../../src/audit/shared.ts';
import { scratch } from '../support/scratch.ts';
import { eventfulCampaign, forge, opened, SECRET, sql } from './campaigns.ts';

const ofType = (events, type, test = () => true) => events.find((event) => event.type === type && test(event));
const startOf = (events, role) => ofType(events, 'call_started', ({ jobKey }) => jobKey.startsWith(role));
const endOf = (events, role, test = () => true) =>
  ofType(
    events,
    'call_finished',
    (end) => ofType(events, 'call_started', ({ id }) => id === end.id).jobKey.startsWith(role) && test(end),
  );
const edit = (change) => (dir) => forge(dir, (events) => void change(events));
const drop = (find) => (dir) => forge(dir, (events) => events.filter((event) => event !== find(events)));

const CORRUPTIONS = [
  [
    'history',
    'an edited event',
    (dir) => sql(dir, `UPDATE events SET body = replace(body, 'test.md', 'best.md') WHERE seq = 1`),
  ],
  [
    'history',
    'a missing event',
    (dir) => sql(dir, `DELETE FROM events WHERE seq = (SELECT min(seq) FROM events WHERE body LIKE '%session_ended%')`),
  ],
  ['history', 'a cut-off tail', (dir) => sql(dir, 'DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)')],
  [
    'history',
    'a status in a table',
    (dir) => sql(dir, `UPDATE rows SET body = json_set(body, '$.status', 'open') WHERE id = 'I01'`),
  ],
  [
    'history',
    'the spending in a table',
    (dir) => sql(dir, `UPDATE rows SET body = json_set(body, '$.spentUsd', 0) WHERE id = 'campaign'`),
  ],
  [
    'history',
    'the outcome in a table',
    (dir) => sql(dir, `UPDATE rows SET body = json_set(body, '$.outcome', 'refuted') WHERE id = 'campaign'`),
  ],
  [
    'verbatim',
    'a changed verdict',
    edit((events) => {
      const end = endOf(events, 'verifier', ({ text }) => text.includes('"clean"'));
      end.text = end.text.replace('"clean"', '"defects"');
    }),
  ],
  [
    'verbatim',
    'a dropped objection',
    edit((events) => endOf(events, 'verifier', ({ text }) => text.includes('Too brief')).reading.steps.shift()),
  ],
  [
    'verbatim',
    "a proof that is not its author's",
    edit((events) => {
      const end = endOf(events, 'prover');
      end.text = end.text.replace('FLAW', 'fact');
      end.reading.steps[0].argument = end.reading.steps[0].argument.replace('FLAW', 'fact');
    }),
  ],
  [
    'delivered',
    'a citation of what was not shown',
    edit((events) => {
      for (const event of events)
        if (event.type === 'call_started') event.shown = event.shown.filter((id) => id !== 'I01');
    }),
  ],
  ['delivered', 'a false list of what was shown', edit((events) => startOf(events, 'prover').shown.push('I02'))],
  ...['instructions', 'material', 'tail'].map((part) => [
    'blind',
    `a remark in a referee's ${part}`,
    edit((events) => {
      const start = startOf(events, 'verifier');
      start.prompt[part] += SECRET;
      start.reservedUsd += 1;
    }),
  ]),
  [
    'tally',
    'a freeze on four passes',
    (dir) =>
      forge(dir, (events) => {
        const { id } = events.findLast(({ jobKey }) => jobKey?.startsWith('verifier'));
        return events.filter((event) => event.id !== id);
      }),
  ],
  ['gates', 'a Contract that nobody approved', drop((events) => ofType(events, 'gate_answered'))],
  [
    'gates',
    'a signature by standing order',
    edit((events) => {
      events.findLast(({ type }) => type === 'gate_answered').answer.by = 'order';
    }),
  ],
  [
    'spend',
    'a call that was undercharged',
    edit((events) => {
      endOf(events, 'prover').costUsd = 0;
    }),
  ],
  [
    'spend',
    'a reservation too small for its call',
    edit((events) => {
      startOf(events, 'prover').reservedUsd = 0.01;
    }),
  ],
  [
    'spend',
    'a reservation past the cap',
    edit((events) => {
      startOf(events, 'prover').reservedUsd = 1000;
    }),
  ],
];

async function original() {
  const campaign = await eventfulCampaign();
  await campaign.answer('sign-off', 'waive', 'A test.');
  await campaign.store.db.backup(join(campaign.dir, 'pristine.db'));
  return (corrupt) => {
    const dir = scratch();
    cpSync(join(campaign.dir, 'pristine.db'), join(dir, 'campaign.db'));
    corrupt(dir);
    return auditCampaign(opened(dir));
  };
}

describe('the audit of a campaign', { timeout: 120_000 }, () => {
  it('names the one rule that each corruption breaks', async () => {
    const auditAfter = await original();
    expect(auditAfter(edit(() => {}))).toEqual([]);
    for (const [rule, what, corrupt] of CORRUPTIONS) {
      const violations = auditAfter(corrupt);
      expect.soft([...new Set(violations.map((violation) => violation.rule))], what).toEqual([rule]);
      for (const { ids } of violations) expect(ids.length).toBeGreaterThan(0);
    }
  });

  it('finds the same when a second process examines the events of a large log', async () => {
    const { dir } = await eventfulCampaign();
    edit((events) => (endOf(events, 'prover').costUsd = 0))(dir);
    sql(dir, `UPDATE rows SET body = json_set(body, '$.status', 'open') WHERE id = 'I01'`);
    sql(dir, `UPDATE events SET body = 'null' WHERE seq = (SELECT max(seq) FROM events)`);
    const alone = auditCampaign(opened(dir));
    expect(alone.map(({ message }) => message).join()).toMatch(/was charged.*cannot make sense.*table of claims/);
    sql(dir, `INSERT INTO meta VALUES ('ballast', zeroblob(21000000))`);
    expect((await sharedAudit(opened(dir), () => {})).violations).toEqual(alone);
  });

  it('reports any rubbish in the log or the tables, and never crashes', async () => {
    const auditAfter = await original();
    const rubbish = fc.oneof(
      fc.string(),
      fc.json(),
      fc.constantFrom('null', '{"type":"call_finished"}', '{"type":"record_imported","record":{"steps":[1]}}'),
    );
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 150 }), rubbish, (seq, body) => {
        const violations = auditAfter((dir) => sql(dir, 'UPDATE events SET body = ? WHERE seq = ?', body, seq));
        expect(violations.map(({ rule }) => rule)).toContain('history');
      }),
      { seed: 1, numRuns: 20 },
    );
    for (const statement of [
      'DELETE FROM events',
      'DROP TABLE events',
      "UPDATE rows SET body = '{'",
      'DELETE FROM rows',
    ])
      expect(auditAfter((dir) => sql(dir, statement))[0].rule).toBe('history');
  });
});

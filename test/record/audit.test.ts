import { describe, expect, it } from 'vitest';
import { auditRecord, isProcessRule, RECORD_RULES } from '../../src/record/audit.ts';
import { at, campaignRecord, chainRecord, smallRecord, step } from '../support/records.ts';

/** The small record with the named entries changed (or, for null, removed) and some steps added. */
function changed(edits, added = []) {
  const edit = (entries) => entries.filter(({ id }) => edits[id] !== null).map((one) => ({ ...one, ...edits[one.id] }));
  const { messages, steps } = smallRecord();
  return { messages: edit(messages), steps: [...edit(steps), ...added] };
}

const byA3 = (fields) => step('A3-2', 230, { return: 'r-A3', ...fields });

const FAULTS = [
  ['unique-id', 'a repeated step', changed({}, [smallRecord().steps[0]]), ['A1-1']],
  ['unique-id', 'a repeated message id', changed({ 'b-A1': { id: 'r-A2' } }), ['r-A2']],
  ['unique-id', 'a message named like a step', changed({ 'b-A1': { id: 'A1-1' } }), ['A1-1']],
  ['lane', 'a wrong prefix', changed({ 'A1-3': { id: 'A11-3' } }), ['A11-3']],
  ['lane', 'a wrong lane', changed({ 'A1-1': { lane: 'A3' } }), ['A1-1']],
  ['lane', "an agent's step in R's lane", changed({ 'A1-2': { lane: 'R' } }), ['A1-2']],
  ['lane', "another agent's return", changed({ 'A1-1': { return: 'r-A3' } }), ['A1-1', 'r-A3']],
  ['lane', 'a brief as return', changed({ 'A1-1': { return: 'b-A1' } }), ['A1-1', 'b-A1']],
  ['lane', 'an unknown return', changed({ 'A1-1': { return: 'm9' } }), ['A1-1', 'm9']],
  ['lane', 'no return', changed({ 'A1-1': { return: undefined } }), ['A1-1']],
  ['lane', "a return on R's step", changed({ 'R-1': { return: 'r-A1' } }), ['R-1', 'r-A1']],
  ['topology', 'a brief between agents', changed({ 'b-A2': { from: 'A1' } }), ['b-A2']],
  ['topology', 'a return to an agent', changed({ 'r-A1': { to: 'A2' } }), ['r-A1']],
  ['topology', 'a return with no brief', changed({ 'b-A1': null }), ['r-A1']],
  ['topology', 'a return after only a continuation', changed({ 'b-A1': { kind: 'continuation' } }), ['r-A1']],
  ['topology', 'a return before its brief', changed({ 'b-A1': { at: at(101) } }), ['r-A1']],
  ['root-only', "an agent's redirect", changed({ 'A1-3': { kind: 'redirect' } }), ['A1-3']],
  ['parent-exists', 'an unknown parent', changed({ 'A1-1': { parents: ['A9-1', 'A9-1'] } }), ['A1-1', 'A9-1']],
  ['parent-exists', 'a message as parent', changed({ 'A1-1': { parents: ['b-A1'] } }), ['A1-1', 'b-A1']],
  ['parent-exists', 'an unknown id in about', changed({ 'A1-3': { about: ['A9-1'] } }), ['A1-3', 'A9-1']],
  ['acyclic', 'a step that cites itself', changed({ 'A1-1': { parents: ['A1-1'] } }), ['A1-1']],
  ['acyclic', 'a circle of two', changed({ 'A1-1': { parents: ['A1-2'] } }), ['A1-1', 'A1-2']],
  ['written-before-arrival', 'a late step', changed({ 'A1-1': { t: at(101) } }), ['A1-1', 'r-A1']],
  ['written-before-arrival', 'an offset', changed({ 'A1-1': { t: '2027-01-02T01:30:00-01:00' } }), ['A1-1', 'r-A1']],
  [
    'written-before-arrival',
    'a microsecond',
    changed({ 'A1-1': { t: '2027-01-02T02:01:40.000001Z' } }),
    ['A1-1', 'r-A1'],
  ],
  ['cited-after-arrival', 'an early citation', changed({ 'A2-2': { t: at(99) } }), ['A2-2', 'A1-2']],
  ['cited-after-arrival', 'an early verdict', changed({ 'R-1': { t: at(299) } }), ['R-1', 'A3-1']],
  ['support-checked', 'an open lemma', changed({ 'A1-1': { status: 'open' } }), ['A1-1']],
  ['support-checked', 'an unchecked lemma', changed({ 'A2-1': { parents: ['A1-2'] } }), ['A1-1']],
  ['support-checked', 'a check that only uses it', changed({ 'A2-1': { about: ['A1-2'] } }), ['A1-1']],
  [
    'support-checked',
    "its author's own check",
    changed({ 'A2-1': { parents: ['A1-2'] }, 'A1-3': { kind: 'check', status: 'proved', parents: ['A1-1'] } }),
    ['A1-1'],
  ],
  ['support-checked', 'an unanswered objection', changed({ 'A3-1': { outcome: 'unclear' } }), ['A1-2', 'A2-2']],
  ['support-checked', 'an unproved dismissal', changed({ 'A3-1': { status: 'open' } }), ['A1-2', 'A2-2']],
  ['support-checked', 'a split ruling', changed({}, [byA3({ kind: 'check', parents: ['A2-2'] })]), ['A1-2', 'A2-2']],
];

describe('the audit of a record', () => {
  it.each(FAULTS)('%s alone reports %s', (rule, _fault, record, ids) => {
    const violations = auditRecord(record);
    expect(violations.map((found) => [found.rule, found.ids.toSorted()])).toEqual([[rule, ids.toSorted()]]);
    expect(violations[0].message).toContain(ids[0]);
  });

  it('has a fault above for every rule, and one rule that is not about the process', () => {
    expect([...new Set(FAULTS.map(([rule]) => rule))]).toEqual(RECORD_RULES);
    expect(RECORD_RULES.filter((rule) => !isProcessRule(rule))).toEqual(['support-checked']);
  });

  it.each([
    ['as it is', changed({})],
    ['with equal times', changed({ 'A1-1': { t: at(100) }, 'A2-1': { t: at(100) }, 'b-A1': { at: at(100) } })],
    ['with an offset', changed({ 'A1-1': { t: '2027-01-02T07:31:00+05:30' } })],
    [
      'with an open lemma that is only examined',
      changed({ 'A3-1': { parents: ['A2-2', 'A1-3'] }, 'A1-3': { kind: 'lemma' } }),
    ],
    ['when the verdict is not proved', changed({ 'A2-1': null, 'R-1': { status: 'partial' } })],
    [
      'when a later verdict withdraws it',
      changed({ 'A2-1': null }, [step('R-2', 401, { kind: 'verdict', status: 'open' })]),
    ],
    [
      'when R-10 follows R-9 in one second',
      changed({ 'A2-1': null, 'R-1': { id: 'R-9' } }, [step('R-10', 400, { kind: 'verdict', status: 'open' })]),
    ],
  ])('passes the small record %s', (_how, record) => {
    expect(auditRecord(record)).toEqual([]);
    expect(auditRecord({ messages: record.messages.toReversed(), steps: record.steps.toReversed() })).toEqual([]);
  });

  it('finds only weak support in the generated campaign', () => {
    expect(new Set(auditRecord(campaignRecord(20).record).map(({ rule }) => rule))).toEqual(
      new Set(['support-checked']),
    );
  });

  it('follows a chain of 100,000 steps, and a circle through it', () => {
    const record = chainRecord(100_000);
    record.steps.reverse();
    expect(auditRecord(record)).toEqual([]);
    record.steps.at(-1).parents.push(record.steps[2].id);
    const circle = auditRecord(record).find(({ rule }) => rule === 'acyclic');
    expect(circle.ids).toHaveLength(99_998);
    expect(circle.message.length).toBeLessThan(300);
  });
});

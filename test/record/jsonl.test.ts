import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BadInput } from '../../src/errors.ts';
import { parseRecord, printRecord, RECORD_LIMITS } from '../../src/record/jsonl.ts';
import { exchange, smallRecord, step } from '../support/records.ts';

const line = (fields: object) => JSON.stringify({ ...step('R-1', 0), ...fields });

describe('a run record as JSON Lines', () => {
  it("round-trips any text, and other programs' fields", () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), fc.json({ maxDepth: 4 }), (statement, extra) => {
        const text = `${line({ statement, extra: JSON.parse(extra) })}\n`;
        expect(printRecord(parseRecord(text))).toBe(text);
      }),
      { seed: 1 },
    );
    const odd = `${line({}).slice(0, -1)},"__proto__":{"a":1}}\n`;
    expect(printRecord(parseRecord(odd))).toBe(odd);
  });

  it('takes lines in any order, blank lines and CRLF', () => {
    const { messages, steps } = smallRecord();
    const text = printRecord({ messages, steps }).split('\n').reverse().join('\r\n \r\n');
    expect(parseRecord(text)).toEqual({ messages: messages.reverse(), steps: steps.reverse() });
  });

  it.each(['2027-01-02 02:02:00+01:00', '2027-01-02T02:02:00+0100'])('reads the time %s', (t) => {
    expect(parseRecord(line({ t })).steps[0].t).toBe('2027-01-02T02:02:00+01:00');
  });

  it('reads null in an optional field as absent', () => {
    expect(parseRecord(line({ return: null, about: null, outcome: null })).steps).toEqual([step('R-1', 0)]);
  });

  it('leaves duplicates, missing parents and cycles to the audit', () => {
    expect(parseRecord(`${line({ parents: ['R-1', 'X-1'] })}\n${line({})}`).steps).toHaveLength(2);
  });

  it.each(
    [
      ['{"type":"step"', 'not valid JSON'],
      ['null', 'not a JSON object'],
      ['[]', 'not a JSON object'],
      [line({ type: 'note' }), '"type" must be'],
      [line({ lane: undefined }), 'has no "lane"'],
      [line({ kind: 'theorem' }), '"kind" must be one of idea, lemma'],
      [line({ status: 'true' }), '"status" must be one of proved'],
      [line({ statement: 3 }), '"statement" must be text'],
      [line({ parents: 'A1-1' }), '"parents" must be a list'],
      [line({ parents: ['A1-1', 2] }), 'item 2 of "parents"'],
      [line({ id: 'R-\u001b[2J' }), 'no control character'],
      [line({ id: '' }), '"id" must be a name'],
      [line({ t: '2027-02-30T00:00:00Z' }), '"t" must be a time'],
      [line({ t: '2027-01-02T00:00:00' }), 'a zone'],
      [JSON.stringify({ ...exchange('A1', 0, 1)[0], at: 'noon' }), '"at" must be a time'],
      [`${line({}).slice(0, -1)},"x":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 'nested more than 100'],
      [line({ argument: 'x'.repeat(RECORD_LIMITS.lineLength) }), 'longer than'],
    ].map(([bad, cause]) => ({ bad, cause })),
  )('names the line and the cause: $cause', ({ bad, cause }) => {
    const parse = () => parseRecord(`${line({})}\n\n${bad}\n`);
    expect(parse).toThrow(BadInput);
    expect(parse).toThrow(/^Run record, line 3: [^\n]+$/);
    expect(parse).toThrow(cause);
  });
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isSameJson } from '../../src/audit/same.ts';
import { EventParser } from '../../src/store/event-parser.ts';

const LONG = 'It holds, "so". é\n'.repeat(500);
const text = fc.constantFrom('', LONG, `${LONG}.`, `${LONG}","tail":"`, '"material":"', ',"tail":');
const prompt = fc
  .shuffledSubarray(['instructions', 'material', 'tail'])
  .chain((keys) =>
    fc.array(text, { minLength: 3, maxLength: 3 }).map((texts) => keys.map((key, at) => [key, texts[at]])),
  )
  .map(Object.fromEntries);
const event = fc.record(
  { type: fc.constant('call_started'), other: prompt, prompt, last: prompt },
  { requiredKeys: ['type'] },
);

it('parses a run of events as JSON does, wherever their material stands and whatever it holds', () => {
  fc.assert(
    fc.property(fc.array(event), (events) => {
      const parser = new EventParser();
      const bodies = events.map((one) => JSON.stringify(one));
      expect(bodies.map((body) => JSON.stringify(parser.parse(Buffer.from(body))))).toEqual(bodies);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it('takes two values for the same exactly when they are stored alike', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(undefined, null, 0, '', '0'),
      fc.array(tie('value'), { maxLength: 1 }),
      fc.record({ 0: tie('value'), length: tie('value') }, { requiredKeys: [] }),
    ),
  }));
  fc.assert(
    fc.property(
      value,
      value,
      (one, other) => isSameJson(one, other) === (JSON.stringify(one) === JSON.stringify(other)),
    ),
    { seed: 1, numRuns: 5000 },
  );
});

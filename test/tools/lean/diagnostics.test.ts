import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DiagnosticReader, MAX_PER_SEVERITY } from '../../../src/tools/lean/diagnostics.ts';

const said = (data: string, severity = 'error') =>
  `${JSON.stringify({ severity, pos: { line: 2, column: 0 }, data })}\n`;
const reader = () => new DiagnosticReader('Proof.lean', 'first\nsecond');

it('finds each message among noise, wherever the stream is cut', () => {
  const pairs = fc.array(fc.tuple(fc.string(), fc.oneof(fc.string(), fc.json())), { maxLength: 10 });
  fc.assert(
    fc.property(pairs, fc.nat(), (lines, at) => {
      const stream = lines.map(([message, noise]) => `${noise}\n${said(message)}`).join('');
      const cut = at % (stream.length + 1);
      const live = reader();
      const found = [...live.read(stream.slice(0, cut)), ...live.read(stream.slice(cut))];
      expect(found.map(({ message, sourceLine }) => [message, sourceLine])).toEqual(
        lines.map(([message]) => [message, 'second']),
      );
    }),
    { seed: 1 },
  );
});

it('keeps an error that follows a flood of warnings', () => {
  const found = reader().read(said('noise', 'warning').repeat(1000) + said('real'));
  expect(found).toHaveLength(MAX_PER_SEVERITY + 1);
  expect(found.at(-1)?.message).toBe('real');
});

it('lets no control sequence through', () => {
  expect(reader().read(said('\x1b]0;title\x07'))[0]?.message).not.toMatch(/\p{Cc}/u);
});

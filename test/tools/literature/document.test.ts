import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BadInput } from '../../../src/errors.ts';
import { MAX_PDF_BYTES, readDocument } from '../../../src/tools/literature/document.ts';
import { scratch } from '../../support/scratch.ts';
import { pdfOf } from './support.ts';

function file(name, content) {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

test('reads a PDF by pages, and a text file', async () => {
  expect(await readDocument(file('A.PDF', pdfOf(['Theorem 1 holds.', 'So does the next.'])))).toEqual({
    text: '[Page 1]\nTheorem 1 holds.\n\n[Page 2]\nSo does the next.',
    pages: 2,
  });
  expect(await readDocument(file('a.tex', 'one\r\ntwo'))).toEqual({ text: 'one\ntwo' });
});

const lock = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${'11'.repeat(32)}>/U<${'22'.repeat(32)}>>>`;
test.each([
  ['locked.pdf', /encrypted/, pdfOf(['Theorem 1 holds.'], lock)],
  ['scan.pdf', /scanned/, pdfOf(['', '2'])],
  ['cut.pdf', /damaged/, pdfOf(['Theorem 1 holds.']).subarray(0, 60)],
  ['none.pdf', /damaged/, ''],
  ['blank.txt', /empty/, ' \n'],
])('refuses %s', async (name, message, content) => {
  const error = await readDocument(file(name, content)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(BadInput);
  expect(error.message).toMatch(message);
});

test('refuses an oversized PDF', async () => {
  const path = file('big.pdf', '');
  truncateSync(path, MAX_PDF_BYTES + 1);
  await expect(readDocument(path)).rejects.toThrow(/over the limit/);
});

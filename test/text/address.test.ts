import { expect, test } from 'vitest';
import { sameAddress, webAddress } from '../../src/text/address.ts';

test.each([
  ['arXiv:1107.1010', 'https://arxiv.org/pdf/1107.1010v6.pdf', true],
  ['math.NT/0101001', 'http://export.arxiv.org/abs/math/0101001', true],
  ['https://doi.org/10.48550/arXiv.1107.1010', '1107.1010', true],
  ['doi:10.1000/A(1)', 'http://dx.doi.org/10.1000%2Fa%281%29', true],
  ['A073101', 'http://www.oeis.org/A073101/#top', true],
  ['arXiv:1107.1010v1', 'arXiv:1107.1010v2', false],
  ['arXiv:1107.1010', 'https://other.example/arxiv.org/abs/1107.1010', false],
  ['https://a.example/?id=1', 'https://a.example/?id=2', false],
  ['', '', false],
])('%s and %s: %s', (one, other, same) => expect(sameAddress(one, other)).toBe(same));

test('an arXiv abstract page stands for the paper, and a DOI is escaped', () => {
  expect(webAddress('arxiv.org/abs/1107.1010v2')).toBe('https://arxiv.org/pdf/1107.1010v2');
  expect(webAddress('10.1000/a#b')).toBe('https://doi.org/10.1000/a%23b');
});

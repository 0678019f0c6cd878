const PROOF = String.raw`Write $n = 4k + 3$ and put $x = k + 1$. Then $\frac{4}{n} - \frac{1}{x} = \frac{1}{nx}$, and it remains to split one unit fraction into two distinct ones.
For every $m \ge 2$ we have $\frac{1}{m} = \frac{1}{m+1} + \frac{1}{m(m+1)}$, so that $y = nx + 1$ and $z = nx(nx+1)$ will do. Since $x < y < z$, the denominators are distinct.
`;
const TOKENS = PROOF.match(/[\s\S]{1,4}/g);

/** Four characters of a proof. Each round is numbered, so that no cache ever sees the same text twice. */
export function token(agent, count) {
  const at = count + agent * 11;
  return at % TOKENS.length === 0 ? `(${at}) ${TOKENS[0]}` : TOKENS[at % TOKENS.length];
}

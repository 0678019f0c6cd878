import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { withStore } from '../../src/store/open.ts';
import { TEST_KEY, workspace } from '../support/belay.ts';
import { belayHere } from '../support/belay-here.ts';
import { clean, defects, objection, ruling } from '../support/replies.ts';

export const WRONG = 'we have $2^2 = 5$';

export const MAIN = String.raw`\documentclass{article}
\newcommand{\N}{\mathbb{N}}
\begin{document}
We study squares.
\begin{definition}\label{d:tame}
A number is \emph{tame} if it is a square.
\end{definition}
\input{parts/lemmas}
\begin{theorem}\label{t:main}
The main result holds.
\end{theorem}
\begin{proof}
Combine \cref{l:square,l:0}.
\end{proof}
\begin{lemma}[{\cite{Book}}]\label{l:quoted}
Every prime is odd.
\end{lemma}
\begin{corollary}\label{c:last}
The last result holds.
\end{corollary}
\begin{proof}
By Lemma~\ref{l:quoted}, it is so.
\end{proof}
\begin{thebibliography}{9}
\bibitem{Book} A. Author, Primes.
\end{thebibliography}
\end{document}
`;

export const LEMMAS = String.raw`\begin{lemma}\label{l:square}
Four is tame.
\end{lemma}
\begin{proof}
By Lemma~\ref{l:0},
${WRONG}, as wanted.
\end{proof}
\begin{lemma}\label{l:0}
Zero is in $\N$.
\end{lemma}
\begin{proof}
That is a convention.
\end{proof}
`;

/** A referee that objects to each of these words that it is sent. */
export const objectingTo =
  (...quotes) =>
  (text) => {
    const found = quotes.filter((quote) => text.includes(quote));
    return found.length > 0
      ? defects(...found.map((quote, index) => objection('B', quote, `Wrong: ${quote}`, index + 1)))
      : clean;
  };

/** A small paper with one error, before a loopback model that finds it and a Triage that upholds all. */
export async function paperWorkspace({ script = {}, ...rest } = {}) {
  vi.stubEnv('TEST_KEY', TEST_KEY);
  const roles = { verifier: objectingTo(WRONG), triage: (text) => ruling(text, 'upheld'), ...script };
  const space = await workspace({ script: roles, ...rest });
  const { cwd, dir, write, server } = space;
  mkdirSync(join(cwd, 'parts'));
  write('main.tex', MAIN);
  write('parts/lemmas.tex', LEMMAS);
  async function reviewOf(path, ...flags) {
    const before = server.requests.length;
    const result = await belayHere('review', path, '--dir', dir, '--config', join(cwd, 'belay.toml'), ...flags);
    const statements = Object.fromEntries((result.json?.statements ?? []).map((one) => [one.label, one]));
    const statuses = Object.fromEntries(Object.values(statements).map(({ label, status }) => [label, status]));
    return { ...result, statements, statuses, bought: server.requests.slice(before) };
  }
  return {
    ...space,
    roles,
    reviewOf,
    review: (...flags) => reviewOf(join(cwd, 'main.tex'), '--json', ...flags),
    edit: (name, from, to) =>
      write(
        name,
        readFileSync(join(cwd, name), 'utf8').replace(from, () => to),
      ),
    violations: () => withStore(dir, auditCampaign),
  };
}

/** The labels of the statements that these requests put before a referee. */
export const labelsIn = (requests) =>
  requests
    .filter(({ role }) => role === 'verifier')
    .flatMap(({ text }) => [...text.matchAll(/## STATEMENT\n.*\n.*\\label\{(.*?)\}/g)].map((match) => match[1]));

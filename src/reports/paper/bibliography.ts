import { cardsUsedBy } from '../../campaign/certification/dependencies.ts';
import type { State } from '../../campaign/state.ts';
import { escaped } from '../../latex/paper/characters.ts';
import { PLAIN_KEY } from '../../latex/paper/links.ts';
import { oneLine, paragraphs } from '../../text/format.ts';
import type { Result } from '../results.ts';
import type { Setter } from './typeset.ts';

type Works = Map<string, string>;

/** By key: the cards that these proofs use, and the entries of their authors' own bibliographies. */
export function worksCitedBy(state: State, results: Result[]): Works {
  const works = results.flatMap(({ proof }) => [
    ...cardsUsedBy(state, proof).map(({ id, citation }): [string, string] => [id, citation]),
    ...Object.entries(proof.works ?? {}),
  ]);
  return new Map(works.filter(([key, entry]) => PLAIN_KEY.test(key) && entry));
}

/** Written out, so that the paper compiles with no BibTeX. */
export function bibliographyLatex(set: Setter, works: Works): string {
  const items = [...works].map(([key, entry]) => `\\bibitem{${key}} ${set(oneLine(entry))}`);
  return items.length > 0 ? `\\begin{thebibliography}{99}\n${items.join('\n')}\n\\end{thebibliography}` : '';
}

/** The same works under the same keys. Belay knows each only as a line of text, which is its `note`. */
export function bibFile(works: Works): string {
  const note = (entry: string): string =>
    escaped(oneLine(entry).replace(/\\[a-z]+\s?|[{}]/gi, '')).replaceAll('@', '(at)');
  return `${paragraphs(...[...works].map(([key, entry]) => `@misc{${key},\n  key = {${key}},\n  note = {${note(entry)}}\n}`))}\n`;
}

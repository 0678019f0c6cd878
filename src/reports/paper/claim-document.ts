import { descentText } from '../../campaign/attack/briefing.ts';
import type { Claim } from '../../campaign/model/claim.ts';
import { campaignOf, type State } from '../../campaign/state.ts';
import { readDefinitions, readMacros } from '../../latex/macros.ts';
import { escaped } from '../../latex/paper/characters.ts';
import { asPreamble } from '../../latex/preamble.ts';
import { paragraphs } from '../../text/format.ts';
import { type Result, resultOf } from '../results.ts';
import { coreLatex, lead, note, proofLatex, statementLatex, theoremLatex } from './parts.ts';
import type { Setter, TexDocument } from './typeset.ts';

export function titleLatex(set: Setter, title: string, below: string): string {
  return `\\begin{center}\\Large\\bfseries\\boldmath${set(title)}\\end{center}\n\\begin{center}\\small ${escaped(below)}\\end{center}`;
}

/** The user's macros, and those that came with a proof of their own. The latter never change the former. */
export function macrosFor(state: State, results: Result[]): string {
  const { macros } = campaignOf(state);
  const known = readMacros(macros);
  const own = results.flatMap(({ proof }) => (proof.own ? readDefinitions(proof.steps[0]?.argument ?? '') : []));
  return paragraphs(macros, asPreamble(own.filter(({ name }) => !known.has(name))));
}

/** The conjecture as posed and as pinned, with nothing of the campaign. */
export function conjectureDocument(state: State): TexDocument {
  const { name, posed, context, macros, sourceName, rootId } = campaignOf(state);
  const root = state.claims.get(rootId);
  return {
    macros,
    body: (set) =>
      paragraphs(
        titleLatex(set, name, `From ${sourceName}`),
        lead(set, 'Setting.', context),
        lead(set, 'As posed.', posed),
        root?.pinned && root.statement !== posed && lead(set, 'As pinned in the Contract.', root.statement),
        root?.pinned && root.core.definitions !== context && coreLatex(set, root.core),
      ),
  };
}

/** One statement with its givens and, once it is certified, its proof. */
export function claimDocument(state: State, claim: Claim): TexDocument {
  const result = resultOf(state, claim);
  const given = (set: Setter, id: string): string => {
    const cited = state.claims.get(id);
    if (!cited) return lead(set, `Source ${id}.`, state.cards.get(id)?.text);
    return paragraphs(statementLatex(set, 'Given', cited), note(coreLatex(set, cited.core, claim.core)));
  };
  return {
    macros: macrosFor(state, result ? [result] : []),
    body: (set) =>
      paragraphs(
        titleLatex(set, claim.title, `${claim.id}: ${claim.status}${result ? '' : ', not certified'}`),
        ...(result
          ? [
              theoremLatex(set, result),
              ...result.proof.cites.map((id) => given(set, id)),
              proofLatex(set, result.proof),
            ]
          : [
              statementLatex(set, 'Statement', claim),
              note(
                coreLatex(set, claim.core),
                lead(set, 'Descent.', descentText(claim)),
                lead(set, 'Why:', claim.reason),
              ),
            ]),
      ),
  };
}

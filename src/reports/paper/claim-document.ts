import { macrosInForce, redefinitionsOf } from '../../campaign/amend/macros.ts';
import { descentText } from '../../campaign/attack/briefing.ts';
import { cardsUsedBy } from '../../campaign/certification/dependencies.ts';
import type { Claim, Core } from '../../campaign/model/claim.ts';
import type { Card } from '../../campaign/sources/model.ts';
import { campaignOf, type State } from '../../campaign/state.ts';
import { readDefinitions, readMacros } from '../../latex/macros.ts';
import { escaped } from '../../latex/paper/characters.ts';
import { verbatimLatex } from '../../latex/paper/to-latex.ts';
import { asPreamble } from '../../latex/preamble.ts';
import { paragraphs } from '../../text/format.ts';
import { type Result, resultOf } from '../results.ts';
import { bibliographyLatex, worksCitedBy } from './bibliography.ts';
import { backingLatex, coreLatex, lead, note, proofLatex, runIn, statementLatex, theoremLatex } from './parts.ts';
import type { Setter, TexDocument } from './typeset.ts';

export function titleLatex(set: Setter, title: string, below: string): string {
  return `\\begin{center}\\Large\\bfseries\\boldmath ${set(title)}\\end{center}\n\\begin{center}\\small ${escaped(below)}\\end{center}`;
}

/** The user's macros, and those that came with a proof of their own. The latter never change the former. */
export function macrosFor(state: State, results: Result[]): string {
  const known = readMacros(campaignOf(state).macros);
  const own = results.flatMap(({ proof }) => (proof.own ? readDefinitions(proof.steps[0]?.argument ?? '') : []));
  return paragraphs(macrosInForce(state), asPreamble(own.filter(({ name }) => !known.has(name))));
}

/** A card that has its own meaning for one of the user's macros is shown as typed. */
export function cardLatex(set: Setter, state: State, { text }: Card): string {
  return readDefinitions(text).length > 0 && redefinitionsOf(state)(text).size > 0 ? verbatimLatex(text) : set(text);
}

/** The conjecture as posed and as pinned, with nothing of the campaign. */
export function conjectureDocument(state: State): TexDocument {
  const { name, posed, context, sourceName, rootId } = campaignOf(state);
  const root = state.claims.get(rootId);
  return {
    macros: macrosInForce(state),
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

/** A certified statement with its proof, after the statements that it cites. It stands in any `amsthm` paper. */
export function fragmentDocument(state: State, result: Result): TexDocument {
  const { claim, proof } = result;
  const cited = proof.cites.flatMap((id) => state.claims.get(id) ?? []);
  return {
    macros: macrosFor(state, [result]),
    labels: [claim, ...cited].map(({ id }) => id),
    works: worksCitedBy(state, [result]),
    body: (set) =>
      paragraphs(
        ...cited.flatMap((one) => [
          statementLatex(set, 'theorem', one, 'proved elsewhere'),
          note(coreLatex(set, one.core, claim.core)),
        ]),
        theoremLatex(set, result, settingOf(state)),
        proofLatex(set, proof),
      ),
  };
}

/** With no Contract gate, the definitions are the user's own document, which is not repeated beside each statement. */
export function settingOf(state: State): Core | undefined {
  const { context, rootId } = campaignOf(state);
  const root = state.claims.get(rootId);
  return context && root?.core.definitions === context ? root.core : undefined;
}

/** One statement with its givens and, once it is certified, its proof. */
export function claimDocument(state: State, claim: Claim): TexDocument {
  const result = resultOf(state, claim);
  const title = (set: Setter): string =>
    titleLatex(set, claim.title, `${claim.id}: ${claim.status}${result ? '' : ', not certified'}`);
  if (!result) {
    const about = (set: Setter): string =>
      note(coreLatex(set, claim.core), lead(set, 'Descent.', descentText(claim)), lead(set, 'Why:', claim.reason));
    return {
      macros: macrosFor(state, []),
      body: (set) => paragraphs(title(set), lead(set, `Statement ${claim.id}.`, claim.statement), about(set)),
    };
  }
  const fragment = fragmentDocument(state, result);
  const cards = cardsUsedBy(state, result.proof);
  return {
    ...fragment,
    body: (set) =>
      paragraphs(
        title(set),
        fragment.body(set),
        note(
          runIn('Backing.') + backingLatex(result),
          ...cards.map((card) => runIn(`Source ${card.id}.`) + cardLatex(set, state, card)),
        ),
        bibliographyLatex(set, fragment.works ?? new Map()),
      ),
  };
}

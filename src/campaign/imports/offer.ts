import { paragraphs, titled, withLowerHeadings } from '../../text/format.ts';
import { backingText } from '../certification/backing.ts';
import { CITED_PARTS, statementsSpokenOf } from '../certification/bundle.ts';
import { cardsUsedBy, certifiedProof, conditionsOf } from '../certification/dependencies.ts';
import { doubtOf } from '../certification/freeze.ts';
import type { Proof } from '../certification/model.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import type { State } from '../state.ts';
import { conditionsOfCard, type ImportedResult, type Offered, type Provenance } from './model.ts';

/** All that a model is shown of a result. It has no author, verdict or proof, since referees read it. */
export function resultText(id: string, { statement, core, setting }: ImportedResult): string {
  return paragraphs(
    `A result of earlier work, where it is called ${id}. It means what this card makes it mean, whatever the Contract says.`,
    withLowerHeadings(statement),
    ...Object.entries(CITED_PARTS).map(([part, name]) =>
      titled(`${name} of this result:`, withLowerHeadings(core[part as keyof typeof CITED_PARTS])),
    ),
    titled('What it may refer to, in that work (none of it is granted):', setting),
  );
}

function offered(state: State, claim: Claim, proof: Proof, from: Provenance): Offered {
  const { id, title, statement, core } = claim;
  const { steps, cites, works, discharged } = proof;
  const result = {
    statement,
    core,
    setting: statementsSpokenOf(state, claim, []),
    backing: backingText(state, claim),
    // The calls that wrote it have their ids in the other log.
    proof: {
      steps: steps.map((step) => ({ ...step, origins: [] })),
      cites: [...new Set([...cites, ...Object.values(discharged)])],
      works,
    },
  };
  return { from, id, title, result, assumptions: conditionsOf(state, claim), text: resultText(id, result) };
}

/** What a campaign can lend another: its certified results that are in no doubt, and the cards that they cite. */
export function offerOf(
  state: State,
  from: Provenance,
  isOutdated: (claimId: string) => boolean,
): { offers: Offered[]; doubts: string[] } {
  const certified = state.claims.all().flatMap((claim) => {
    const proof = isCitable(claim) && !isOutdated(claim.id) ? certifiedProof(state, claim) : undefined;
    return proof ? [{ claim, proof, doubt: doubtOf(state, claim) }] : [];
  });
  const sound = certified.filter(({ doubt }) => !doubt);
  const cards = new Map(sound.flatMap(({ proof }) => cardsUsedBy(state, proof)).map((card) => [card.id, card]));
  return {
    offers: [
      ...sound.map(({ claim, proof }) => offered(state, claim, proof, from)),
      ...[...cards.values()].map((card) => ({
        from,
        id: card.id,
        title: card.citation,
        text: card.text,
        assumptions: conditionsOfCard(card),
      })),
    ],
    doubts: certified.flatMap(({ claim, doubt }) => (doubt ? [`${claim.id} is left out: ${doubt}`] : [])),
  };
}

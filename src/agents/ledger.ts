import { deadPlansText } from '../campaign/attack/briefing.ts';
import { familyOf, lineageOf, principalOf, serves } from '../campaign/attack/family.ts';
import { unrefereedLemmas } from '../campaign/attack/lemmas.ts';
import { notebookText } from '../campaign/attack/notebook.ts';
import { citedResult } from '../campaign/certification/bundle.ts';
import { type Claim, isCitable, type KeptLemma } from '../campaign/model/claim.ts';
import type { Material } from '../campaign/model/job.ts';
import { campaignOf, must, type State } from '../campaign/state.ts';
import { clip, paragraphs, titled } from '../text/format.ts';

const SHOWN = { lemmas: 24, lemmaCharacters: 30_000, failures: 8, attemptsAbove: 2 };

/** The newest that fit, those of the family first. Each is whole, since it may be cited. */
function shownLemmas(state: State, family: Claim[]): KeptLemma[] {
  const ids = new Set(family.map(({ id }) => id));
  const isNear = ({ claimId }: KeptLemma): number => Number(ids.has(claimId));
  const lemmas = unrefereedLemmas(state);
  const chosen = new Set<KeptLemma>();
  let room = SHOWN.lemmaCharacters;
  for (const lemma of lemmas.toReversed().sort((a, b) => isNear(b) - isNear(a))) {
    if (chosen.size === SHOWN.lemmas || lemma.statement.length > room) continue;
    room -= lemma.statement.length;
    chosen.add(lemma);
  }
  return lemmas.filter((lemma) => chosen.has(lemma));
}

function failures(state: State, family: Claim[]): string {
  const failed = family.filter((one) => serves(one) && one.status !== 'open' && !isCitable(one));
  return paragraphs(
    ...failed.slice(-SHOWN.failures).map(({ id, status, statement, reason = '', attempts }) => {
      const lacked = attempts.at(-1)?.ended?.missing?.[0];
      const fate = status === 'refuted' ? 'is FALSE, by a refereed counterexample' : 'was tried, and not proved';
      const counterexample = familyOf(state, must(state.claims, id)).find(
        (one) => one.kind === 'negation' && isCitable(one),
      );
      const account = state.proofs.get(counterexample?.proofId ?? '')?.steps.at(-1)?.argument ?? reason;
      return paragraphs(
        `${id} ${fate}: ${clip(statement, 1500)}`,
        clip(account, 1500),
        lacked && `It lacked: ${clip(lacked.statement, 1000)}`,
      );
    }),
  );
}

/** All that earlier waves have learnt, within bounds, and each part marked by what backs it. No referee sees any of it. */
export function ledgerFor(state: State, claim: Claim): Material {
  const principal = principalOf(state, claim);
  const family = familyOf(state, principal);
  const above = [...new Set([principal.parentId, campaignOf(state).rootId])].flatMap((id) =>
    id && id !== principal.id ? [must(state.claims, id)] : [],
  );
  const lemmas = shownLemmas(state, family);
  const lemmaTexts = lemmas.map(({ id, statement, claimId }) =>
    citedResult({ ...must(state.claims, claimId), id, statement }, claim),
  );
  const served = lineageOf(state, claim)
    .slice(1)
    .map((one) =>
      titled(
        `## WHERE ATTEMPTS AT ${one.id} STOPPED (yours is a lemma for it)`,
        deadPlansText(one, SHOWN.attemptsAbove),
      ),
    );
  return {
    text: paragraphs(
      titled(
        '## KEPT LEMMAS\nEarlier Provers claim these, and no referee has read them. Cite one by its id, as you would a frozen result: its proof then goes to the referees before yours.\n',
        paragraphs(...lemmaTexts),
      ),
      titled('## LEMMAS THAT FAILED', failures(state, family)),
      titled('## EXPERIMENTS (evidence, not citable)', notebookText(state, [...above, ...family])),
      ...served,
      titled('## DEAD PLANS', deadPlansText(claim)),
      claim.kind === 'weakening' &&
        titled('## WHAT STOPPED THE STATEMENT THAT THIS ONE WEAKENS', above[0]?.obstruction),
    ),
    ids: lemmas.map(({ id }) => id),
  };
}

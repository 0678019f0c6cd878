import { plural } from '../../text/format.ts';
import { HAS_IMPORTS } from '../imports/model.ts';
import { leanBadge } from '../lean/badge.ts';
import { PASSES } from '../limits.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { type RulesVersion, TODAYS_RULES } from '../rules.ts';
import type { State } from '../state.ts';
import { cardsUsedBy, certifiedProof, conditionsOf, foundationsOf } from './dependencies.ts';

/** What stands behind a certified claim. None of it is a guarantee, and each part means something else. */
export interface Backing {
  passes: number;
  /** The version of the rules that it was refereed under, if that is not today's. */
  olderRules?: RulesVersion;
  /** What a conditional claim takes on trust. */
  assumptions: string[];
  models: string[];
  families: string[];
  externallyAudited: boolean;
  /** Such as "Lean-checked (4.33.0)". */
  lean?: string;
  readByPerson: boolean;
}

export function backingOf(state: State, claim: Claim): Backing | undefined {
  const proof = certifiedProof(state, claim);
  if (!proof || !isCitable(claim)) return undefined;
  return {
    passes: Math.min(PASSES, proof.referees.length),
    assumptions: conditionsOf(state, claim),
    olderRules: proof.rules === TODAYS_RULES ? undefined : proof.rules,
    models: [...new Set(proof.referees.map((referee) => referee.model))],
    // Belay cannot know which model wrote an external verdict.
    families: [...new Set(proof.referees.map((referee) => referee.family))].filter((family) => family !== 'external'),
    externallyAudited: proof.externalsClean > 0,
    lean: leanBadge(state, claim),
    readByPerson: claim.readByPerson,
  };
}

/** The results of other campaigns that it rests on, however far down. */
function importsUnder(state: State, claim: Claim): string[] {
  const proof = state.done.get(HAS_IMPORTS) && certifiedProof(state, claim);
  if (!proof) return [];
  const proofs = [proof, ...foundationsOf(state, proof).flatMap((one) => certifiedProof(state, one) ?? [])];
  const texts = proofs
    .flatMap((one) => cardsUsedBy(state, one))
    .flatMap(({ id, citation, imported }) => {
      const word = imported?.confirmed ? ', refereed here too' : imported?.vouched ? ", on the person's word" : '';
      return imported ? [`builds on ${id}, ${citation}${word}`] : [];
    });
  return [...new Set(texts)];
}

export function backingText(state: State, claim: Claim): string {
  const backing = backingOf(state, claim);
  if (!backing) return 'not certified';
  return [
    `refereed: ${backing.passes} clean passes by ${plural(backing.families.length, 'model family', 'model families')} (${backing.models.join(', ')})`,
    ...(backing.olderRules
      ? [`under older rules, version ${backing.olderRules} (\`belay recheck\` sends it to today's referees)`]
      : []),
    backing.externallyAudited ? 'externally audited' : 'no external audit',
    backing.lean
      ? `statement ${backing.lean}, by a proof of its own that says nothing of the written one`
      : 'not Lean-checked',
    backing.readByPerson ? 'read by the person' : 'not read by the person',
    ...importsUnder(state, claim),
  ].join('; ');
}

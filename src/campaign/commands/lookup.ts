import { BadInput } from '../../errors.ts';
import type { Claim, ClaimStatus } from '../model/claim.ts';
import { campaignOf, type State } from '../state.ts';

/** The claim that the person names, in any letter case. With statuses, it must have one of them. */
export function claimNamed(state: State, name: string, ...statuses: ClaimStatus[]): Claim {
  const id = name.toLowerCase() === 'root' ? campaignOf(state).rootId : name.toUpperCase();
  const claim = state.claims.get(id);
  if (!claim) throw new BadInput(`There is no statement ${name}; \`belay status\` lists them.`);
  if (statuses.length > 0 && !statuses.includes(claim.status)) {
    throw new BadInput(`${claim.id} is ${claim.status}, and this needs one that is ${statuses.join(' or ')}.`);
  }
  return claim;
}

export function required(text: string | undefined, what: string): string {
  if (!text?.trim()) throw new BadInput(`The ${what} is empty; give its text.`);
  return text.trim();
}

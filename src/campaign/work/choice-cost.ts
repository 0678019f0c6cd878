import { dollars, plural } from '../../text/format.ts';
import { PASSES } from '../limits.ts';
import type { Campaign } from '../model/campaign.ts';
import type { Choice, GateKind } from '../model/gate.ts';
import type { RoleName } from '../model/role.ts';
import { roundUsd } from './budget.ts';

export const ALL_PASSES: RoleName[] = Array(PASSES).fill('verifier');

/** The calls that a machine names for a choice, with those that follow from them unasked. */
export function callsAfter(kind: GateKind, named: RoleName[] | undefined): RoleName[] | undefined {
  // These gates are about one job, and price only its calls.
  if (!named || kind === 'provider' || kind === 'reply') return named;
  const writesProof = named.includes('prover') || named.includes('reviser');
  return writesProof && !named.includes('verifier') ? [...named, ...ALL_PASSES, 'triage'] : named;
}

/** What a reservation holds beyond the output limit is the prompt's. */
export function withPromptOf(
  { policy, promptsUsd }: Campaign,
  role: RoleName,
  reservedUsd: number,
): Campaign['promptsUsd'] {
  const promptUsd = roundUsd(reservedUsd - (policy.ceilingsUsd[role] ?? 0));
  return { ...promptsUsd, [role]: Math.max(promptUsd, promptsUsd[role] ?? 0) };
}

/** A role's prompt is taken to be as dear as its dearest so far or, before its first call, as the campaign's first. */
function callUsd({ policy, promptsUsd }: Campaign, role: RoleName): number {
  const outputUsd = policy.ceilingsUsd[role] ?? 0;
  return outputUsd > 0 ? outputUsd + (promptsUsd[role] ?? Object.values(promptsUsd)[0] ?? 0) : 0;
}

export function callsUsd(campaign: Campaign, roles: RoleName[]): number {
  return roundUsd(roles.reduce((sum, role) => sum + callUsd(campaign, role), 0));
}

export function withPrice(campaign: Campaign, choice: Choice): Choice {
  const { leadsTo, carriedShare = 0 } = choice;
  if (!leadsTo) return choice;
  const { ceilingsUsd } = campaign.policy;
  const repeatedUsd = leadsTo.reduce((sum, role, index) => sum + (index + 1) * (ceilingsUsd[role] ?? 0), 0);
  const costUsd = roundUsd(callsUsd(campaign, leadsTo) + carriedShare * repeatedUsd);
  const isUnpriced = leadsTo.some((role) => campaign.policy.unpriced?.includes(role));
  return { ...choice, costUsd: costUsd || undefined, isUnpriced: isUnpriced || undefined };
}

export function costText({ costUsd, leadsTo, isUnpriced }: Choice, amount = dollars): string | undefined {
  const calls = leadsTo ? plural(leadsTo.length, 'call') : 'output';
  if (!costUsd) return isUnpriced ? `${calls} of unknown cost` : undefined;
  return `up to ${amount(costUsd)} for ${calls}${isUnpriced ? ', some of unknown cost' : ''}`;
}

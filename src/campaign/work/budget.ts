import { dollars, plural } from '../../text/format.ts';
import { BUDGET_STATES, type BudgetState, type Campaign, type Purchase } from '../model/campaign.ts';
import type { Price, Usage } from '../model-call.ts';

export type { Purchase };

export const THRESHOLDS: Record<BudgetState, number> = { GREEN: 0, AMBER: 0.7, RED: 0.9, RESERVE: 0.97 };

/** To a billionth of a dollar, so that sums do not depend on their order. */
export function roundUsd(usd: number): number {
  return Math.round(usd * 1e9) / 1e9;
}

export function budgetState({ spentUsd, capUsd, baseUsd, floor }: Campaign): BudgetState {
  const reached = (name: BudgetState): boolean =>
    name === floor || (spentUsd > 0 && spentUsd >= roundUsd(baseUsd + THRESHOLDS[name] * (capUsd - baseUsd)));
  return BUDGET_STATES.findLast(reached) ?? 'GREEN';
}

export function costUsd(usage: Usage, price: Price): number {
  const perMillion =
    usage.inputTokens * price.input +
    usage.cacheWriteTokens * price.cache_write +
    usage.cacheReadTokens * price.cache_read +
    usage.outputTokens * price.output;
  return roundUsd(perMillion / 1e6);
}

export function worstCaseUsd(inputTokens: number, maxTokens: number, price: Price): number {
  const dearest = Math.max(price.input, price.cache_write, price.cache_read);
  return roundUsd((inputTokens * dearest + maxTokens * price.output) / 1e6);
}

/** The first state in which such a call may not start. Using the rest of the cap moves it one on. */
function barredAt({ usesRest }: Campaign, opensWork: boolean): BudgetState {
  if (usesRest) return opensWork ? 'RED' : 'RESERVE';
  return opensWork ? 'AMBER' : 'RED';
}

function hasReached(state: BudgetState, mark: BudgetState): boolean {
  return BUDGET_STATES.indexOf(state) >= BUDGET_STATES.indexOf(mark);
}

/** Whether the spending, or a state that the person set, forbids such a call whatever it costs. */
export function barTo(campaign: Campaign, opensWork: boolean): 'floor' | 'state' | undefined {
  if (hasReached(campaign.floor, opensWork ? 'AMBER' : 'RED')) return 'floor';
  return hasReached(budgetState(campaign), barredAt(campaign, opensWork)) ? 'state' : undefined;
}

/** What keeps a call from starting even when nothing else runs. */
export function obstacleTo(campaign: Campaign, purchase: Purchase): 'floor' | 'state' | 'call' | 'passes' | undefined {
  const bar = barTo(campaign, purchase.opensWork);
  if (bar) return bar;
  if (purchase.reserveUsd > leftUsd(campaign)) return 'call';
  return neededUsd(campaign, purchase) > leftUsd(campaign) ? 'passes' : undefined;
}

/** Reservations apart. */
export function leftUsd({ capUsd, spentUsd }: Campaign): number {
  return Math.max(0, roundUsd(capUsd - spentUsd));
}

function neededUsd({ usesRest }: Campaign, { reserveUsd, thenUsd }: Purchase): number {
  return roundUsd(reserveUsd + (usesRest ? 0 : thenUsd));
}

/** Whether an output limit may be lowered to what is left. Without that, one large reservation could strand much of the cap. */
export function mayLowerLimit(campaign: Campaign): boolean {
  return campaign.usesRest === true && !hasReached(budgetState(campaign), 'RED');
}

/** Whether the call could start if the person chose to use the rest of the cap. */
export function restWouldServe(campaign: Campaign, purchase: Purchase): boolean {
  const released = { ...campaign, usesRest: true };
  const reserveUsd = (mayLowerLimit(released) && purchase.leastUsd) || purchase.reserveUsd;
  return !campaign.usesRest && !obstacleTo(released, { ...purchase, reserveUsd });
}

/** `wait`: it may fit once the running calls have ended. Otherwise, the cap at which it could start. */
type Ruling = 'go' | 'wait' | { neededCapUsd: number; purchase: Purchase };

export function mayBuy(campaign: Campaign, purchase: Purchase): Ruling {
  const { spentUsd, reservedUsd, baseUsd } = campaign;
  const fits = roundUsd(neededUsd(campaign, purchase) + reservedUsd) <= leftUsd(campaign);
  if (fits && !barTo(campaign, purchase.opensWork)) return 'go';
  if (reservedUsd > 0) return 'wait';
  const outOfStateUsd = baseUsd + (spentUsd - baseUsd) / THRESHOLDS[purchase.opensWork ? 'AMBER' : 'RED'];
  return { neededCapUsd: Math.max(spentUsd + purchase.reserveUsd + purchase.thenUsd, outOfStateUsd), purchase };
}

/** What the campaign has cost. A command's calls have no price, and must never read as free. */
export function spendingText(
  { spentUsd, capUsd, unpricedCalls, policy }: Campaign,
  priced = `${dollars(spentUsd)} of ${dollars(capUsd)}`,
): string {
  if (unpricedCalls === 0 && !policy.unpriced?.length) return priced;
  const unknown = `${plural(unpricedCalls, 'call')} of unknown cost`;
  return spentUsd > 0 || Object.values(policy.ceilingsUsd).some((usd) => usd > 0)
    ? `${priced}, and ${unknown}`
    : unknown;
}

/** The cost of some calls, of which any may have gone to a command. */
export function amountText(
  { costUsd: usd, isUnpriced }: { costUsd: number; isUnpriced?: boolean },
  priced = dollars(usd),
): string {
  if (!isUnpriced) return priced;
  return usd > 0 ? `over ${priced}` : 'unknown';
}

import { BUDGET_STATES, type BudgetState, type Campaign } from '../model/campaign.ts';
import type { Price, Prompt, Usage } from '../model-call.ts';

const THRESHOLDS: Record<BudgetState, number> = { GREEN: 0, AMBER: 0.7, RED: 0.9, RESERVE: 0.97 };

/** What a request adds to our text: role markers and the vendor's own preamble. */
const FRAMING_TOKENS = 512;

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

/** No tokenizer makes more tokens than there are bytes. */
export function inputTokenBound({ instructions, material, tail }: Prompt): number {
  return Buffer.byteLength(instructions) + Buffer.byteLength(material) + Buffer.byteLength(tail) + FRAMING_TOKENS;
}

export function worstCaseUsd(inputTokens: number, maxTokens: number, price: Price): number {
  const dearest = Math.max(price.input, price.cache_write, price.cache_read);
  return roundUsd((inputTokens * dearest + maxTokens * price.output) / 1e6);
}

export interface Purchase {
  reserveUsd: number;
  /** What must be left over afterwards: a Prover's five passes. */
  thenUsd: number;
  /** It opens new work rather than closing a loop. */
  opensWork: boolean;
}

/** `wait`: it may fit once the running calls have ended. Otherwise, the cap at which it could start. */
type Ruling = 'go' | 'wait' | { neededCapUsd: number };

export function mayBuy(campaign: Campaign, { reserveUsd, thenUsd, opensWork }: Purchase): Ruling {
  const { spentUsd, reservedUsd, capUsd, baseUsd } = campaign;
  const barredAt: BudgetState = opensWork ? 'AMBER' : 'RED';
  const barred = BUDGET_STATES.indexOf(budgetState(campaign)) >= BUDGET_STATES.indexOf(barredAt);
  const neededUsd = spentUsd + reserveUsd + thenUsd;
  if (!barred && roundUsd(neededUsd + reservedUsd) <= capUsd) return 'go';
  if (reservedUsd > 0) return 'wait';
  return { neededCapUsd: Math.max(neededUsd, baseUsd + (spentUsd - baseUsd) / THRESHOLDS[barredAt]) };
}

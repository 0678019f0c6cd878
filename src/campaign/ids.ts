import { shortHash } from '../text/hash.ts';
import type { NewClaim } from './model/claim.ts';
import { campaignOf, type State, updateCampaign } from './state.ts';

/** Intermediates, negations, source cards: the ids that a proof may cite, and that name files. */
const PADDED = new Set(['I', 'N', 'S']);
const CITABLE_ID = /\b[INS]\d{2,}\b/g;

/** Numbers are monotone and never reused. `ahead` skips those that the same decision has already handed out. */
export function nextId<Prefix extends string>(state: State, prefix: Prefix, ahead = 0): `${Prefix}${string}` {
  const number = (campaignOf(state).counters[prefix] ?? 0) + 1 + ahead;
  return `${prefix}${String(number).padStart(PADDED.has(prefix) ? 2 : 1, '0')}`;
}

export function useId(state: State, id: string): void {
  const [, prefix, digits] = /^([A-Z])(\d+)$/.exec(id) ?? [];
  if (!prefix) return;
  updateCampaign(state, ({ counters }) => ({
    counters: { ...counters, [prefix]: Math.max(counters[prefix] ?? 0, Number(digits)) },
  }));
}

/** A claim as job keys name it: with its wording, so that a recorded reply never meets another statement. */
export function claimKey(claim: NewClaim & { question?: string }): string {
  return `${claim.id}-${shortHash(claim.question ?? claim.statement).slice(0, 8)}`;
}

export function citableIdsIn(text: string): string[] {
  return text.match(CITABLE_ID) ?? [];
}

export function withIdsRenamed(text: string, names: Map<string, string>): string {
  return text.replace(CITABLE_ID, (id) => names.get(id) ?? id);
}

import { STANDING_MEANINGS, type Standing, standingMatters } from './support.ts';
import type { Step } from './types.ts';

/** How a picture shows a step. Each sign has a symbol, so that colour is never the only signal. */
export type Sign = Standing | 'other';

export const SIGNS: Record<Sign, { symbol: string; label: string; meaning: string }> = {
  rejected: { symbol: '×', label: 'rejected', meaning: STANDING_MEANINGS.rejected },
  contested: { symbol: '!', label: 'contested', meaning: STANDING_MEANINGS.contested },
  'not-proved': { symbol: '~', label: 'not proved', meaning: STANDING_MEANINGS['not-proved'] },
  unchecked: { symbol: '?', label: 'unchecked', meaning: STANDING_MEANINGS.unchecked },
  confirmed: { symbol: '✓', label: 'confirmed', meaning: STANDING_MEANINGS.confirmed },
  other: { symbol: '·', label: 'other kinds', meaning: 'the audit asks for no check of it' },
};

export function signOf(step: Step, standing: Standing): Sign {
  return standingMatters(step, standing) ? standing : 'other';
}

import { reviewInstructions } from '../agents/brief.ts';
import { changesFor } from '../campaign/review/commands.ts';
import type { Paper } from '../campaign/review/model.ts';
import { paperText, portionText } from '../campaign/review/request.ts';
import type { State } from '../campaign/state.ts';
import { costUsd, roundUsd } from '../campaign/work/budget.ts';
import { routeFor } from './routes.ts';
import type { Settings } from './settings.ts';

/** Guesses, not bounds: LaTeX is dense in tokens, and most of a reply is thinking. */
const CHARACTERS_PER_TOKEN = 3;
const OUTPUT_TOKENS = { verifier: 12_000, triage: 5000 };

/** What refereeing the rest of a paper is likely to cost, if each portion needs one Triage. */
export function reviewEstimate(state: State, paper: Paper, settings: Settings): { requests: number; usd: number } {
  const { outdated, due } = changesFor(state, paper);
  const open = state.portions
    .open()
    .filter(({ id, status }) => status === 'open' && !outdated.some((one) => one.id === id));
  const portions = [...open, ...due.map((items) => ({ keys: items.map(({ key }) => key) }))];
  const tokensIn = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);
  const shared = tokensIn(paperText(paper));
  const own = tokensIn(portionText(paper, { keys: portions.flatMap(({ keys }) => keys) }));
  const count = portions.length;
  const costs = (['verifier', 'triage'] as const).map((role) => {
    const prefix = shared + tokensIn(reviewInstructions(role));
    const price = count > 0 && routeFor(settings, role).priceAt(prefix + own / count);
    const cached = { cacheWriteTokens: prefix, cacheReadTokens: prefix * (count - 1) };
    return price ? costUsd({ ...cached, inputTokens: own, outputTokens: OUTPUT_TOKENS[role] * count }, price) : 0;
  });
  return { requests: count, usd: roundUsd(costs.reduce((sum, cost) => sum + cost)) };
}

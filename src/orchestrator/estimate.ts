import { reviewInstructions } from '../agents/brief.ts';
import { PASSES } from '../campaign/limits.ts';
import { certifiable } from '../campaign/review/certify.ts';
import { changesFor } from '../campaign/review/commands.ts';
import type { Paper } from '../campaign/review/model.ts';
import { paperText, portionText } from '../campaign/review/request.ts';
import { Submissions } from '../campaign/review/submissions.ts';
import type { State } from '../campaign/state.ts';
import { costUsd, roundUsd } from '../campaign/work/budget.ts';
import { routeFor } from './routes.ts';
import type { Settings } from './settings.ts';

/** Guesses, not bounds: LaTeX is dense in tokens, and most of a reply is thinking. */
const CHARACTERS_PER_TOKEN = 3;
const OUTPUT_TOKENS = { verifier: 12_000, triage: 5000 };

export interface Estimate {
  requests: number;
  toCertify: number;
  usd: number;
}

const tokensIn = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

/** Of some calls on one cached prefix, with `own` tokens among them after it. */
function callsUsd(settings: Settings, role: 'verifier' | 'triage', count: number, shared: number, own: number): number {
  const prefix = shared + tokensIn(reviewInstructions(role));
  const price = count > 0 && routeFor(settings, role).priceAt(prefix + own / count);
  const cached = { cacheWriteTokens: prefix, cacheReadTokens: prefix * (count - 1) };
  return price ? costUsd({ ...cached, inputTokens: own, outputTokens: OUTPUT_TOKENS[role] * count }, price) : 0;
}

/** What refereeing the rest of a paper, and certifying a statement, is likely to cost if each round needs one Triage. */
export function reviewEstimate(state: State, paper: Paper, settings: Settings, certify?: string): Estimate {
  const { outdated, due } = changesFor(state, paper);
  const open = state.portions
    .open()
    .filter(({ id, status }) => status === 'open' && !outdated.some((one) => one.id === id));
  const requests = open.length + due.length;
  const shared = tokensIn(paperText(paper));
  const own = tokensIn(
    portionText(paper, { keys: [...open.flatMap(({ keys }) => keys), ...due.flat().map(({ key }) => key)] }),
  );
  const submissions = new Submissions(state, paper);
  const under = certify === undefined ? [] : submissions.under([certifiable(paper, certify)]);
  const bundles = under
    .filter((item) => item.proofs.length > 0 && !submissions.of(item))
    .map(({ key }) => shared + tokensIn(portionText(paper, { keys: [key] })));
  const costs = [
    callsUsd(settings, 'verifier', requests, shared, own) + callsUsd(settings, 'triage', requests, shared, own),
    ...bundles.map(
      (tokens) => callsUsd(settings, 'verifier', PASSES, tokens, 0) + callsUsd(settings, 'triage', 1, tokens, 0),
    ),
  ];
  return { requests, toCertify: bundles.length, usd: roundUsd(costs.reduce((sum, cost) => sum + cost)) };
}

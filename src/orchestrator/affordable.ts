import type { Campaign } from '../campaign/model/campaign.ts';
import type { Job } from '../campaign/model/job.ts';
import { campaignOf } from '../campaign/state.ts';
import { leftUsd, mayLowerLimit } from '../campaign/work/budget.ts';
import type { Writer } from '../store/writer.ts';
import { planCall } from './calls.ts';
import type { Route } from './routes.ts';
import type { Settings } from './settings.ts';

/** With less, a model that thinks is unlikely to write anything. */
const LEAST_TOKENS = 16_000;

type Plan = ReturnType<typeof planCall>;

/** A job's next call. If the person is using the rest of the cap, its output limit is lowered to what that pays for. */
export function planAffordableCall(
  writer: Writer,
  settings: Settings,
  job: Job,
  route: Route,
  campaign: Campaign = campaignOf(writer.state),
): Plan {
  const withLimit = (maxTokens: number): Plan => planCall(writer, settings, job, { ...route, maxTokens });
  const whole = planCall(writer, settings, job, route);
  const [wholeUsd, wholeTokens] = [whole.purchase.reserveUsd, whole.started.maxTokens];
  if (wholeUsd <= leftUsd(campaign) || wholeTokens <= LEAST_TOKENS) return whole;
  const leastUsd = withLimit(LEAST_TOKENS).purchase.reserveUsd;
  if (!mayLowerLimit(campaign) || leastUsd > leftUsd(campaign))
    return { ...whole, purchase: { ...whole.purchase, leastUsd } };
  const share = (leftUsd(campaign) - leastUsd) / (wholeUsd - leastUsd);
  return withLimit(LEAST_TOKENS + Math.floor(share * (wholeTokens - LEAST_TOKENS)));
}

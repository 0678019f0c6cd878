import { targetOf } from '../campaign/method.ts';
import { type Claim, isCitable } from '../campaign/model/claim.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { chainOf } from '../campaign/status.ts';
import { inline } from './markdown.ts';
import { type Result, resultOf } from './results.ts';

/** The chain, read once for all the reports that are made at one moment. */
export interface Overview {
  state: State;
  /** An imported record has none. */
  root?: Claim;
  target?: Claim;
  claims: Claim[];
  /** In the order of certification, so that each comes after those it cites. */
  results: Result[];
}

export function overviewOf(state: State): Overview {
  const claims = chainOf(state);
  const undoubted = new Set<string>();
  const results = claims
    .filter(isCitable)
    .sort((a, b) => Number(a.proofId?.slice(1)) - Number(b.proofId?.slice(1)))
    .flatMap((claim) => resultOf(state, claim, undoubted) ?? []);
  return { state, root: state.claims.get(campaignOf(state).rootId), target: targetOf(state), claims, results };
}

interface DeadPlan {
  name: string;
  plan?: string;
  reason: string;
  cycle?: number;
}

export function deadPlansOf(claim: Claim): DeadPlan[] {
  return claim.attempts.flatMap(({ number, plan, ended, cycle }) => {
    if (!ended || ended.certified) return [];
    const name = `${claim.id}, attempt ${number}${plan ? ` (${plan.text})` : ''}`;
    return [{ name, plan: plan?.text, reason: ended.reason, cycle }];
  });
}

/** What stands between the campaign and a signed result, nearest first. */
export function remainingOf({ state, root, target, claims, results }: Overview): string[] {
  const isResolved = results.some(({ limit }) => !limit);
  const unproved = claims.filter(
    (claim) =>
      !isResolved &&
      (claim.status === 'open' ||
        (claim.id === root?.id && !isCitable(claim)) ||
        claim.status === 'suspended' ||
        claim.status === 'set-aside'),
  );
  const { outcome, mode } = campaignOf(state);
  if (outcome === 'settled') return [];
  return [
    ...results.flatMap(({ claim, doubt }) => (doubt ? [`Settle the doubt about ${claim.id}: ${doubt}`] : [])),
    ...unproved
      .toSorted((a, b) => Number(b.id === target?.id) - Number(a.id === target?.id))
      .map(({ id, status, statement, attempts }) => {
        const defect = attempts.findLast(({ ended }) => ended?.survivingDefect)?.ended?.survivingDefect;
        return `${id} (${status}): ${inline(statement, 600)}${defect ? ` Surviving defect: ${inline(defect, 300)}` : ''}`;
      }),
    ...results.flatMap(({ claim, conditions }) => conditions.map((one) => `${claim.id} assumes ${one}`)),
    ...(isResolved && outcome === 'open' && mode !== 'verify' && mode !== 'prove'
      ? ['An external audit or a waiver, and your signature']
      : []),
  ].map((line) => inline(line));
}

import type { Agenda } from '../agenda.ts';
import { type Attempt, attemptsThisRound, type Claim } from '../model/claim.ts';
import { verdictOf } from '../model/job.ts';
import { jobsOf } from '../state.ts';
import { longSearchOn } from './counterexample.ts';
import { familyOf, serves, wordingOf } from './family.ts';
import { openGoals } from './goals.ts';
import { followsHarness, fruitlessWaves, isDirect, isExhausted, standingOf } from './progress.ts';
import { plansFor, wantsPlans } from './strategy.ts';

/** The plan of each Prover of the next wave, or nothing while the Strategist is at work. */
function nextPlans(agenda: Agenda, claim: Claim, made: Attempt[]): Attempt['plan'][] | undefined {
  const { state, campaign } = agenda;
  const isHarness = followsHarness(campaign);
  // What has just been settled may be all that was missing.
  if (!isHarness && made.length > 0 && fruitlessWaves(state, claim) === 0) return [undefined];
  const plans = wantsPlans(agenda, claim, made) ? plansFor(agenda, claim) : [];
  if (!plans) return undefined;
  const tried = claim.attempts.flatMap(({ plan }) => plan ?? []);
  const untried = plans.filter(
    ({ id, text }) => !tried.some((dead) => dead.id === id || (!isHarness && wordingOf(dead.text) === wordingOf(text))),
  );
  // Past half of the cap, one Prover at a time.
  const width = campaign.spentUsd > campaign.capUsd / 2 ? 1 : campaign.policy.provers;
  if (untried.length > 0)
    return untried.slice(0, isHarness ? Math.min(width, claim.attemptLimit - made.length) : width);
  return Array(isHarness || made.length === 0 ? 1 : width).fill(undefined);
}

export function startWave(agenda: Agenda, claim: Claim): void {
  const made = attemptsThisRound(claim);
  const wave = {
    cycle: (made.at(-1)?.cycle ?? 0) + 1,
    before: standingOf(agenda.state, claim),
    direct: isDirect(agenda.campaign, claim) || undefined,
  };
  const attempts = nextPlans(agenda, claim, made)?.map((plan, index) => ({
    number: claim.attempts.length + 1 + index,
    ...wave,
    plan,
  }));
  if (attempts) agenda.record({ type: 'attempts_started', claimId: claim.id, attempts });
}

/** Whether the last wave is over: its proofs, its goals, its lemmas, and the claim's sanity check. */
export function isWaveOver(agenda: Agenda, claim: Claim): boolean {
  const { state, campaign } = agenda;
  if (claim.attempts.some(({ ended }) => !ended)) return false;
  if (followsHarness(campaign) || attemptsThisRound(claim).length === 0) return true;
  // What the sanity check finds may spare the next Provers their work, or show them the way. It is the Refuter's
  // oldest job on the claim; no later one is waited for, nor is this one once it has become a long search.
  const isRefuterBusy = jobsOf(state, 'refuter', claim.id)[0]?.status === 'open' && !longSearchOn(state, claim);
  if (isRefuterBusy || !openGoals(agenda, claim)) return false;
  const onlyAwaitsSearch = (goal: Claim): boolean =>
    longSearchOn(state, goal)?.status === 'open' && isExhausted(state, goal);
  return familyOf(state, claim).every(
    (one) => one === claim || !serves(one) || one.status !== 'open' || onlyAwaitsSearch(one),
  );
}

/** A card that was asked for, or the result of a long search, earns a failed statement fresh attempts if no Prover has seen it. */
export function reviveOnNews(agenda: Agenda, claim: Claim): boolean {
  const { state } = agenda;
  const asked = new Set(familyOf(state, claim).flatMap(({ id }) => state.requests.of(id).map((request) => request.id)));
  const cards = asked.size > 0 ? state.cards.all().filter(({ requestId }) => asked.has(requestId ?? '')) : [];
  const search = longSearchOn(state, claim);
  const finding = search?.status === 'done' ? verdictOf(search) : undefined;
  const news = [
    ...cards.map(({ id }) => ({ id, reason: `the source card ${id} has arrived` })),
    ...(finding ? [{ id: finding.id, reason: 'a long search has ended' }] : []),
  ].map((item) => ({ ...item, key: `revived/${claim.id}/${item.id}` }));
  const unseen = news.find(
    ({ id, key }) => !agenda.isDone(key) && !jobsOf(state, 'prover', claim.id).some(({ shown }) => shown.includes(id)),
  );
  if (!unseen) return false;
  const { id, key, reason } = unseen;
  agenda.record(
    { type: 'noted', key, text: `${id} is new to ${claim.id}`, claimId: claim.id },
    { type: 'claim_revived', id: claim.id, reason },
  );
  return true;
}

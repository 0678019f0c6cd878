import type { Agenda } from '../agenda.ts';
import type { Claim } from '../model/claim.ts';
import { runAttempts } from '../proving/attempt.ts';
import { campaignOf, must, type State } from '../state.ts';
import { runTeam } from '../teams/index.ts';
import { hearChallenge, hearLateVerdicts } from './challenge.ts';
import { freeConditional } from './conditions.ts';
import { pinContract } from './contract.ts';
import { afterRefutation, hearCounterexamples } from './counterexample.ts';
import { runErrands } from './errands.ts';
import { planLadder } from './ladder.ts';
import { lift } from './lift.ts';
import { prospect } from './prospect.ts';
import { climb } from './rung.ts';
import { signOff } from './sign-off.ts';
import { manageSources } from './sources.ts';

/** The one statement in flight: the first that is open, once nothing below it waits for a follow-up. */
export function targetOf(state: State): Claim | undefined {
  const { order, rootId } = campaignOf(state);
  if (['frozen', 'refuted', 'settled'].includes(state.claims.get(rootId)?.status ?? '')) return undefined;
  for (const id of order) {
    const claim = must(state.claims, id);
    if (claim.followUp) return undefined;
    if (claim.status === 'open') return claim;
  }
  return undefined;
}

function climbLadder(agenda: Agenda): void {
  const { campaign, state } = agenda;
  const target = targetOf(state);
  if (!target) return;
  if (campaign.mode === 'ladder' && !campaign.ladderApproved) {
    const root = must(state.claims, campaign.rootId);
    if (pinContract(agenda, root)) planLadder(agenda, root);
  } else {
    climb(agenda, target);
  }
}

export function runCampaign(agenda: Agenda): void {
  const { campaign, state } = agenda;
  if (campaign.mode === 'prospect') prospect(agenda);
  if (campaign.mode === 'imported' || campaign.mode === 'prospect') return;
  manageSources(agenda);
  if (['ladder', 'prove', 'verify'].includes(campaign.mode)) climbLadder(agenda);
  else runTeam(agenda);

  for (const claim of state.claims.open()) {
    if (claim.challenge) hearChallenge(agenda, claim);
    if (claim.status === 'conditional') freeConditional(agenda, claim);
    if (claim.followUp) (claim.status === 'refuted' ? afterRefutation : lift)(agenda, claim);
    if (claim.status !== 'open') continue;
    // Work that has begun is finished, even when another statement has since been put ahead of it.
    runAttempts(agenda, claim);
    if (!campaign.order.includes(claim.id)) climb(agenda, claim);
  }
  hearCounterexamples(agenda);
  hearLateVerdicts(agenda);
  runErrands(agenda);
  signOff(agenda);
}

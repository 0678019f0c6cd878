import type { Agenda } from './agenda.ts';
import { hearAmendment } from './amend/gate.ts';
import { sendOldProof } from './amend/old-proofs.ts';
import { runAttempts } from './attack/attempt.ts';
import { afterRefutation, hearCounterexamples, survivesRefuter } from './attack/counterexample.ts';
import { isExhausted, strategyOf } from './attack/progress.ts';
import { recallSpares } from './attack/spare.ts';
import { hearCardChallenges, hearChallenge, hearLateVerdicts } from './certification/challenge.ts';
import { freeConditional } from './certification/conditions.ts';
import { hearRechecks } from './certification/older-rules.ts';
import { signOff } from './certification/sign-off.ts';
import { pinContract } from './contract/pin.ts';
import { followRefereedImports } from './imports/machine.ts';
import { climb } from './ladder/climb.ts';
import { planLadder } from './ladder/plan.ts';
import type { Claim } from './model/claim.ts';
import { lift } from './retreat/lift.ts';
import { isHeldByPerson } from './retreat/read-through.ts';
import { reviewPaper } from './review/machine.ts';
import { prospect } from './sources/prospect.ts';
import { manageSources } from './sources/requests.ts';
import { scout } from './sources/scout.ts';
import { campaignOf, jobsOf, must, type State } from './state.ts';
import { runTeam } from './teams/index.ts';
import { runErrands } from './work/errands.ts';

/** The one statement in flight: the first that is open, once nothing below it waits for a follow-up. */
export function targetOf(state: State): Claim | undefined {
  const { ladder, rootId } = campaignOf(state);
  if (['frozen', 'refuted', 'settled'].includes(state.claims.get(rootId)?.status ?? '')) return undefined;
  for (const id of ladder) {
    const claim = must(state.claims, id);
    if (claim.followUp) return undefined;
    if (claim.status === 'open') return claim;
  }
  return undefined;
}

/** One Prover goes straight at the conjecture, beside the Scout and the Refuter. A ladder is planned only if that fails. */
function approach(agenda: Agenda, root: Claim): void {
  const { campaign, state } = agenda;
  if (!pinContract(agenda, root)) return;
  const isPlanning = jobsOf(state, 'planner', root.id).length > 0;
  const goesDirect = strategyOf(campaign).direct && (!isPlanning || root.attempts.some(({ direct }) => direct));
  if (goesDirect) climb(agenda, root);
  // Side by side: neither waits for the other.
  const isSurveyed = [scout(agenda, root), survivesRefuter(agenda, root)].every(Boolean);
  if (isSurveyed && (!goesDirect || isPlanning || isExhausted(state, root) || isHeldByPerson(state, root)))
    planLadder(agenda, root);
}

function climbLadder(agenda: Agenda): void {
  const { campaign, state } = agenda;
  const target = targetOf(state);
  if (!target) return;
  if (campaign.mode === 'ladder' && !campaign.ladderApproved) approach(agenda, must(state.claims, campaign.rootId));
  else climb(agenda, target);
}

export function runCampaign(agenda: Agenda): void {
  const { campaign, state } = agenda;
  if (campaign.mode === 'prospect') prospect(agenda);
  if (campaign.mode === 'imported' || campaign.mode === 'prospect') return;
  followRefereedImports(agenda);
  hearAmendment(agenda);
  manageSources(agenda);
  if (['ladder', 'prove', 'verify'].includes(campaign.mode)) climbLadder(agenda);
  else if (campaign.mode === 'review') reviewPaper(agenda);
  else runTeam(agenda);

  for (const claim of state.claims.open()) {
    if (claim.challenge) hearChallenge(agenda, claim);
    if (claim.status === 'conditional') freeConditional(agenda, claim);
    if (claim.followUp) (claim.status === 'refuted' ? afterRefutation : lift)(agenda, claim);
    if (claim.status !== 'open') continue;
    recallSpares(agenda, claim);
    sendOldProof(agenda, claim);
    // Work that has begun is finished, even when another statement has since been put ahead of it.
    runAttempts(agenda, claim);
    if (!campaign.ladder.includes(claim.id)) climb(agenda, claim);
  }
  hearCounterexamples(agenda);
  hearCardChallenges(agenda);
  hearLateVerdicts(agenda);
  hearRechecks(agenda);
  runErrands(agenda);
  signOff(agenda);
}

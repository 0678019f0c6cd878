import { BadInput } from '../../errors.ts';
import { oneLine } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { negationsOf } from '../certification/freeze.ts';
import type { ProofStep } from '../certification/model.ts';
import { negationClaim } from '../certification/negation.ts';
import { remarkText, withRemarks } from '../certification/remarks.ts';
import { handIn } from '../certification/submission.ts';
import { pinContract } from '../contract/pin.ts';
import type { Event } from '../events.ts';
import { TEAM_ARCHITECTURES } from '../model/campaign.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { campaignOf, must, type State } from '../state.ts';
import type { TeamStep } from './steps.ts';
import { supportOf } from './support.ts';
import { isTeamMode, MARKS } from './turns.ts';
import { claimWords, teamVerdict } from './verdict.ts';

/** The verdict with its load-bearing support, as a proof. Briefs, ideas and checks are remarks, and never reach a referee. */
function verdictProof(state: State, verdict: TeamStep): ProofStep[] {
  const { all, loadBearing } = supportOf(state, verdict);
  const steps = [...loadBearing, verdict].filter(({ kind }) => ['lemma', 'computation', 'verdict'].includes(kind));
  const kept = new Set(steps.map(({ id }) => id));
  const remarksOn = ({ id, uses }: TeamStep): string[] =>
    all.filter((other) => !kept.has(other.id) && (uses.includes(other.id) || other.about.includes(id))).map(remarkText);
  return steps.map((step) =>
    withRemarks(
      {
        id: step.id,
        kind: step === verdict ? 'verdict' : step.kind === 'computation' ? 'computation' : 'lemma',
        proved: step.status === 'proved',
        statement: step.statement,
        argument: step.argument,
        uses: step.uses.filter((id) => kept.has(id)),
        origins: [step.id],
        runs: step.runs,
        remarks: step.remarks,
      },
      remarksOn(step),
    ),
  );
}

/** The person's order to put R's verdict before the five passes. */
export function certifyVerdictEvents(state: State): Event[] {
  const { mode, rootId } = campaignOf(state);
  if (!isTeamMode(mode))
    throw new BadInput(`Only a run of ${TEAM_ARCHITECTURES.join(', ')} has a verdict; name a kept lemma instead.`);
  const verdict = teamVerdict(state);
  if (!verdict) throw new BadInput('R has written no verdict; `belay status` says what the run waits for.');
  if (verdict.status !== 'proved')
    throw new BadInput(`${claimWords(verdict)} (status ${verdict.status}); only a complete one can be certified.`);
  if (state.done.get(MARKS.certify))
    throw new BadInput('The verdict has already been sent to the referees; `belay status` says where it stands.');
  const { status } = must(state.claims, rootId);
  if (status !== 'open') throw new BadInput(`The conjecture is ${status}, and this needs one that is open.`);
  return [{ type: 'noted', key: MARKS.certify, claimId: rootId, text: "You sent R's verdict to the five passes" }];
}

function reportFailure(agenda: Agenda, claim: Claim): void {
  const ended = claim.attempts.every((attempt) => attempt.ended) && claim.attempts.at(-1)?.ended;
  if (!ended || isCitable(claim) || agenda.isDone(MARKS.notCertified)) return;
  const text = `R's claim was not certified: ${oneLine(claim.reason ?? ended.reason, 200)}`;
  agenda.record({ type: 'noted', key: MARKS.notCertified, alert: 'result', claimId: claim.id, text });
}

/** Contract first, then the proof is handed in like any other. The five passes and the sign-off follow by themselves. */
export function certifyVerdict(agenda: Agenda, verdict: TeamStep): void {
  const { state, campaign } = agenda;
  const root = must(state.claims, campaign.rootId);
  const isHandedIn = agenda.isDone(MARKS.handedIn);
  if (!isHandedIn && (root.status !== 'open' || !pinContract(agenda, root))) return;
  const claim =
    verdict.outcome === 'refuted'
      ? negationsOf(state, root).find(({ id }) => agenda.isDone(`${MARKS.negated}/${id}`))
      : root;
  if (!claim) {
    const negation = negationClaim(state, root, 0);
    const text = `R's disproof is refereed as ${negation.id}`;
    agenda.record(
      { type: 'claim_added', claim: negation },
      { type: 'noted', key: `${MARKS.negated}/${negation.id}`, text },
    );
  } else if (isHandedIn) {
    reportFailure(agenda, claim);
  } else {
    agenda.record(...handIn(state, claim, { own: false, steps: verdictProof(state, verdict), shown: [] }), {
      type: 'noted',
      key: MARKS.handedIn,
      claimId: claim.id,
      text: `The support of ${verdict.id} is handed in as a proof of ${claim.id}`,
    });
  }
}

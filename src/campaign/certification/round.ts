import { plural } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { AMBER_FIRST_PASSES } from '../limits.ts';
import { requestSources } from '../sources/requests.ts';
import { budgetState } from '../work/budget.ts';
import { workOf } from './assumptions.ts';
import { findingsForTriage, findingText } from './findings.ts';
import type { Proof } from './model.ts';
import { hasFirstPassAlone, type Pass, type Review, reviewOf } from './review.ts';
import type { RuledFinding } from './rulings.ts';
import type { TriageAsk } from './triage.ts';

function askReferee(agenda: Agenda, proof: Proof, pass: Pass): void {
  const { claimId, id: proofId } = proof;
  const { external } = pass;
  for (const key of pass.jobKeys) {
    if (external) {
      const given = (): { report: { text: string } } => ({ report: { text: external.text } });
      agenda.job({ key, role: 'clerk', label: `Read the external verdict on ${claimId}`, claimId, proofId, given });
    } else {
      agenda.job({
        key,
        role: 'verifier',
        label: `Referee ${claimId}, pass ${pass.id}`,
        claimId,
        proofId,
        seat: Number(pass.id),
      });
    }
  }
}

/** Short money defers passes; it never lowers their number. */
function passesToRun({ campaign, state }: Agenda, proof: Proof, review: Review): Pass[] {
  const seats = review.passes.filter((pass) => !pass.external);
  const isAlone = hasFirstPassAlone(state, proof);
  const first = seats.slice(0, isAlone ? 1 : budgetState(campaign) === 'AMBER' ? AMBER_FIRST_PASSES : seats.length);
  const goOn = review.outcome !== 'upheld' && first.every((pass) => (isAlone ? pass.state === 'clean' : pass.finished));
  return review.passes.filter(
    (pass) => !pass.finished && (goOn || pass.started || pass.external || first.includes(pass)),
  );
}

function askPerson(agenda: Agenda, proof: Proof, ruled: RuledFinding): void {
  const { finding, standing, gateKey } = ruled;
  const needsSource = standing === 'needs-source';
  if (needsSource) requestSources(agenda, gateKey, proof.claimId, [{ citation: workOf(ruled), need: finding.text }]);
  const question = finding.binding
    ? `You upheld a finding against ${proof.claimId}, and its passage is still there. Triage would now dismiss it. Does it stand?`
    : `Triage did not settle a class ${finding.class} finding against ${proof.claimId}. Does it stand?`;
  agenda.gate(gateKey, () => ({
    kind: 'finding',
    claimId: proof.claimId,
    question: needsSource
      ? `A finding against ${proof.claimId} needs a source. Add the source, or rule on it yourself.`
      : question,
    evidence: [
      { heading: 'The finding', text: findingText(ruled) },
      ...(finding.report ? [{ heading: "The rest of the referee's report", text: finding.report }] : []),
      { heading: 'All that the referees saw', text: proof.bundle },
    ],
    choices: [
      { id: 'uphold', label: 'It stands: the proof must change', leadsTo: ['reviser'] },
      { id: 'dismiss', label: 'It is mistaken or harmless' },
    ],
    recommended: 'uphold',
  }));
}

function askTriage(agenda: Agenda, proof: Proof, { key, findings }: TriageAsk): void {
  agenda.job({
    key,
    role: 'triage',
    label: `Triage ${plural(findings.length, 'finding')} against ${proof.claimId}`,
    claimId: proof.claimId,
    proofId: proof.id,
    given: () => ({ findings: findingsForTriage(findings) }),
  });
}

/** Asks for the passes and Triage calls that are still worth buying, and says whether there are any. */
function askModels(agenda: Agenda, proof: Proof, review: Review, isLost: boolean): boolean {
  const passes = passesToRun(agenda, proof, review);
  // Once a finding is upheld, the others go on to the next text. Where none follows, "minor" waits for second opinions.
  const isSettled = isLost && (agenda.campaign.repair || review.severity === 'major');
  const asks = review.triageAsks.filter(
    ({ number, key }) => !isSettled || number === 1 || agenda.state.jobs.get(key)?.status === 'open',
  );
  for (const pass of passes) askReferee(agenda, proof, pass);
  for (const ask of asks) askTriage(agenda, proof, ask);
  return passes.length + asks.length > 0;
}

/** One verification round: passes, Triage, and the person where Triage cannot decide. Gives the review once it is over. */
export function runRound(agenda: Agenda, proof: Proof): Review | undefined {
  const review = reviewOf(agenda.state, proof);
  // A certified proof may have outlived an upheld external finding; each new verdict is still heard in full.
  const isLost = review.outcome === 'upheld' && proof.status === 'in-review';
  const isBusy = askModels(agenda, proof, review, isLost);
  if (isLost) return isBusy ? undefined : review;

  // The person is asked once the models have finished, and a question that is open stays open.
  const undecided = review.findings.filter(({ standing }) => standing === 'escalated' || standing === 'needs-source');
  const isAsking = undecided.some(({ gateKey }) => agenda.state.gates.of(gateKey).length > 0);
  if (!isBusy || isAsking) for (const ruled of undecided) askPerson(agenda, proof, ruled);
  const isOver = !isBusy && undecided.length === 0 && review.outcome !== 'pending';
  return isOver ? review : undefined;
}

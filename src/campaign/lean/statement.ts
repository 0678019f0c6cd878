import { paragraphs, plural, titled } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { certifiedProof } from '../certification/dependencies.ts';
import { claimKey } from '../ids.ts';
import type { Claim } from '../model/claim.ts';
import type { Material } from '../model/job.ts';
import type { State } from '../state.ts';
import { borrowable, sourceOfAxiom } from './axioms.ts';
import { type Formalization, LEAN_FILES, type LeanFile, type StatementRun } from './model.ts';
import { roundTrip, statementPage } from './round-trip.ts';
import { leanJob, runLean, settingText } from './runs.ts';
import { feedback, gaveUp, leftToPerson } from './setbacks.ts';
import { codeOf, disguiseIn } from './source.ts';

/** Only statements of other results: nothing of the proof's own text. */
function draftingTask(state: State, claim: Claim, row: Formalization): Material {
  const ids = certifiedProof(state, claim)?.cites ?? [];
  const results = paragraphs(...ids.map((id) => borrowable(state, claim, id)));
  const axioms = titled('## RESULTS THAT MAY BE DECLARED AS AXIOMS\n', results) || 'Declare no axiom.';
  return { text: paragraphs(`Write Statement.lean. ${settingText(row)}`, axioms), ids };
}

function draft(agenda: Agenda, claim: Claim, row: Formalization): undefined {
  const { leanTries } = agenda.campaign.policy;
  if (row.requests === 0) return undefined;
  if (row.draftTries >= leanTries)
    return agenda.record(gaveUp(claim.id, `no usable Lean statement in ${plural(leanTries, 'try', 'tries')}`));
  const job = leanJob(agenda, {
    // A dropped job is done for good, so a new request needs a new key.
    key: `formalizer/${claimKey(claim)}/request-${row.requests}/draft-${row.drafts + 1}`,
    role: 'formalizer',
    label: `State ${claim.id} in Lean`,
    claimId: claim.id,
    given: () => ({
      task: draftingTask(agenda.state, claim, row),
      note: { text: paragraphs(...row.notes) },
      lean: {
        text: paragraphs(titled('## THE LAST DRAFT', row.statement?.text), titled('## WHY IT CAME BACK', row.returned)),
      },
    }),
  });
  if (!job) return undefined;
  const code = job.steps.map(codeOf).findLast(Boolean);
  return agenda.record(
    code
      ? { type: 'lean_statement_drafted', claimId: claim.id, text: `${code}\n` }
      : gaveUp(claim.id, 'the Formalizer gave no statement'),
  );
}

/** Why a statement cannot be approved as it stands. */
export function statementProblem(state: State, claim: Claim, file: LeanFile, run: StatementRun): string | undefined {
  if (run.reason) return run.reason;
  const unbacked = run.axioms.find(({ name }) => !sourceOfAxiom(state, claim, name));
  if (unbacked)
    return `No source card or earlier frozen result stands behind the axiom \`${unbacked.name}\`. Remove it, or begin its name with the id of one, as in \`S01_name\`.`;
  const disguise = file.by === 'model' && disguiseIn(file.text);
  return disguise
    ? `${LEAN_FILES.statement} holds \`${disguise}\`. Use plain definitions: no strings, notation, macros or commands that run code.`
    : undefined;
}

/** Phase 1: from the Contract to a statement that compiles and that the person has approved. */
export function pinStatement(agenda: Agenda, claim: Claim, row: Formalization): undefined {
  const { statement } = row;
  const claimId = claim.id;
  if (!statement || row.returned !== undefined) return draft(agenda, claim, row);
  const run = runLean(agenda, 'lean-statement', row);
  if (!run) return undefined;
  const pin = (gateKey: string): undefined =>
    agenda.record({ type: 'lean_statement_pinned', claimId, hash: statement.hash, gateKey });

  const problem = statementProblem(agenda.state, claim, statement, run);
  if (!problem && statement.editedAt) return pin(statement.editedAt);
  if (problem && !statement.editedAt) {
    return agenda.record(
      { type: 'lean_statement_returned', claimId, reason: feedback(problem, run.remarks) },
      ...(statement.by === 'person' ? [leftToPerson(claimId, problem)] : []),
    );
  }
  const trip = problem ? { problem } : roundTrip(agenda, claim, statement, run);
  if (!trip) return undefined;
  const gateKey = `lean-statement/${claimKey(claim)}/draft-${row.drafts}`;
  const answer = agenda.gate(gateKey, () => statementPage(agenda.state, claim, statement, run, trip));
  if (!answer) return undefined;
  if (answer.choice === 'decline')
    return agenda.record({
      type: 'formalization_stopped',
      claimId,
      reason: 'you declined to formalize it',
      alert: false,
    });
  if (answer.choice === 'redraft') {
    const reason = feedback(problem ?? 'The mathematician did not approve it.', run.remarks);
    return agenda.record({ type: 'lean_statement_returned', claimId, reason, note: answer.note });
  }
  const text = answer.edited ?? statement.text;
  if (text === statement.text && !problem) return pin(gateKey);
  return agenda.record({ type: 'lean_statement_drafted', claimId, text, editedAt: gateKey });
}

import { paragraphs, plural, titled } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { claimKey } from '../ids.ts';
import type { Claim } from '../model/claim.ts';
import type { Formalization, Piece } from './model.ts';
import { judge, MAIN, nextPiece, restored, revised } from './pieces.ts';
import { leanJob, runKey, runLean, settingText } from './runs.ts';
import { feedback, gaveUp, leftToPerson } from './setbacks.ts';

interface Assignment {
  pieces: Piece[];
  /** Without one, the whole proof or its blueprint is wanted. */
  target?: Piece;
  task: string;
  said?: string;
}

function askTactician(agenda: Agenda, claim: Claim, row: Formalization, assignment: Assignment): undefined {
  const { pieces, target, task, said } = assignment;
  const statement = row.approvedHash?.slice(0, 8);
  const job = leanJob(agenda, {
    key: `tactician/${claimKey(claim)}/${statement}/request-${row.requests}/call-${row.proofCalls + 1}`,
    role: 'tactician',
    label: target ? `Prove ${claim.id} in Lean: ${target.name}` : `Prove ${claim.id} in Lean`,
    claimId: claim.id,
    proofId: claim.proofId,
    given: () => ({
      lean: {
        text: paragraphs(
          titled('## Statement.lean (pinned)', row.statement?.text),
          titled('## Proof.lean SO FAR', row.proof?.text),
          titled('## WHAT LEAN SAID', said),
        ),
      },
      task: { text: `${task} ${settingText(row)}`, terms: { opens: !row.proof } },
    }),
  });
  if (!job) return undefined;
  if (job.steps.length === 0) return agenda.record(gaveUp(claim.id, 'the Tactician gave no proof'));
  const owner = target?.owner ?? MAIN;
  return agenda.record({
    type: 'lean_proof_drafted',
    claimId: claim.id,
    pieces: revised(pieces, job.steps, target),
    owner,
  });
}

/** Phase 2. Every version of the file is audited; what the compiler says only chooses the lemma to work on next. */
export function proveInLean(agenda: Agenda, claim: Claim, row: Formalization): undefined {
  const claimId = claim.id;
  // After a change of Lean, the fault may lie in the one file that the Tactician cannot mend.
  const statement = runLean(agenda, 'lean-statement', row);
  if (!statement) return undefined;
  if (statement.reason)
    return agenda.record(gaveUp(claimId, `the pinned statement no longer builds (${statement.reason})`));
  if (!row.proof) {
    const task = 'Write the proof: whole if it is short, and otherwise as a blueprint.';
    return row.requests > 0 ? askTactician(agenda, claim, row, { pieces: [], task }) : undefined;
  }
  const run = runLean(agenda, 'lean-audit', row);
  if (!run) return undefined;
  if (run.status !== 'reject')
    return agenda.record({ type: 'lean_checked', claimId, taskKey: runKey('lean-audit', row) });
  if (row.proof.by === 'person') return agenda.record(leftToPerson(claimId, run.reason));

  const judged = judge(row.pieces, run);
  const undone = restored(judged);
  if (undone) return agenda.record({ type: 'lean_proof_drafted', claimId, pieces: undone });
  const next = nextPiece(judged);
  if (!next) return agenda.record(gaveUp(claimId, 'the Lean proof has no `main`'));
  const { piece: target, remarks } = next;
  const { leanTries } = agenda.campaign.policy;
  const left = leanTries - row.proofTries.filter((owner) => owner === target.owner).length;
  if (left <= 0)
    return agenda.record(gaveUp(claimId, `the Lean step ${target.name} resisted ${plural(leanTries, 'try', 'tries')}`));

  const errors = run.remarks.filter(({ sorry }) => !sorry);
  const isOpen = errors.length === 0 && remarks.length > 0 && run.readToEnd;
  const work = isOpen
    ? `Prove step ${target.name}, which still has a \`sorry\`. Leave the other open steps for later calls.`
    : `Mend what Lean objects to, beginning with step ${target.name}.`;
  return askTactician(agenda, claim, row, {
    pieces: judged.map(({ piece }) => piece),
    target,
    task: `${work} Tries left for it, this one included: ${left}.`,
    said: isOpen ? 'The file compiles, apart from its `sorry`s.' : feedback(run.reason, errors),
  });
}

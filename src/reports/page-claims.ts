import { notebookOf } from '../campaign/attack/notebook.ts';
import { findingText } from '../campaign/certification/findings.ts';
import type { Proof, ProofStep } from '../campaign/certification/model.ts';
import { reviewOf } from '../campaign/certification/review.ts';
import { distinctFindings, type RuledFinding, standingWord } from '../campaign/certification/rulings.ts';
import { coreText } from '../campaign/contract/core.ts';
import { PASSES } from '../campaign/limits.ts';
import type { Claim } from '../campaign/model/claim.ts';
import { stepText } from '../campaign/model/job.ts';
import type { State } from '../campaign/state.ts';
import { paragraphs, titled } from '../text/format.ts';
import type { Block } from './html/types.ts';
import { fenced } from './markdown.ts';
import { deadPlansOf } from './overview.ts';
import { caveatsOf, isRunningText, type Result, runsProse } from './results.ts';

/** A whole document may stand in the definitions of every statement. Past this length it is given once. */
const LONGEST_REPEATED = 4000;

function contractBlock(claim: Claim, claims: Claim[]): Block {
  const { definitions } = claim.core;
  const first =
    definitions.length > LONGEST_REPEATED &&
    claims.find(({ core, pinned }) => pinned && core.definitions === definitions);
  const isShared = first && first !== claim;
  const core = isShared ? { ...claim.core, definitions: `Word for word those of ${first.id}.` } : claim.core;
  return {
    id: `${claim.id}-contract`,
    heading: `The Contract of ${claim.id}`,
    text: coreText({ statement: claim.statement, core }),
    links: isShared ? [{ to: `${first.id}-contract`, label: `The Contract of ${first.id}` }] : [],
    isPlain: true,
  };
}

function stepBlock(proof: Proof, step: ProofStep, stepIds: Set<string>): Block {
  const notes = [step.kind === 'verdict' && 'the conclusion', !step.proved && 'not proved'];
  return {
    id: `${proof.id}-step-${step.id}`,
    heading: [`Step ${step.id}`, ...notes].filter(Boolean).join(', '),
    text: paragraphs(isRunningText(step) ? step.argument : stepText(step), runsProse(step.runs)),
    links: step.uses.map((id) =>
      stepIds.has(id) ? { to: `${proof.id}-step-${id}`, label: `Uses step ${id}` } : { to: id, label: `Uses ${id}` },
    ),
    isPlain: true,
  };
}

/** Findings at one place may still be different defects, so words that differ are kept. */
function defectText([first, ...rest]: [RuledFinding, ...RuledFinding[]]): string {
  const others = new Set(rest.map(({ finding }) => finding.text).filter((text) => text !== first.finding.text));
  const times = rest.length > 0 ? `, raised ${rest.length + 1} times` : '';
  return paragraphs(
    `**Finding, ${standingWord(first)}${times}.** ${findingText(first)}`,
    ...[...others].map((text) => `In another referee's words: ${text}`),
  );
}

function proofBlocks(state: State, proof: Proof): Block[] {
  const { passes, findings, cleanPasses } = reviewOf(state, proof);
  const name = `${proof.claimId}, proof ${proof.id}`;
  const stepIds = new Set(proof.steps.map(({ id }) => id));
  const reports = passes.flatMap(({ id, label, state: standing, model, jobKeys, external }) => {
    const verdicts = state.jobs.get(jobKeys.at(-1) ?? '')?.steps.filter(({ kind }) => kind === 'verdict') ?? [];
    return [
      `**Pass ${id}** (${label}; ${model ?? 'not begun'}): ${standing}`,
      external?.text,
      ...verdicts.map(stepText),
    ];
  });
  return [
    {
      id: proof.id,
      heading: `${name} (${proof.status})`,
      blocks: proof.steps.map((step) => stepBlock(proof, step, stepIds)),
      folded: true,
    },
    {
      id: `${proof.id}-reports`,
      heading: `${name}: reports, ${cleanPasses} of ${PASSES} passes clean`,
      text: paragraphs(
        `In these reports, “the Contract” and “the statement” are those of ${proof.claimId} alone.`,
        ...proof.defects.map((defect) => `Free check: ${defect}`),
        ...reports,
        ...distinctFindings(findings).map(defectText),
      ),
      folded: true,
    },
  ];
}

function experimentsText(state: State, claim: Claim): string {
  return paragraphs(
    ...notebookOf(state, [claim]).flatMap(({ id, backing, finding, taskIds }) => [
      `**${id}** (${backing})`,
      finding,
      runsProse(
        taskIds
          .flatMap((taskId) => state.tasks.get(taskId) ?? [])
          .map(({ input, result }) => ({ script: input, output: result?.text ?? '' })),
      ),
    ]),
  );
}

function leanText(state: State, claim: Claim): string {
  const { statement, proof, approvedHash } = state.formalizations.get(claim.id) ?? {};
  const standing = statement?.hash === approvedHash ? 'approved' : 'not approved';
  return paragraphs(
    titled(`### Statement.lean, ${standing}`, statement && fenced(statement.text, 'lean')),
    titled('### Proof.lean', proof && fenced(proof.text, 'lean')),
  );
}

/** A statement on the exported page: its own Contract first, then its standing, and then all that was written about it. */
export function claimBlock(state: State, claim: Claim, claims: Claim[], result: Result | undefined): Block {
  const { id } = claim;
  const standing = result ? [...caveatsOf(result), `Backing: ${result.backing}.`] : [claim.reason];
  const dead = deadPlansOf(claim).map(({ name, reason }) => paragraphs(name, reason));
  const part = (name: string, heading: string, text: string, look: Partial<Block> = { folded: true }): Block[] =>
    text ? [{ id: `${id}-${name}`, heading, text, ...look }] : [];
  return {
    id,
    heading: `${id} (${claim.status}): ${claim.title}`,
    text: claim.pinned ? undefined : paragraphs(claim.statement, 'No Contract has been approved for it.'),
    blocks: [
      ...(claim.pinned ? [contractBlock(claim, claims)] : []),
      ...part('standing', 'How it stands', paragraphs(...standing), { isPlain: true }),
      ...state.proofs.of(id).flatMap((proof) => proofBlocks(state, proof)),
      ...part('lean', `${id}: Lean text; its backing says whether it was accepted`, leanText(state, claim)),
      ...part('experiments', `${id}: experiments, not refereed`, experimentsText(state, claim)),
      ...part('dead-plans', `${id}: dead plans`, paragraphs(...dead)),
    ],
  };
}

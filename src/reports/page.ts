import { auditedRecord } from '../audit/index.ts';
import { findingText } from '../campaign/certification/findings.ts';
import type { Proof } from '../campaign/certification/model.ts';
import { reviewOf } from '../campaign/certification/review.ts';
import { coreText } from '../campaign/contract/core.ts';
import { PASSES } from '../campaign/limits.ts';
import type { Claim } from '../campaign/model/claim.ts';
import { stepText } from '../campaign/model/job.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import type { Store } from '../store/store.ts';
import { paragraphs } from '../text/format.ts';
import type { Block, Page, Section } from './html/types.ts';
import { deadPlansOf, overviewOf } from './overview.ts';
import { isTeamRun } from './record/index.ts';
import { caveatsOf, proofProse, type Result, spentText, standingOfConjecture } from './results.ts';
import { reviewSections } from './review/page.ts';

function proofBlocks(state: State, proof: Proof): Block[] {
  const { passes, findings, cleanPasses } = reviewOf(state, proof);
  const name = `${proof.claimId}, proof ${proof.id}`;
  const reports = passes.flatMap(({ id, label, state: standing, model, jobKeys, external }) => {
    const verdicts = state.jobs.get(jobKeys.at(-1) ?? '')?.steps.filter(({ kind }) => kind === 'verdict') ?? [];
    return [
      `**Pass ${id}** (${label}; ${model ?? 'not begun'}): ${standing}`,
      external?.text,
      ...verdicts.map(stepText),
    ];
  });
  return [
    { heading: `${name} (${proof.status})`, text: proofProse(proof), folded: true },
    {
      heading: `${name}: reports, ${cleanPasses} of ${PASSES} passes clean`,
      text: paragraphs(
        ...proof.defects.map((defect) => `Free check: ${defect}`),
        ...reports,
        ...findings.map((ruled) => `**Finding, ${ruled.standing}.** ${findingText(ruled)}`),
      ),
      folded: true,
    },
  ];
}

function claimBlocks(state: State, claim: Claim, result: Result | undefined): Block[] {
  const standing = result ? [...caveatsOf(result), `Backing: ${result.backing}.`] : [claim.reason];
  const dead = deadPlansOf(claim).map(({ name, reason }) => paragraphs(name, reason));
  return [
    { heading: `${claim.id} (${claim.status}): ${claim.title}`, text: paragraphs(claim.statement, ...standing) },
    ...state.proofs.of(claim.id).flatMap((proof) => proofBlocks(state, proof)),
    ...(dead.length > 0 ? [{ heading: `${claim.id}: dead plans`, text: paragraphs(...dead), folded: true }] : []),
  ];
}

function sectionsOf(state: State): Section[] {
  const { posed, mode } = campaignOf(state);
  if (mode === 'imported') return [];
  const { root, claims, results } = overviewOf(state);
  const certified = new Map(results.map((result) => [result.claim, result]));
  const contract = root?.pinned ? [{ heading: 'The Contract', text: coreText(root), folded: true }] : [];
  const sections: Section[] = [
    {
      heading: 'Problem',
      note: `${standingOfConjecture(state, results)} Spent: ${spentText(state)}.`,
      blocks: [{ heading: 'As posed', text: posed }, ...contract],
    },
    {
      heading: 'Chain',
      note: 'Frozen means five clean passes by model referees. That is evidence, not a guarantee.',
      blocks: claims
        .filter((claim) => mode !== 'review' || claim.kind !== 'root')
        .flatMap((claim) => claimBlocks(state, claim, certified.get(claim))),
    },
    {
      heading: 'Sources',
      blocks: state.cards
        .all()
        .map(({ id, citation, text }) => ({ heading: `${id}: ${citation}`, text, folded: true })),
    },
  ];
  // A review poses no problem, and has a chain only where something went to five referees.
  if (mode === 'review') sections.splice(0, 1, ...reviewSections(state));
  return sections.filter(({ blocks }) => blocks.length > 0);
}

/** All that the HTML export shows of a campaign. */
export function pageOf(store: Store): Page {
  const audited = auditedRecord(store);
  return store.snapshot((state) => {
    const { name, macros } = campaignOf(state);
    // In a team's record a lane is a seat, not a call.
    const roles = isTeamRun(state) ? {} : Object.fromEntries(state.calls.all().map(({ id, role }) => [id, role]));
    return { title: name, macros, ...audited, roles, sections: sectionsOf(state) };
  });
}

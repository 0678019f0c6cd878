import { createTwoFilesPatch } from 'diff';
import { CLASS_NAMES } from '../campaign/certification/findings.ts';
import { negationsOf } from '../campaign/certification/freeze.ts';
import type { Proof } from '../campaign/certification/model.ts';
import type { Review } from '../campaign/certification/review.ts';
import { PASSES } from '../campaign/limits.ts';
import { type Claim, isCitable } from '../campaign/model/claim.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { amountText } from '../campaign/work/budget.ts';
import { paragraphs, plural } from '../text/format.ts';
import { bullets, fenced, inline, quoted, section } from './markdown.ts';
import { caveatsOf, proofProse, resultOf, spentText } from './results.ts';
import type { ReportedFinding, VerificationStatus } from './verification.ts';

export const REPAIRED_FILE = 'repaired-proof.md';
const MAX_DIFF_EDITS = 4000;

interface Version {
  proof: Proof;
  review: Review;
  findings: ReportedFinding[];
}

/** Every text of the root statement's proof, with what the referees made of each. */
export interface Examination {
  root: Claim;
  status: VerificationStatus;
  versions: Version[];
  /** The text that the status is about. */
  last?: Proof;
  /** Empty when a model wrote the proof. */
  ownText: string;
  repair?: { original: Proof; repaired: Proof };
}

function headline(state: State, { root, status, last, repair }: Examination): string {
  const subject = repair ? 'the REPAIRED text' : last?.own ? 'your proof' : 'the proof';
  const notYours = repair ? ` Your text as written was NOT certified; the repaired one is in ${REPAIRED_FILE}.` : '';
  const failed = campaignOf(state).mode === 'verify' && !repair ? 'your proof is not certified' : 'no proof passed';
  return {
    frozen: `FROZEN: ${subject} has ${PASSES} clean passes.${notYours}`,
    conditional: `CONDITIONAL: ${subject} has ${PASSES} clean passes, but rests on something unread.${notYours}`,
    refuted: `REFUTED: a counterexample has ${PASSES} clean passes.`,
    rejected: `REJECTED: ${root.status === 'retracted' ? 'the result was retracted' : failed}. That does not show the statement false.`,
    pending: `PENDING: nothing is decided yet. Next: ${inline(nextAction(state))}`,
  }[status];
}

function findingEntry(finding: ReportedFinding, ownLines: string[]): string {
  const { line, step, quote, note, ruling } = finding;
  const place = line ? `, line ${line}` : step ? `, step ${step}` : quote ? ', quotation not found in the text' : '';
  const source = line ? inline(ownLines[line - 1] ?? '') : '';
  const origin =
    note &&
    {
      'earlier proof': 'raised against an earlier text, and ruled on again for this one',
      'free check': 'raised by code',
    }[note as string];
  return paragraphs(
    `### ${ruling.toUpperCase()}: class ${finding.class}, ${CLASS_NAMES[finding.class]}${place}${origin ? ` (${origin})` : ''}`,
    source && source.length <= 400 && source !== inline(quote) && `    ${line} | ${source}`,
    quote && quoted(`“${quote}”`),
    `The referee:\n${quoted(finding.text)}`,
    ...finding.reasons.map(quoted),
  );
}

function versionSection({ proof, review, findings }: Version, ownLines: string[]): string {
  const whose = !proof.own ? `Attempt ${proof.attempt}` : proof.revision > 0 ? 'The repaired text' : 'Your text';
  const gravestFirst = findings.toSorted((a, b) => Number(b.ruling === 'upheld') - Number(a.ruling === 'upheld'));
  const passes = review.passes.map(({ id, label, state, model, family, callId, voids }) => {
    const who = model ? `${inline(model)} (${inline(family ?? '')})${callId ? `, report ${callId}` : ''}` : '';
    const unused = voids > 0 ? `, after ${plural(voids, 'void reply', 'void replies')}` : '';
    return `Pass ${id}, ${label}: ${state === 'upheld' ? 'a finding upheld' : state}${unused}${who && `; ${who}`}`;
  });
  return section(
    `${whose}${proof.revision > 0 ? `, revision ${proof.revision}` : ''}: ${review.cleanPasses} of ${PASSES} passes clean`,
    paragraphs(
      proof.defects.length > 0 && 'It failed the free checks, so no referee was paid:',
      bullets(proof.defects.map((defect) => inline(defect))),
      bullets(passes),
      ...gravestFirst.map((finding) => findingEntry(finding, ownLines)),
    ),
  );
}

function diffSection({ original, repaired }: NonNullable<Examination['repair']>): string {
  const [before, after] = [`${proofProse(original)}\n`, `${proofProse(repaired)}\n`];
  const options = { context: 2, maxEditLength: MAX_DIFF_EDITS };
  const patch = createTwoFilesPatch('your text', REPAIRED_FILE, before, after, undefined, undefined, options);
  return section(
    'What the repair changed (your file is untouched)',
    patch ? fenced(patch.replace(/^=+\n/, ''), 'diff') : `Too much to show as a diff; read ${REPAIRED_FILE}.`,
  );
}

export function reportOn(state: State, examination: Examination): string {
  const { root, status, versions, ownText, repair } = examination;
  const result = resultOf(state, negationsOf(state, root).find(isCitable) ?? root);
  const ownLines = ownText.split('\n');
  const costs = state.spending.of('role').map((row) => `${row.name}: ${plural(row.calls, 'call')}, ${amountText(row)}`);
  const isExplained = versions.length > 0 && root.status === 'rejected' && examination.last?.own;
  return `${paragraphs(
    "# Referees' report",
    headline(state, examination),
    result && `Backing: ${inline(result.backing)}. Models refereed it; that is evidence, not a guarantee.`,
    ...(result ? caveatsOf(result).map(quoted) : []),
    status === 'rejected' && !isExplained && quoted(root.reason ?? ''),
    section('Statement', quoted(root.statement)),
    result &&
      !result.proof.own &&
      section(result.claim.kind === 'negation' ? 'The counterexample' : 'The proof', quoted(proofProse(result.proof))),
    ...versions.map((version) => versionSection(version, ownLines)),
    repair && diffSection(repair),
    section(`Cost: ${spentText(state)}`, bullets(costs) || 'No model was called.'),
  )}\n`;
}

export function repairedProofFile({ status, repair }: Examination): string | undefined {
  if (!repair) return undefined;
  const standing = status === 'frozen' || status === 'conditional' ? `is ${status}` : 'is NOT certified';
  const note = `A model revised the proof that you handed in. This text, revision ${repair.repaired.revision}, ${standing}.`;
  return `<!-- ${note} -->\n\n${proofProse(repair.repaired)}\n`;
}

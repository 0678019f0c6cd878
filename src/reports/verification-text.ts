import { createTwoFilesPatch } from 'diff';
import { CLASS_NAMES } from '../campaign/certification/findings.ts';
import { negationsOf, refutationOf } from '../campaign/certification/freeze.ts';
import { fatalError, textbookIn } from '../campaign/certification/review.ts';
import { PASSES, REVISIONS_PER_ATTEMPT } from '../campaign/limits.ts';
import { type Claim, isCitable } from '../campaign/model/claim.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { amountText } from '../campaign/work/budget.ts';
import { paragraphs, plural, titled } from '../text/format.ts';
import { bullets, fenced, inline, quoted, section } from './markdown.ts';
import { caveatsOf, proofProse, resultOf, spentText } from './results.ts';
import { standstillText } from './standstill.ts';
import type { Examination, ReportedFinding, Version } from './verification.ts';

export const REPAIRED_FILE = 'repaired-proof.md';
const MAX_DIFF_EDITS = 4000;

const UNSETTLED: ReportedFinding['ruling'][] = ['upheld', 'escalated', 'pending'];

function headline(state: State, { root, status, severity, last, repair }: Examination): string {
  const subject = repair ? 'the REPAIRED text' : last?.proof.own ? 'your proof' : 'the proof';
  const notYours = repair ? ` Your text as written was NOT certified; the repaired one is in ${REPAIRED_FILE}.` : '';
  const failed = campaignOf(state).mode === 'verify' && !repair ? 'your proof is not certified' : 'no proof passed';
  const rejection =
    severity === 'minor'
      ? `${failed}, but each defect that was found has its mending below.`
      : `${root.status === 'retracted' ? 'the result was retracted' : failed}. That does not show the statement false.`;
  return {
    frozen: `FROZEN: ${subject} has ${PASSES} clean passes.${notYours}`,
    conditional: `CONDITIONAL: ${subject} has ${PASSES} clean passes, but only if what it assumes is true.${notYours}`,
    refuted: `REFUTED: a counterexample has ${PASSES} clean passes.`,
    rejected: `REJECTED, ${severity}: ${rejection}`,
    pending: `PENDING: nothing is decided yet. Next: ${inline(nextAction(state))}`,
  }[status];
}

function weightOf({ ruling, severity }: ReportedFinding): number {
  return ruling === 'upheld' ? (severity === 'major' ? 3 : 2) : Number(UNSETTLED.includes(ruling));
}

/** Each defect once, gravest first, as the findings that raised it. */
function defectsIn({ findings }: Version): ReportedFinding[][] {
  const defects = new Map<string, ReportedFinding[]>();
  for (const finding of findings.toSorted((a, b) => weightOf(b) - weightOf(a)))
    defects.set(finding.defect, [...(defects.get(finding.defect) ?? []), finding]);
  return [...defects.values()];
}

function placeOf(same: ReportedFinding[]): string {
  const { file, line, step, quote } = same.find((one) => one.line) ?? (same[0] as ReportedFinding);
  if (line) return file ? `${inline(file)}:${line}` : `line ${line}`;
  return step ? `step ${step}` : quote ? 'quotation not found in the text' : 'the whole proof';
}

const ORIGINS: Partial<Record<NonNullable<ReportedFinding['note']>, string>> = {
  'earlier proof': 'raised against an earlier text',
  'free check': 'raised by code',
  triage: 'raised by Triage',
};

function defectEntry(same: ReportedFinding[]): string {
  const finding = same[0] as ReportedFinding;
  const { quote, note, ruling, severity, repaired } = finding;
  const origin = same.length > 1 ? `raised ${same.length} times` : note && ORIGINS[note];
  // Findings at one place may still be different defects, so each ruling that differs is given.
  const standing = same.filter((one) => one === finding || UNSETTLED.includes(one.ruling));
  const rulings = standing.flatMap(({ mending, reasons }) =>
    mending ? `Mending:\n${quoted(mending)}` : reasons.map(quoted),
  );
  return paragraphs(
    `### ${placeOf(same)}: ${repaired ? 'repaired' : (severity ?? ruling)}, class ${finding.class}, ${CLASS_NAMES[finding.class]}${origin ? ` (${origin})` : ''}`,
    quote && quoted(`“${quote}”`),
    quoted(finding.text),
    ...new Set(rulings),
  );
}

const isUnsettled = ([first]: ReportedFinding[]): boolean => first !== undefined && UNSETTLED.includes(first.ruling);

function defectsText(version: Version): string {
  const { defects } = version.proof;
  return paragraphs(
    defects.length > 0 && 'It failed the free checks, so no referee was paid:',
    bullets(defects.map((defect) => inline(defect))),
    ...defectsIn(version).filter(isUnsettled).map(defectEntry),
  );
}

function versionSection(version: Version, isLast: boolean): string {
  const { proof, review } = version;
  const whose = !proof.own ? `Attempt ${proof.attempt}` : proof.revision > 0 ? 'The repaired text' : 'Your text';
  const passes = review.passes.map(({ id, label, state, model, family, callId, voids, proves }) => {
    const who = model ? `${inline(model)} (${inline(family ?? '')})${callId ? `, report ${callId}` : ''}` : '';
    const unused = voids > 0 ? `, after ${plural(voids, 'void reply', 'void replies')}` : '';
    const says = isLast && proves ? `. It proves: ${inline(proves)}` : '';
    return `Pass ${id}, ${label}: ${state === 'upheld' ? 'a finding upheld' : state}${unused}${who && `; ${who}`}${says}`;
  });
  const cleared = defectsIn(version).filter((same) => !isUnsettled(same));
  return section(
    `${whose}${proof.revision > 0 ? `, revision ${proof.revision}` : ''}: ${review.cleanPasses} of ${PASSES} passes clean`,
    paragraphs(
      bullets(passes),
      isLast && titled('Let pass as textbook, with no check:', bullets(textbookIn(review).map((one) => inline(one)))),
      !isLast && defectsText(version),
      ...cleared.map(defectEntry),
    ),
  );
}

/** Why the repair that was asked for was not tried, or went no further. */
function endOfRepair(root: Claim, { proof, review, findings }: Version): string {
  const fatal = fatalError(review);
  if (fatal) {
    const place = placeOf(findings.filter(({ id }) => fatal.group.some((member) => member.id === id)));
    return `No ${proof.revision > 0 ? 'further ' : ''}repair was tried: two referees found the same critical error (${place}), and Triage did not judge it local. It calls for a new argument.`;
  }
  if (proof.revision >= REVISIONS_PER_ATTEMPT)
    return `No further repair was tried: ${REVISIONS_PER_ATTEMPT} revisions are the limit.`;
  const reason = root.attempts.find(({ number }) => number === proof.attempt)?.ended?.reason ?? '';
  return titled('The repair ended:', quoted(reason));
}

function assumptionsSection({ assumptions }: Examination): string | false {
  const how = 'Nobody has read these. To have one checked, add the work: `--source FILE`, or `belay source`.';
  return assumptions.length > 0 && section('Assumed', paragraphs(bullets(assumptions.map((one) => inline(one))), how));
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
  const { root, status, statement, versions, last, repair } = examination;
  const certified = refutationOf(state, root) ?? [root, ...negationsOf(state, root)].find(isCitable);
  const result = certified && resultOf(state, certified);
  const costs = state.spending.of('role').map((row) => `${row.name}: ${plural(row.calls, 'call')}, ${amountText(row)}`);
  const standstill = standstillText(state);
  const isExplained = root.status === 'rejected' && last?.proof.own;
  const defects = last && defectsText(last);
  return `${paragraphs(
    "# Referees' report",
    headline(state, examination),
    isExplained && campaignOf(state).repair && endOfRepair(root, last),
    standstill,
    result && `Backing: ${inline(result.backing)}. Models refereed it; that is evidence, not a guarantee.`,
    ...(result ? caveatsOf(result).map(quoted) : []),
    status === 'rejected' && !isExplained && !standstill && quoted(root.reason ?? ''),
    defects && section('Defects', defects),
    assumptionsSection(examination),
    section('Statement, as it was pinned', quoted(statement)),
    result &&
      !result.proof.own &&
      section(result.claim.kind === 'negation' ? 'The counterexample' : 'The proof', quoted(proofProse(result.proof))),
    ...versions.map((version) => versionSection(version, version === last)),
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

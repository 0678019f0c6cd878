import { resolve } from 'node:path';
import { pinnedBy } from '../campaign/certification/bundle.ts';
import { conditionsOf } from '../campaign/certification/dependencies.ts';
import { doubtOf, negationsOf } from '../campaign/certification/freeze.ts';
import type { Finding, Proof, Severity } from '../campaign/certification/model.ts';
import { type Review, reviewOf } from '../campaign/certification/review.ts';
import type { RuledFinding } from '../campaign/certification/rulings.ts';
import { severityOf, standingWord } from '../campaign/certification/rulings.ts';
import { type Claim, isCitable } from '../campaign/model/claim.ts';
import { stepText } from '../campaign/model/job.ts';
import { campaignOf, must, type State } from '../campaign/state.ts';
import type { Store } from '../store/store.ts';
import { locateQuote } from '../text/quotation.ts';
import { placeAt, type Traced, traced } from '../text/traced.ts';
import { proofProse } from './results.ts';
import { reportOn } from './verification-text.ts';

/** The key in `meta` of the person's proof with its places, so that files and lines are those of their editor. */
export const PROOF_PLACES_META = 'proof-places';
/** Format 1 kept the one file, as it was. */
const PROOF_FILE_META = 'proof-file';

export type VerificationStatus = 'frozen' | 'conditional' | 'refuted' | 'rejected' | 'pending';

export interface ReportedFinding extends Pick<Finding, 'id' | 'class' | 'quote' | 'text' | 'note'> {
  /** Where the quotation stands in the person's files. */
  file?: string;
  line?: number;
  step?: string;
  ruling: 'upheld' | 'overruled' | 'pedantic' | 'needs-source' | 'escalated' | 'pending';
  /** It was upheld against an earlier text, and is dismissed because this one mends it. */
  repaired: boolean;
  severity?: Severity;
  mending?: string;
  /** The id of the first finding that is the same defect; its own, if it is that one. */
  defect: string;
  reasons: string[];
  proof: string;
  /** 0 for the text as it was handed in. */
  revision: number;
}

export interface Version {
  proof: Proof;
  review: Review;
  findings: ReportedFinding[];
}

/** Every text of the root statement's proof, with what the referees made of each. */
export interface Examination {
  root: Claim;
  status: VerificationStatus;
  /** What was pinned, with the answer where a question was posed. */
  statement: string;
  assumptions: string[];
  severity?: Severity;
  versions: Version[];
  /** The text that the status is about. */
  last?: Version;
  repair?: { original: Proof; repaired: Proof };
}

interface Verification extends Pick<Examination, 'status' | 'statement' | 'assumptions' | 'severity'> {
  dir: string;
  cleanPasses: number;
  findings: ReportedFinding[];
  /** What the free checks found in the last text. */
  defects: string[];
  /** The status is that of a repaired text, not of the person's own. */
  repaired: boolean;
  costUsd: number;
}

type Placer = (quote: string) => Pick<ReportedFinding, 'file' | 'line'> | undefined;

function statusOf(state: State, root: Claim): VerificationStatus {
  const backers =
    root.status === 'refuted' ? negationsOf(state, root).filter(({ status }) => status === 'frozen') : [root];
  if (campaignOf(state).discrepancy || backers.some((claim) => isCitable(claim) && doubtOf(state, claim)))
    return 'pending';
  if (root.status === 'frozen' || root.status === 'conditional' || root.status === 'refuted') return root.status;
  return root.status === 'open' ? 'pending' : 'rejected';
}

function rulingOf({ standing, opinions, byPerson }: RuledFinding): ReportedFinding['ruling'] {
  if (standing === 'assumed') return 'needs-source';
  if (standing !== 'dismissed') return standing;
  return !byPerson && opinions[0]?.outcome === 'pedantic' ? 'pedantic' : 'overruled';
}

const startOf = (quote: string, text: string): number | undefined =>
  locateQuote(text, quote, { ellipsis: true })?.start;

function findingsIn(proof: Proof, review: Review, place: Placer): ReportedFinding[] {
  const firsts = new Map(review.findings.toReversed().map(({ group, finding }) => [group, finding.id]));
  return review.findings.map((ruled) => {
    const { id, quote, text, note } = ruled.finding;
    const isUpheld = ruled.standing === 'upheld';
    const severity = isUpheld ? severityOf(ruled) : undefined;
    const repaired = standingWord(ruled) === 'repaired';
    return {
      id,
      class: ruled.finding.class,
      quote,
      text,
      note,
      ...(proof.own && place(quote)),
      step: proof.steps.find((step) => startOf(quote, stepText(step)) !== undefined)?.id,
      ruling: rulingOf(ruled),
      repaired,
      severity,
      mending: severity === 'minor' ? ruled.opinions.find(({ mending }) => mending)?.mending : undefined,
      defect: firsts.get(ruled.group) ?? id,
      reasons: [
        ...ruled.opinions.map(({ outcome, reason }) => `Triage, ${repaired ? 'repaired' : outcome}: ${reason}`),
        ...(ruled.byPerson ? [`You ${ruled.standing} it. ${ruled.byPerson.note}`.trim()] : []),
      ],
      proof: proof.id,
      revision: proof.revision,
    };
  });
}

function placerFor(store: Store, original: Proof | undefined): Placer {
  const kept = (key: string): string | undefined => (original?.attempt === 1 ? store.meta(key) : undefined);
  const places = kept(PROOF_PLACES_META);
  const source: Traced = places
    ? JSON.parse(places)
    : traced(kept(PROOF_FILE_META) ?? (original ? proofProse(original) : ''), 'your text');
  return (quote) => {
    const start = startOf(quote, source.text);
    const place = start === undefined ? undefined : placeAt(source, start);
    return place && { file: places && place.file, line: place.line };
  };
}

export function examinationOf(store: Store): Examination {
  const { state } = store;
  const root = must(state.claims, campaignOf(state).rootId);
  const proofs = state.proofs.of(root.id);
  const latest = proofs.find(({ id }) => id === root.proofId) ?? proofs.at(-1);
  const original = proofs.findLast(({ own, revision, attempt }) => own && !revision && attempt === latest?.attempt);
  const place = placerFor(store, original);
  const versions = proofs.map((proof): Version => {
    const review = reviewOf(state, proof);
    return { proof, review, findings: findingsIn(proof, review, place) };
  });
  const last = versions.find(({ proof }) => proof === latest);
  const status = statusOf(state, root);
  const answer = negationsOf(state, root).find((negation) => negation.answersNo && negation.status === 'frozen');
  const assumed = (last?.review.assumptions ?? []).map(({ reference }) => reference);
  return {
    root,
    status,
    statement: answer?.statement ?? pinnedBy(root, latest ?? {}).statement,
    assumptions: isCitable(root) ? conditionsOf(state, root) : status === 'refuted' ? [] : [...new Set(assumed)],
    severity: status === 'rejected' ? (last?.review.severity ?? 'major') : undefined,
    versions,
    last,
    repair: original && latest?.own && latest.revision > 0 ? { original, repaired: latest } : undefined,
  };
}

/** What `verify` and `prove` have come to, for the campaign's root statement. `asWritten` sets any repair aside. */
export function verificationOf(store: Store, asWritten = false): Verification {
  return store.snapshot((state) => {
    const { status, statement, assumptions, severity, versions, last, repair } = examinationOf(store);
    const original = asWritten && repair && reviewOf(state, repair.original);
    return {
      dir: resolve(store.dir),
      status,
      severity,
      statement,
      assumptions,
      cleanPasses: last?.review.cleanPasses ?? 0,
      findings: versions.flatMap(({ findings }) => findings),
      defects: last?.proof.defects ?? [],
      repaired: repair !== undefined,
      costUsd: campaignOf(state).spentUsd,
      ...(original && { status: 'rejected', severity: original.severity ?? 'major', cleanPasses: 0 }),
    };
  });
}

export function verificationText(store: Store): string {
  return store.snapshot((state) => reportOn(state, examinationOf(store)));
}

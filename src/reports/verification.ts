import { resolve } from 'node:path';
import { doubtAbout } from '../campaign/certification/freeze.ts';
import type { Finding, Proof } from '../campaign/certification/model.ts';
import { type Review, reviewOf } from '../campaign/certification/review.ts';
import type { RuledFinding } from '../campaign/certification/triage.ts';
import { type Claim, isCitable } from '../campaign/model/claim.ts';
import { stepText } from '../campaign/model/job.ts';
import { campaignOf, must } from '../campaign/state.ts';
import type { Store } from '../store/store.ts';
import { locateQuote } from '../text/quotation.ts';
import { proofProse } from './results.ts';
import { type Examination, reportOn } from './verification-text.ts';

/** The key in `meta` of the person's file as it was, preamble and all, so that line numbers are those of their editor. */
export const PROOF_FILE_META = 'proof-file';

export type VerificationStatus = 'frozen' | 'conditional' | 'refuted' | 'rejected' | 'pending';

export interface ReportedFinding extends Pick<Finding, 'id' | 'class' | 'quote' | 'text' | 'note'> {
  /** Where the quotation stands in the person's text, from 1. */
  line?: number;
  step?: string;
  ruling: 'upheld' | 'overruled' | 'pedantic' | 'needs-source' | 'escalated' | 'pending';
  reasons: string[];
  proof: string;
  /** 0 for the text as it was handed in. */
  revision: number;
}

interface Verification {
  dir: string;
  status: VerificationStatus;
  cleanPasses: number;
  findings: ReportedFinding[];
  /** What the free checks found in the last text. */
  defects: string[];
  /** The status is that of a repaired text, not of the person's own. */
  repaired: boolean;
  costUsd: number;
}

function statusOf({ state }: Store, root: Claim): VerificationStatus {
  if (campaignOf(state).discrepancy || (isCitable(root) && doubtAbout(state, root))) return 'pending';
  if (root.status === 'frozen' || root.status === 'conditional' || root.status === 'refuted') return root.status;
  return root.status === 'open' ? 'pending' : 'rejected';
}

function rulingOf({ standing, opinions, byPerson }: RuledFinding): ReportedFinding['ruling'] {
  if (standing !== 'dismissed') return standing;
  return !byPerson && opinions[0]?.outcome === 'pedantic' ? 'pedantic' : 'overruled';
}

function findingsIn(proof: Proof, review: Review, ownText: string): ReportedFinding[] {
  return review.findings.map((ruled) => {
    const { source: _source, ...finding } = ruled.finding;
    const find = (text: string): number | undefined => locateQuote(text, finding.quote, { ellipsis: true })?.start;
    const step = proof.steps.find((candidate) => find(stepText(candidate)) !== undefined);
    const start = proof.own ? find(ownText) : undefined;
    return {
      ...finding,
      line: start === undefined ? undefined : ownText.slice(0, start).split('\n').length,
      step: step?.id,
      ruling: rulingOf(ruled),
      reasons: [
        ...ruled.opinions.map(({ outcome, reason }) => `Triage, ${outcome}: ${reason}`),
        ...(ruled.byPerson ? [`You ${ruled.standing} it.`] : []),
      ],
      proof: proof.id,
      revision: proof.revision,
    };
  });
}

export function examinationOf(store: Store): Examination {
  const { state } = store;
  const root = must(state.claims, campaignOf(state).rootId);
  const proofs = state.proofs.of(root.id);
  const last = proofs.find(({ id }) => id === root.proofId) ?? proofs.at(-1);
  const original = proofs.findLast(({ own, revision, attempt }) => own && !revision && attempt === last?.attempt);
  const file = original?.attempt === 1 ? store.meta(PROOF_FILE_META) : undefined;
  const ownText = original ? (file ?? proofProse(original)) : '';
  const versions = proofs.map((proof) => {
    const review = reviewOf(state, proof);
    return { proof, review, findings: findingsIn(proof, review, ownText) };
  });
  const repair = original && last?.own && last.revision > 0 ? { original, repaired: last } : undefined;
  return { root, status: statusOf(store, root), versions, last, ownText, repair };
}

/** What `verify` and `prove` have come to, for the campaign's root statement. */
export function verificationOf(store: Store): Verification {
  return store.snapshot((state) => {
    const { status, versions, last, repair } = examinationOf(store);
    return {
      dir: resolve(store.dir),
      status,
      cleanPasses: versions.find(({ proof }) => proof === last)?.review.cleanPasses ?? 0,
      findings: versions.flatMap(({ findings }) => findings),
      defects: last?.defects ?? [],
      repaired: repair !== undefined,
      costUsd: campaignOf(state).spentUsd,
    };
  });
}

export function verificationText(store: Store): string {
  return store.snapshot((state) => reportOn(state, examinationOf(store)));
}

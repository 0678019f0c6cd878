import { idPrefix } from '../../record/graph.ts';
import { withoutSpace } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Event } from '../events.ts';
import { citableIdsIn, nextId } from '../ids.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { stepText } from '../model/job.ts';
import { RULES_VERSIONS, type RulesVersion } from '../rules.ts';
import type { State } from '../state.ts';
import { campaignOf } from '../state.ts';
import { bundleHash, bundleText } from './bundle.ts';
import { argumentKeepingMarks, assumptionsOf, freeChecks } from './free-checks.ts';
import type { Assumption, Finding, Proof, ProofStep } from './model.ts';
import { reviewOf } from './review.ts';

type Submitted = Extract<Event, { type: 'proof_submitted' }>;

interface Submission {
  attempt: number;
  revision: number;
  own: boolean;
  steps: ProofStep[];
  /** The results and cards that its authors were shown. The person may cite any. */
  shown?: string[];
  /** Cited although no step names them. */
  alsoCites?: string[];
  /** Raised by code, for Triage to rule on. */
  findings?: Finding[];
}

/** Whatever was raised against an earlier proof and not dismissed. A rewrite must answer it, not outlive it. */
function unansweredFindings(state: State, earlier: Proof[]): Finding[] {
  const standing = earlier
    .filter((proof) => proof.defects.length === 0)
    .flatMap((proof) => reviewOf(state, proof).findings)
    .filter((ruled) => ruled.standing !== 'dismissed')
    .map(({ finding }): Finding => ({ ...finding, note: 'earlier proof' }));
  return [...new Map(standing.map((finding) => [finding.class + finding.quote + finding.text, finding])).values()];
}

function droppedMarkers(earlier: Proof[], kept: Assumption[], attempt: number): Finding[] {
  // A version that failed a free check saw no Triage, so what it dropped is still to be answered for.
  const versions = earlier.filter((proof) => proof.attempt === attempt);
  const lastRefereed = versions.findLastIndex((proof) => proof.defects.length === 0);
  const before = versions.slice(Math.max(0, lastRefereed)).flatMap((proof) => proof.assumptions);
  const references = new Set(before.map((assumption) => assumption.reference));
  const count = (list: Assumption[], reference: string): number =>
    new Set(list.filter((assumption) => assumption.reference === reference).map(({ stepId }) => stepId)).size;
  return [...references]
    .filter((reference) => count(kept, reference) < count(before, reference))
    .map((reference) => ({
      id: `dropped-${shortHash(reference)}`,
      class: 'E',
      quote: '',
      text:
        `An earlier version marked its use of "${reference}" as unread, and this one has dropped the mark. ` +
        'The finding stands unless the proof now does without that result, proves it, or cites a card that gives it.',
      source: 'code',
      note: 'free check',
    }));
}

/** Pins the statement into the proof, runs the free checks and seals the bundle. */
export function submit(state: State, claim: Claim, submission: Submission): Submitted {
  const { attempt, revision, own, shown, alsoCites = [], findings = [] } = submission;
  const steps = submission.steps.map((step) =>
    step.kind === 'verdict'
      ? { ...step, statement: claim.statement, argument: argumentKeepingMarks(step, claim.statement) }
      : step,
  );
  const local = new Set(steps.map((step) => step.id));
  const mayCite = (id: string): boolean =>
    id !== claim.id &&
    (isCitable(state.claims.get(id)) || state.cards.get(id) !== undefined) &&
    (!shown || shown.includes(id) || alsoCites.includes(id));
  const named = steps.flatMap((step) => [...step.uses, ...citableIdsIn(stepText(step))]);
  const cites = [...new Set([...named, ...alsoCites])].filter((id) => !local.has(id) && mayCite(id)).sort();
  const { rules } = campaignOf(state);
  const bundle = bundleText(state, claim, { rules, steps, cites });
  const textKeyUnder = (version: RulesVersion): string =>
    shortHash(withoutSpace(bundleText(state, claim, { rules: version, steps, cites })));
  const defects = freeChecks(steps, mayCite);
  if (RULES_VERSIONS.some((version) => state.done.get(`ended/${textKeyUnder(version)}`)))
    defects.push('This same text has already been rejected.');
  const assumptions = assumptionsOf(steps);
  const earlier = state.proofs.of(claim.id);
  const carried = [
    ...findings,
    ...unansweredFindings(state, earlier),
    ...droppedMarkers(earlier, assumptions, attempt),
  ];
  const identity = {
    id: nextId(state, 'P'),
    claimId: claim.id,
    attempt,
    revision,
    own,
    rules,
    authors: authorsOf(steps),
    hash: bundleHash(bundle, { rules }),
    textKey: textKeyUnder(rules),
  };
  const cardCount = state.cards.all().length;
  return {
    type: 'proof_submitted',
    proof: { ...identity, steps, cites, assumptions, bundle, defects, carried, cardCount },
  };
}

/** The same text, under the rules in force and with any further cards. It starts at zero. */
export function submitAgain(state: State, claim: Claim, proof: Proof, cards: string[] = []): Submitted {
  const { attempt, revision, own, steps, cites } = proof;
  return submit(state, claim, { attempt, revision, own, steps, alsoCites: [...cites, ...cards] });
}

export function authorsOf(steps: ProofStep[]): string[] {
  return [...new Set(steps.flatMap(({ origins }) => origins.map(idPrefix)))];
}

const PART_LENGTH = 16_000;

/** The person's text as steps. A long one is cut between paragraphs, so that a repair need not rewrite all of it. */
export function ownSteps(text: string): ProofStep[] {
  const parts = [''];
  for (const paragraph of text.split(/(?<=\n\n)/)) {
    if ((parts.at(-1)?.length ?? 0) > PART_LENGTH) parts.push('');
    parts[parts.length - 1] += paragraph;
  }
  return parts.map((argument, index) => ({
    id: String(index + 1),
    kind: index === parts.length - 1 ? 'verdict' : 'lemma',
    proved: true,
    statement: `Part ${index + 1} of one continuous text; it goes on in the next step.`,
    argument: argument.trim(),
    uses: index > 0 ? [String(index)] : [],
    origins: [],
    isProse: true,
  }));
}

/** A proof that is handed in gets an attempt of its own, and is refereed like any other. */
export function handIn(state: State, claim: Claim, proof: Omit<Submission, 'attempt' | 'revision'>): Event[] {
  const attempt = claim.attempts.length + 1;
  return [
    { type: 'attempts_started', claimId: claim.id, attempts: [{ number: attempt }] },
    submit(state, claim, { ...proof, attempt, revision: 0 }),
  ];
}

import { idPrefix } from '../../record/graph.ts';
import { withoutSpace } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { ANSWER_IN_PROOF, isQuestion } from '../contract/question.ts';
import type { Event } from '../events.ts';
import { citableIdsIn, nextId } from '../ids.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { stepText } from '../model/job.ts';
import { RULES_VERSIONS, type RulesVersion, rulesOf } from '../rules.ts';
import { isUsable } from '../sources/model.ts';
import type { State } from '../state.ts';
import { campaignOf } from '../state.ts';
import { assumptionsOf } from './assumptions.ts';
import { bundleHash, bundleText, pinnedBy } from './bundle.ts';
import { carriedInto } from './carried.ts';
import { cardsUsedBy } from './dependencies.ts';
import { argumentKeepingMarks, freeChecks } from './free-checks.ts';
import type { Finding, NewProof, Proof, ProofStep } from './model.ts';
import { withOlderRemarks } from './remarks.ts';

type Submitted = Extract<Event, { type: 'proof_submitted' }>;

interface Submission extends Pick<NewProof, 'answer' | 'works'> {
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

/** Where a question was posed: what the person said, what the author's verdict says, or what the last version did. */
function answerIn(state: State, claim: Claim, submission: Submission, previous: Proof | undefined): string | undefined {
  if (!rulesOf(campaignOf(state)).pinsAnswers || !(isQuestion(claim) || claim.question)) return undefined;
  if (submission.own) return submission.answer ?? previous?.answer ?? ANSWER_IN_PROOF;
  const stated = submission.steps.findLast(({ kind }) => kind === 'verdict')?.statement;
  if (previous && (!stated || stated === pinnedBy(claim, previous).statement))
    return previous.answer ?? ANSWER_IN_PROOF;
  return stated && withoutSpace(stated) !== withoutSpace(claim.statement) ? stated : ANSWER_IN_PROOF;
}

/** Pins the statement into the proof, runs the free checks and seals the bundle. */
export function submit(state: State, claim: Claim, submission: Submission): Submitted {
  const { attempt, revision, own, shown, alsoCites = [], findings = [] } = submission;
  const { rules: version } = campaignOf(state);
  const rules = rulesOf(campaignOf(state));
  const earlier = state.proofs.of(claim.id);
  const previous = earlier.findLast((proof) => proof.attempt === attempt);
  const [answer, works] = [answerIn(state, claim, submission, previous), submission.works ?? previous?.works];
  const { statement } = pinnedBy(claim, { answer });
  const hasLostMarks = rules.marksAnywhere && previous?.rules !== version;
  const written = hasLostMarks ? withOlderRemarks(state, submission.steps) : submission.steps;
  const steps = written.map((step) =>
    step.kind === 'verdict' ? { ...step, statement, argument: argumentKeepingMarks(step, statement) } : step,
  );
  const local = new Set(steps.map((step) => step.id));
  const mayCite = (id: string): boolean =>
    id !== claim.id &&
    id !== claim.importId &&
    (isCitable(state.claims.get(id)) || isUsable(state.cards.get(id))) &&
    (!shown || shown.includes(id) || alsoCites.includes(id));
  const named = steps.flatMap((step) => [...step.uses, ...citableIdsIn(stepText(step))]);
  const cites = [...new Set([...named, ...alsoCites])].filter((id) => !local.has(id) && mayCite(id)).sort();
  const parts = {
    rules: version,
    steps,
    cites,
    answer,
    works,
    assumptions: assumptionsOf(claim, { steps, works }, rules),
  };
  const bundle = bundleText(state, claim, parts);
  const textKeyUnder = (other: RulesVersion): string =>
    shortHash(withoutSpace(bundleText(state, claim, { ...parts, rules: other })));
  const defects = freeChecks(steps, mayCite, rules);
  if (RULES_VERSIONS.some((other) => state.done.get(`ended/${textKeyUnder(other)}`)))
    defects.push('This same text has already been rejected.');
  const rejected = earlier.filter((proof) => proof.status === 'rejected' && proof.defects.length === 0);
  return {
    type: 'proof_submitted',
    proof: {
      id: nextId(state, 'P'),
      claimId: claim.id,
      attempt,
      revision,
      own,
      authors: authorsOf(steps),
      ...parts,
      bundle,
      hash: bundleHash(bundle, parts),
      textKey: textKeyUnder(version),
      defects,
      carried: [...findings, ...carriedInto(state, claim, { ...parts, attempt })],
      cardCount: state.cards.all().length,
      firstPassAlone: rejected.length >= rules.rejectionsBeforeOnePass,
    },
  };
}

/** The same text, under the rules in force and with any further cards. It starts at zero. */
export function submitAgain(state: State, claim: Claim, proof: Proof, cards: string[] = []): Submitted {
  const { attempt, revision, own, steps } = proof;
  const used = cardsUsedBy(state, proof).map(({ id }) => id);
  return submit(state, claim, { attempt, revision, own, steps, alsoCites: [...proof.cites, ...used, ...cards] });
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

import { backingText } from '../campaign/certification/backing.ts';
import { certifiedProof, claimsUsedBy, conditionsOf } from '../campaign/certification/dependencies.ts';
import { doubtAbout, doubtOf } from '../campaign/certification/freeze.ts';
import type { Proof, ProofStep } from '../campaign/certification/model.ts';
import { resolutionWords } from '../campaign/certification/sign-off.ts';
import { type Claim, isCitable } from '../campaign/model/claim.ts';
import { stepText, verdictOf } from '../campaign/model/job.ts';
import { outcomeOf } from '../campaign/replies.ts';
import { citedWorks } from '../campaign/sources/scout-report.ts';
import { campaignOf, jobsOf, type State } from '../campaign/state.ts';
import { spendingText } from '../campaign/work/budget.ts';
import { capitalized, dollars, oneLine, paragraphs } from '../text/format.ts';
import { fenced, quoted } from './markdown.ts';

/** A certified claim, with all that must be said wherever it is shown. */
export interface Result {
  claim: Claim;
  proof: Proof;
  backing: string;
  /** What a conditional result takes on trust. */
  conditions: string[];
  doubt?: string;
  /** Set where the Scout found it in the literature. */
  known?: string;
  /** Begins "This does not establish". Only the unconditional conjecture, or its negation, has none. */
  limit?: string;
}

/** Well above a verdict with its citations, since a cut would stand in the paper. */
const MAX_KNOWN_CHARACTERS = 6000;
const IN_LITERATURE = 'The Scout reports that this is already settled in the literature.';

function limitOf(state: State, claim: Claim): string | undefined {
  const { rootId } = campaignOf(state);
  const resolves = claim.id === rootId || (claim.kind === 'negation' && claim.parentId === rootId);
  if (resolves) {
    return claim.status === 'frozen' ? undefined : 'This does not establish the statement without its assumptions.';
  }
  const what = claim.kind === 'negation' ? 'that the conjecture itself is false' : 'the conjecture';
  const more = claim.descent?.doesNotEstablish.replace(/^(this|it) does not establish:?\s*|\.$/gi, '');
  return `This does not establish ${what}${more ? `, nor ${more}` : ''}.`;
}

function knownAs(state: State, claim: Claim): string | undefined {
  const ids = [claim.id, ...(claim.kind === 'negation' ? [claim.parentId ?? ''] : [])];
  const search = ids.flatMap((id) => jobsOf(state, 'scout', id)).find((job) => outcomeOf('scout', job) === 'settled');
  if (!search) return undefined;
  const works = citedWorks(state, search).filter(({ loadBearing }) => loadBearing);
  return oneLine(
    [verdictOf(search)?.statement, ...works.map(({ citation }) => `See ${citation.replace(/\.$/, '')}.`)].join(' '),
    MAX_KNOWN_CHARACTERS,
  );
}

/** `undoubted` holds results already found free of doubt. It spares each rung of a long chain the walk down all of it. */
export function resultOf(state: State, claim: Claim, undoubted: Set<string> = new Set()): Result | undefined {
  const proof = isCitable(claim) ? certifiedProof(state, claim) : undefined;
  if (!proof) return undefined;
  const conditions = conditionsOf(state, claim);
  const backing = backingText(state, claim);
  const isOnFirmGround = claimsUsedBy(state, proof).every(({ id }) => undoubted.has(id));
  const doubt = (isOnFirmGround ? doubtAbout : doubtOf)(state, claim);
  if (!doubt) undoubted.add(claim.id);
  return {
    claim,
    proof,
    backing,
    conditions,
    doubt,
    limit: limitOf(state, claim),
    known: knownAs(state, claim),
  };
}

export function caveatsOf({ conditions, doubt, limit, known }: Result): string[] {
  return [
    conditions.length > 0 && `Conditional on: ${conditions.join('; ').replace(/\.$/, '')}.`,
    doubt && `In doubt: ${doubt}.`,
    known !== undefined && `${IN_LITERATURE} ${known}`,
    limit,
  ].filter((line) => typeof line === 'string');
}

/** Whether the step is a piece of the person's running text, and so has no statement of its own. */
export function isRunningText(step: ProofStep): boolean {
  return step.kind === 'verdict' || step.isProse === true;
}

export function runsProse(runs: ProofStep['runs'] = []): string {
  return paragraphs(
    ...runs.flatMap(({ script, output }) => [
      fenced(script, 'python'),
      'Its output, as Belay captured it:',
      fenced(output),
    ]),
  );
}

function stepProse(step: ProofStep): string {
  return paragraphs(isRunningText(step) ? step.argument : `Step ${step.id}. ${stepText(step)}`, runsProse(step.runs));
}

export function proofProse(proof: Proof): string {
  return paragraphs(...proof.steps.map(stepProse));
}

export function resultEntry(result: Result): string {
  return paragraphs(quoted(result.claim.statement), ...caveatsOf(result).map(quoted), `Backing: ${result.backing}.`);
}

/** The one sentence on the conjecture. Only a signature makes it say proved or refuted. */
export function standingOfConjecture(state: State, results: Result[]): string {
  const { outcome, signature } = campaignOf(state);
  if (outcome === 'settled') return 'The conjecture was found settled in the literature. Belay has not refereed that.';
  const resolution = results.find(({ limit }) => !limit);
  if (outcome !== 'open') {
    const audit = signature?.waiver ? `waiving the external audit (${signature.waiver})` : 'after an external audit';
    const doubt = resolution?.doubt ? ` It is now in doubt: ${resolution.doubt}.` : '';
    return `${capitalized(resolutionWords(resolution?.proof, outcome))}. The person signed on ${signature?.at.slice(0, 10)}, ${audit}.${doubt}${resolution?.known === undefined ? '' : ` ${IN_LITERATURE}`}`;
  }
  if (!resolution) return 'The conjecture is open.';
  const side = resolution.claim.kind === 'negation' ? 'disproof' : 'proof';
  return `A ${side} has passed the referees, but no person has signed it, so the conjecture stays open in this record.`;
}

export function spentText(state: State): string {
  const campaign = campaignOf(state);
  const { spentUsd, estimatedUsd, replay } = campaign;
  if (replay) return `nothing, since this is a replay of a recording (a live run is estimated at ${dollars(spentUsd)})`;
  return `${spendingText(campaign)}${estimatedUsd > 0 ? ` (${dollars(estimatedUsd)} estimated)` : ''}`;
}

import { familyOf, wordingOf } from '../campaign/attack/family.ts';
import { targetOf } from '../campaign/method.ts';
import { type Claim, isCitable } from '../campaign/model/claim.ts';
import { stepText, verdictOf } from '../campaign/model/job.ts';
import { campaignOf, jobsOf, must, type State } from '../campaign/state.ts';
import { paragraphs } from '../text/format.ts';
import { bullets, inline, quoted, section } from './markdown.ts';
import { deadPlansOf, overviewOf } from './overview.ts';
import { caveatsOf } from './results.ts';

const RECENT_TRIES = 3;

/** A statement whose proof is lacking. */
interface Gap {
  name: string;
  statement: string;
  tried: string[];
}

/** What the person needs first, once work has stopped short of a result. */
export interface Standstill {
  cause: string;
  gaps: Gap[];
  /** With DIR for the campaign's folder. */
  command: string;
}

function triedOn(state: State, claim: Claim): string[] {
  const searches = jobsOf(state, 'refuter', claim.id).flatMap((job) => verdictOf(job) ?? []);
  return [
    ...deadPlansOf(claim)
      .slice(-RECENT_TRIES)
      .map(({ name, reason }) => `${inline(name, 160)}: ${reason}`),
    ...searches.slice(-1).map((verdict) => `The Refuter, ${verdict.outcome}: ${stepText(verdict)}`),
  ];
}

/** The lemmas that the claim was last found to lack and that are still unsettled, each followed by what it lacks in turn. */
function gapsUnder(state: State, claim: Claim, family: Claim[]): Gap[] {
  const last = claim.attempts.findLast(({ ended }) => ended?.missing?.length);
  const missing = claim.attempts.flatMap(
    ({ cycle, before, ended }) =>
      (cycle === last?.cycle && before?.round === last?.before?.round && ended?.missing) || [],
  );
  const distinct = new Map(missing.map((lemma) => [wordingOf(lemma.statement), lemma]));
  return [...distinct].flatMap(([wording, { statement, why }]): Gap[] => {
    const goal = family.find((one) => wordingOf(one.statement) === wording);
    if (goal && (isCitable(goal) || goal.status === 'refuted' || goal.parentId !== claim.id)) return [];
    const gap = {
      name: `${goal?.id ?? 'A lemma'} for ${claim.id}`,
      statement,
      tried: [...(why ? [`The Prover that lacked it: ${why}`] : []), ...(goal ? triedOn(state, goal) : [])],
    };
    return [gap, ...(goal ? gapsUnder(state, goal, family) : [])];
  });
}

function commandFor(state: State, claim: Claim): string {
  if (campaignOf(state).paused) return 'belay resume DIR';
  const gates = state.gates.open();
  const gate =
    gates.find(({ kind }) => kind === 'budget') ?? gates.find(({ claimId }) => claimId === claim.id) ?? gates[0];
  if (!gate) return `belay hint DIR "YOUR IDEA" --for ${claim.id}`;
  const choice = gate.choices.find(({ id }) => id === gate.recommended);
  return `belay answer DIR ${gate.id} ${choice?.id ?? 'CHOICE'}${choice?.needsNote ? ' --note NOTE' : ''}`;
}

export function standstillOf(state: State): Standstill | undefined {
  const { mode, rootId, shortfall } = campaignOf(state);
  if (mode !== 'ladder' && mode !== 'prove') return undefined;
  const isBusy = shortfall
    ? state.calls.open().length > 0
    : state.jobs.open().length + state.tasks.open().length + state.proofs.open().length > 0;
  if (isBusy) return undefined;
  const claim = targetOf(state) ?? must(state.claims, rootId);
  const hasFailed = ['open', 'rejected', 'set-aside'].includes(claim.status) && deadPlansOf(claim).length > 0;
  if (!hasFailed && !(shortfall && claim.status === 'open')) return undefined;
  const gaps = gapsUnder(state, claim, familyOf(state, claim));
  const whole = {
    name: `${claim.id} itself, since no Prover named a smaller lemma that is still open`,
    statement: claim.statement,
    tried: triedOn(state, claim),
  };
  return {
    cause: `Work on ${claim.id} has stopped${shortfall ? ' for want of money' : state.gates.open().length > 0 ? ', and waits for you' : ' for want of progress'}.`,
    gaps: gaps.length > 0 ? gaps : [whole],
    command: `${commandFor(state, claim)} && belay run DIR`,
  };
}

/** How a report begins once work has stopped. */
export function standstillText(state: State): string | undefined {
  const standstill = standstillOf(state);
  if (!standstill) return undefined;
  const { cause, gaps, command } = standstill;
  const certified = overviewOf(state).results.flatMap((result) => {
    const { id, status, statement } = result.claim;
    return [`${id}, ${status}:\n${quoted(statement)}`, ...caveatsOf(result).map(quoted)];
  });
  return paragraphs(
    `${cause} It is not proved.`,
    section('Certified so far', paragraphs(...certified) || 'Nothing.'),
    section('What is missing', paragraphs(...gaps.map(({ name, statement }) => `${name}:\n${quoted(statement)}`))),
    section('What was tried on it', bullets(gaps.flatMap(({ tried }) => tried.map((line) => inline(line, 1200))))),
    section('To go on', `With the campaign's folder for DIR:\n\n    ${command}`),
  );
}

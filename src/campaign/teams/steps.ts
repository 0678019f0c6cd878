import { isClaim } from '../../record/support.ts';
import { ROOT_LANE, type Step, type StepStatus } from '../../record/types.ts';
import { proofStepsOf } from '../attack/steps.ts';
import type { ProofStep } from '../certification/model.ts';
import { field, type Job, type ReplyStep } from '../model/job.ts';
import type { State } from '../state.ts';
import {
  checkerTurn,
  jobAt,
  laneOf,
  MAX_SOLVERS,
  rootTurn,
  solverLanes,
  solverTurns,
  turnOf,
  turnOfStep,
} from './turns.ts';

/** A step under the name that the whole team knows it by; `uses` and `about` speak in such names. */
export interface TeamStep extends ReplyStep {
  lane: string;
  /** The id that the parser gave it, which begins with its call's. */
  parsedId: string;
  runs?: ProofStep['runs'];
  remarks?: ProofStep['remarks'];
}

/** A verdict's status follows its outcome, since the parser takes a missing status for "proved". */
function statusOf({ kind, status, outcome }: ReplyStep, lane: string): StepStatus {
  if (kind !== 'verdict') return status;
  const decides = lane === ROOT_LANE ? outcome === 'proved' || outcome === 'refuted' : outcome === 'complete';
  if (decides) return status === 'refuted' ? 'proved' : status;
  return status === 'proved' ? (outcome === 'partial' ? 'partial' : 'open') : status;
}

/** A reply's own numbering is kept where it can be, since its prose refers to it. */
export function nameSteps(turn: string, steps: ReplyStep[]): TeamStep[] {
  const written = steps.map(({ local }) => local.replace(`${turn}.`, ''));
  const isUsable = written.every((number) => /^\d{1,6}$/.test(number)) && new Set(written).size === steps.length;
  const ids = written.map((number, index) => `${turn}.${isUsable ? number : index + 1}`);
  const citable = new Map(steps.flatMap(({ kind, local }, index) => (kind === 'verdict' ? [] : [[local, ids[index]]])));
  const lane = laneOf(turn);
  return steps.map((step, index) => {
    const id = ids[index] as string;
    const named = (cited: string): string => (cited === step.local ? cited : (citable.get(cited) ?? cited));
    const [uses, about] = [step.uses.map(named), step.about.map(named)];
    return { ...step, id, lane, parsedId: step.id, status: statusOf(step, lane), uses, about };
  });
}

/** Nothing enters the run before its return is whole. */
export function stepsOfJob(state: State, job: Job | undefined): TeamStep[] {
  if (job?.status !== 'done') return [];
  const beside = new Map(proofStepsOf(state, job).map(({ origins, runs, remarks }) => [origins[0], { runs, remarks }]));
  return nameSteps(turnOf(job.id), job.steps).map((step) => ({ ...step, ...beside.get(step.parsedId) }));
}

export function stepsAt(state: State, turn: string): TeamStep[] {
  return stepsOfJob(state, jobAt(state, turn));
}

/** By seat, never by arrival. */
export function returnsOf(state: State, round: number): TeamStep[] {
  return solverLanes(MAX_SOLVERS)
    .flatMap((lane) => solverTurns(state, lane, round))
    .flatMap((turn) => [...stepsAt(state, turn), ...stepsAt(state, checkerTurn(turn))]);
}

export function stepsOfRound(state: State, round: number): TeamStep[] {
  return [...stepsAt(state, rootTurn(round)), ...returnsOf(state, round)];
}

/** Those of the ids that name steps, each once. */
export function stepsNamed(state: State, ids: string[]): TeamStep[] {
  const wanted = new Set(ids);
  return [...new Set(ids.map(turnOfStep))].flatMap((turn) => stepsAt(state, turn)).filter(({ id }) => wanted.has(id));
}

export function parentsOf(step: ReplyStep): string[] {
  return [...new Set([...step.uses, ...step.about])];
}

export function recordStep(step: TeamStep, t = ''): Step {
  const { id, lane, kind, status, statement, argument, outcome } = step;
  // An id in both lists is used, and so bears load; only a check or an objection is taken at its word.
  const examines = kind === 'check' || kind === 'objection';
  const about = examines ? step.about : step.about.filter((cited) => !step.uses.includes(cited));
  const optional = { ...(about.length > 0 && { about }), ...(outcome !== undefined && { outcome }) };
  return { type: 'step', id, lane, t, kind, status, statement, argument, parents: parentsOf(step), ...optional };
}

/** What a checker must rule on: all that a solver says it has established. */
export function needsCheck(step: TeamStep): boolean {
  return step.status === 'proved' && (isClaim(step) || step.kind === 'verdict');
}

/** What the checkers said of these steps. */
export function checksOn(state: State, steps: TeamStep[]): TeamStep[] {
  const ids = new Set(steps.map(({ id }) => id));
  const turns = new Set(steps.filter(({ lane }) => lane.startsWith('S')).map(({ id }) => checkerTurn(turnOfStep(id))));
  return [...turns].flatMap((turn) => stepsAt(state, turn)).filter(({ about }) => about.some((id) => ids.has(id)));
}

/** By step id. One word against a step outweighs any for it. */
export function rulingsOn(state: State, steps: TeamStep[]): Map<string, 'upheld' | 'fails'> {
  const rulings = new Map<string, 'upheld' | 'fails'>();
  for (const { kind, status, outcome, about } of checksOn(state, steps)) {
    const upholds = kind === 'check' && status === 'proved' && outcome === 'upheld';
    for (const id of about) rulings.set(id, upholds && rulings.get(id) !== 'fails' ? 'upheld' : 'fails');
  }
  return rulings;
}

/** The solvers that a step of R is addressed to. */
export function addresseesOf(step: ReplyStep): string[] {
  return (
    field(step, 'to')
      .toUpperCase()
      .match(/[^\s,;]+/g) ?? []
  );
}

export function isPart(step: ReplyStep, part: 'problem' | 'notes'): boolean {
  return field(step, 'part').toLowerCase() === part;
}

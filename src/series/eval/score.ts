import { reviewOf } from '../../campaign/certification/review.ts';
import { campaignOf, must, type State } from '../../campaign/state.ts';

export const GRADES = ['frozen', 'conditional', 'minor', 'major', 'undecided'] as const;
type Grade = (typeof GRADES)[number];

/** What became of one graded proof. */
interface Trial {
  id: string;
  correct: boolean;
  /** `undecided`: Triage left a finding to the person, so nothing was frozen. */
  ending: 'frozen' | 'repaired' | 'not-frozen' | 'undecided' | 'waiting';
  /** Of the proof as written. Nothing while it waits. */
  grade?: Grade;
  /** Whether the first pass, with its Triage, had nothing against the proof as written. */
  firstPassClean: boolean;
  passes: number;
  voids: number;
  calls: number;
  costUsd: number;
  models: string[];
}

export function trialOf(state: State, { id, correct }: Pick<Trial, 'id' | 'correct'>): Trial {
  const { rootId, callsFinished, spentUsd } = campaignOf(state);
  const claim = must(state.claims, rootId);
  const proofs = state.proofs.of(rootId);
  const reviews = proofs.map((proof) => reviewOf(state, proof));
  const passes = reviews.flatMap((review) => review.passes);
  const written = proofs.findLastIndex(({ revision }) => revision === 0);
  const isAsWritten = claim.proofId === proofs[written]?.id;
  const isUndecided = state.jobs.open().length === 0 && state.gates.open().some((gate) => gate.kind === 'finding');
  const unfinished = isUndecided ? 'undecided' : claim.status === 'open' ? 'waiting' : 'not-frozen';
  const voids = passes.reduce((sum, pass) => sum + pass.voids, 0);
  const certified = isAsWritten ? GRADES.find((grade) => grade === claim.status) : undefined;
  const failed = proofs[written]?.status === 'rejected' ? reviews[written]?.severity : undefined;
  return {
    id,
    correct,
    ending: claim.status !== 'frozen' ? unfinished : isAsWritten ? 'frozen' : 'repaired',
    grade:
      certified ??
      failed ??
      ({ undecided: 'undecided', waiting: undefined, 'not-frozen': 'major' } as const)[unfinished],
    firstPassClean: reviews[written]?.passes[0]?.state === 'clean',
    passes: passes.filter((pass) => pass.finished).length + voids,
    voids,
    calls: callsFinished,
    costUsd: spentUsd,
    models: [...new Set(passes.flatMap((pass) => pass.model ?? []))],
  };
}

export interface Rate {
  count: number;
  of: number;
  /** The 95% Wilson score interval. */
  interval: [low: number, high: number];
}

const Z = 1.959964;

export function rate(count: number, of: number): Rate {
  if (of === 0) return { count, of, interval: [0, 1] };
  const centre = (count + Z ** 2 / 2) / (of + Z ** 2);
  const spread = (Z / (of + Z ** 2)) * Math.sqrt((count * (of - count)) / of + Z ** 2 / 4);
  return { count, of, interval: [Math.max(0, centre - spread), Math.min(1, centre + spread)] };
}

export interface Score {
  waiting: number;
  undecided: number;
  /** How many of the right proofs, and of the wrong ones, came out with each grade. */
  grades: Record<'right' | 'wrong', Record<Grade, number>>;
  onePass: { falseAccepts: Rate; falseRejects: Rate };
  round: { falseAccepts: Rate; falseRejects: Rate };
  falseRejectsAfterRepair: Rate;
  voidPasses: Rate;
  calls: number;
  costUsd: number;
  models: string[];
}

/** Rates are over the trials that have ended; cost is over all. */
export function scoreOf(trials: Trial[]): Score {
  const ended = trials.filter((trial) => trial.ending !== 'waiting');
  const among = (correct: boolean, test: (trial: Trial) => boolean): Rate => {
    const group = ended.filter((trial) => trial.correct === correct);
    return rate(group.filter(test).length, group.length);
  };
  const errors = (accepts: (trial: Trial) => boolean): Score['round'] => ({
    falseAccepts: among(false, accepts),
    falseRejects: among(true, (trial) => !accepts(trial)),
  });
  const total = (name: 'voids' | 'passes' | 'calls' | 'costUsd'): number =>
    trials.reduce((sum, trial) => sum + trial[name], 0);
  const graded = (correct: boolean): Record<Grade, number> =>
    Object.fromEntries(GRADES.map((name) => [name, among(correct, ({ grade }) => grade === name).count])) as Record<
      Grade,
      number
    >;
  return {
    grades: { right: graded(true), wrong: graded(false) },
    waiting: trials.length - ended.length,
    undecided: ended.filter((trial) => trial.ending === 'undecided').length,
    onePass: errors((trial) => trial.firstPassClean),
    round: errors((trial) => trial.ending === 'frozen'),
    falseRejectsAfterRepair: among(true, ({ ending }) => ending !== 'frozen' && ending !== 'repaired'),
    voidPasses: rate(total('voids'), total('passes')),
    calls: total('calls'),
    costUsd: total('costUsd'),
    models: [...new Set(trials.flatMap((trial) => trial.models))],
  };
}

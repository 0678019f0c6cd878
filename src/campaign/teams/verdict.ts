import type { StepStatus } from '../../record/types.ts';
import { campaignOf, type State } from '../state.ts';
import { stepsAt, type TeamStep } from './steps.ts';
import { currentRound, isTeamMode, MARKS, rootTurn } from './turns.ts';

export const VERDICT_OUTCOMES = ['proved', 'refuted', 'partial', 'open'] as const;

/** R's claim, and no more. It freezes nothing and is never the campaign's outcome. */
export interface TeamVerdict {
  /** The step in the run record. */
  id: string;
  text: string;
  outcome: (typeof VERDICT_OUTCOMES)[number];
  /** `proved` when R claims a complete proof or disproof. */
  status: StepStatus;
}

export function verdictStep(state: State): TeamStep | undefined {
  if (!isTeamMode(campaignOf(state).mode)) return undefined;
  return stepsAt(state, rootTurn(currentRound(state))).findLast(({ kind }) => kind === 'verdict');
}

export function teamVerdict(state: State): TeamVerdict | undefined {
  const step = verdictStep(state);
  const outcome = VERDICT_OUTCOMES.find((known) => known === step?.outcome) ?? 'open';
  return step && { id: step.id, text: step.statement || step.argument, outcome, status: step.status };
}

export function claimWords({ outcome }: TeamVerdict): string {
  const claims = {
    proved: 'R claims a proof',
    refuted: 'R claims a disproof',
    partial: 'R claims partial progress',
    open: 'R leaves the problem open',
  };
  return claims[outcome];
}

/** What is left for the person once a run is over and nothing else is in flight. */
export function teamNextAction(state: State): string | undefined {
  if (!state.done.get(MARKS.ended)) return undefined;
  const verdict = teamVerdict(state);
  if (!verdict) return 'The run ended with no verdict. Look at what it found with `belay attach`';
  if (state.done.get(MARKS.notCertified))
    return "R's claim was not certified. Read the referees' findings with `belay attach`";
  if (state.done.get(MARKS.certify)) return undefined;
  return verdict.status === 'proved'
    ? `${claimWords(verdict)}, which nothing has certified. Send it to the five passes with \`belay certify DIR verdict\`, or :certify-verdict on the screen`
    : `${claimWords(verdict)}. Look at what the run found with \`belay attach\``;
}

import { isClaim } from '../../record/support.ts';
import { paragraphs, plural, titled } from '../../text/format.ts';
import { type Material, stepText } from '../model/job.ts';
import type { State } from '../state.ts';
import { checkedMarkup, joined, section, statementOnly } from './markup.ts';
import { type Round, rememberedRounds } from './rules.ts';
import {
  addresseesOf,
  checksOn,
  isPart,
  needsCheck,
  parentsOf,
  rulingsOn,
  stepsAt,
  stepsNamed,
  stepsOfJob,
  type TeamStep,
} from './steps.ts';
import type { Assignment } from './terms.ts';
import { checkerTurn, laneOf, rootTurn, solverTurns, teamKey } from './turns.ts';

export function numbering(turn: string): string {
  return `Give your steps the ids ${turn}.1, ${turn}.2 and so on.`;
}

export function problemSteps(state: State): TeamStep[] {
  return stepsAt(state, rootTurn(1)).filter((step) => isPart(step, 'problem'));
}

function pairRules(turnsLeft: number): string {
  return paragraphs(
    'You work in a pair: a checker rules on the steps of each reply before you write the next. So a lemma or computation ' +
      'may list in `uses` only steps shown with checked="upheld", never a step of the same reply. One reply may hold several ' +
      'steps that do not depend on each other. A short proof can be a single lemma. Write a step that fails afresh, under a new id.',
    'To go on after the check, end with a verdict whose outcome is `continue`. Once a reply holds the lemma that reaches your ' +
      `target, end it with \`complete\`; that verdict may use the lemma. After this reply you have ${plural(turnsLeft, 'more reply', 'more replies')} in this round.`,
  );
}

/** A solver sees its brief, its own earlier work, and the steps that R quotes to it. Nothing else reaches it. */
function solverMaterial({ agenda, rules, number }: Round, turn: string, turnsLeft?: number): Record<string, Material> {
  const { state } = agenda;
  const lane = laneOf(turn);
  const briefs = stepsAt(state, rootTurn(number)).filter((step) => addresseesOf(step).includes(lane));
  const own = [...rememberedRounds(rules, number), number]
    .flatMap((round) => solverTurns(state, lane, round))
    .flatMap((earlier) => stepsAt(state, earlier));
  const quoted = stepsNamed(state, briefs.flatMap(parentsOf));
  const ownIds = new Set(own.map(({ id }) => id));
  const others = quoted.filter(({ id }) => !ownIds.has(id));
  const seen = [...own, ...others];
  const seenIds = new Set(seen.map(({ id }) => id));
  const checks = checksOn(state, seen).filter(({ id, outcome }) => outcome !== 'upheld' && !seenIds.has(id));
  const rulings = rulingsOn(state, seen);
  const upheld = seen.filter((step) => isClaim(step) && rulings.get(step.id) === 'upheld').map(({ id }) => id);
  const task: Assignment = {
    text: paragraphs(
      `You are ${lane}, in round ${number}. ${numbering(turn)}`,
      titled('## HOW R READS THE PROBLEM', paragraphs(...problemSteps(state).map(stepText))),
      titled("## R'S BRIEF TO YOU", paragraphs(...briefs.map(stepText))),
      turnsLeft !== undefined && titled('## YOUR PAIR', pairRules(turnsLeft)),
    ),
    terms: turnsLeft === undefined ? {} : { upheld },
  };
  const markup = checkedMarkup(state, seen);
  const steps = joined(
    section('Your earlier steps', own, markup),
    section('Steps that R quotes to you', others, markup),
    section('What checkers found wrong', checks),
  );
  return { task, steps };
}

/** A solver's turn: its steps, once it has returned. With `turnsLeft`, it works in a pair. */
export function solve(round: Round, turn: string, turnsLeft?: number): TeamStep[] | undefined {
  const { agenda } = round;
  const lane = laneOf(turn);
  const job = agenda.job({
    key: teamKey(agenda.state, turn),
    role: 'solver',
    label: `${turn}: work on R's brief`,
    claimId: agenda.campaign.rootId,
    seat: Number(lane.slice(1)),
    given: () => solverMaterial(round, turn, turnsLeft),
  });
  return job && stepsOfJob(agenda.state, job);
}

/** Has a solver's turn checked, and says whether that is over. A turn that claims nothing needs no checker. */
export function examine({ agenda }: Round, solverTurn: string): boolean {
  const { state } = agenda;
  const steps = stepsAt(state, solverTurn);
  const ids = steps.filter(needsCheck).map(({ id }) => id);
  if (ids.length === 0) return true;
  const turn = checkerTurn(solverTurn);
  const given = (): Record<string, Material> => {
    const inReturn = new Set(steps.map(({ id }) => id));
    const cited = stepsNamed(state, steps.flatMap(parentsOf)).filter(({ id }) => !inReturn.has(id));
    const task: Assignment = {
      text: `You are ${laneOf(turn)}. ${numbering(turn)}\n\nRule on each of these steps: ${ids.join(', ')}.`,
      terms: { examine: ids },
    };
    const earlier = section('Earlier steps that it cites (statements only)', cited.map(statementOnly));
    return { task, steps: joined(earlier, section('The return', steps)) };
  };
  const job = agenda.job({
    key: teamKey(state, turn),
    role: 'checker',
    label: `${turn}: check the steps of ${solverTurn}`,
    claimId: agenda.campaign.rootId,
    seat: Number(laneOf(turn).slice(1)),
    given,
  });
  return job !== undefined;
}

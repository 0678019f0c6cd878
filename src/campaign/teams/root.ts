import { clip, paragraphs, plural } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import type { Material } from '../model/job.ts';
import type { State } from '../state.ts';
import { checkedMarkup, joined, section, sectionWithin } from './markup.ts';
import { type Rules, rememberedRounds, sizeOf } from './rules.ts';
import { isPart, returnsOf, stepsAt, stepsOfJob, type TeamStep } from './steps.ts';
import type { Assignment } from './terms.ts';
import { rootTurn, solverLanes, teamKey } from './turns.ts';
import { numbering, problemSteps } from './workers.ts';

const NOTES_CHARACTERS = 6000;
const HINTS = { count: 6, characters: 4000 };

function wholeRound(state: State, round: number): Material {
  const returns = returnsOf(state, round);
  return joined(
    section(`Round ${round}: what you wrote`, stepsAt(state, rootTurn(round))),
    section(`Round ${round}: what came back`, returns, checkedMarkup(state, returns)),
  );
}

/** Each part has a share of its own, so that long returns cannot crowd out the problem or the notes. */
function boundedRound(state: State, round: number, room: number): Material {
  const written = stepsAt(state, rootTurn(round));
  const notes = written.filter((step) => isPart(step, 'notes'));
  const briefs = written.filter((step) => !isPart(step, 'notes') && !(round === 1 && isPart(step, 'problem')));
  return joined(
    sectionWithin(state, 'The problem as you fixed it', problemSteps(state), room * 0.1),
    sectionWithin(state, 'Your notes', notes, room * 0.15),
    sectionWithin(state, `Round ${round}: what you wrote`, briefs, room * 0.15),
    sectionWithin(state, `Round ${round}: what came back`, returnsOf(state, round), room * 0.6),
  );
}

function assignment({ campaign }: Agenda, rules: Rules, round: number): Assignment {
  const size = sizeOf(rules, campaign.policy.team);
  const left = size.rounds - round + 1;
  const solvers = left > 0 ? solverLanes(size.solvers) : [];
  const opens = round === 1;
  const notes = rules.context && left > 0 ? NOTES_CHARACTERS : undefined;
  const team = `Your solvers are ${solvers.join(', ')}. You may use up to ${plural(left, opens ? 'round' : 'more round')}.`;
  const duty = opens
    ? `The run begins. ${team} Fix the problem, and brief every solver. Write no verdict yet.`
    : left > 0
      ? `Round ${round - 1} is over. ${team} Either end the run with your verdict, or write a redirect and new briefs, but not both.`
      : `Round ${round - 1} was the last. End the run with your verdict.`;
  return {
    text: paragraphs(
      duty,
      notes !== undefined && `Unless you end the run, write your notes too, in at most ${notes} characters.`,
      rules.checking,
      numbering(rootTurn(round)),
    ),
    terms: { solvers, opens, notes },
  };
}

/** R's turn before a round: it reads what has come back, and briefs or concludes. Its steps, once it has written them. */
export function lead(agenda: Agenda, rules: Rules, round: number): TeamStep[] | undefined {
  const { state, campaign } = agenda;
  const { context } = rules;
  const given = (): Record<string, Material> => {
    const hints = state.hints.last(HINTS.count).map(({ text }) => clip(text, HINTS.characters));
    const rounds = rememberedRounds(rules, round).map((earlier) =>
      context ? boundedRound(state, earlier, context) : wholeRound(state, earlier),
    );
    return { note: { text: paragraphs(...hints) }, steps: joined(...rounds), task: assignment(agenda, rules, round) };
  };
  const job = agenda.job({
    key: teamKey(state, rootTurn(round)),
    role: context ? 'memory-root' : 'root',
    label: `${rootTurn(round)}: ${round === 1 ? 'fix the problem and brief the solvers' : `read round ${round - 1}`}`,
    claimId: campaign.rootId,
    given,
  });
  return job && stepsOfJob(state, job);
}

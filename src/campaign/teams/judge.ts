import { plural } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import type { Event } from '../events.ts';
import type { Job, Material } from '../model/job.ts';
import { outcomeOf } from '../replies.ts';
import type { State } from '../state.ts';
import { joined, section, statementOnly } from './markup.ts';
import { recordStep, stepsNamed, type TeamStep } from './steps.ts';
import { supportOf } from './support.ts';
import { MARKS, teamKey } from './turns.ts';

/** Only an assertion can be a mistake. */
export function assertsSomething({ kind, status }: TeamStep): boolean {
  return status === 'proved' && kind !== 'idea' && kind !== 'redirect';
}

function judgeKey(state: State, step: TeamStep): string {
  return teamKey(state, step.id, 'judge');
}

/** Nothing while it is unjudged. */
export function judgementOf(state: State, step: TeamStep): 'correct' | 'wrong' | undefined {
  return outcomeOf('judge', state.jobs.get(judgeKey(state, step)));
}

/** Recorded in a campaign, it has the verdict judged once the run is over. */
export const JUDGE_AFTERWARDS: Event = {
  type: 'noted',
  key: MARKS.judge,
  text: "Readers outside the run will judge the support of R's verdict",
};

/** The reader is not told what the run's checkers said, so that it cannot merely agree with them. */
function judgeMaterial(state: State, step: TeamStep, isVerdict: boolean): Record<string, Material> {
  const examines = step.kind === 'check' || step.kind === 'objection';
  const examined = examines ? (recordStep(step).about ?? step.uses) : [];
  const granted = stepsNamed(state, step.uses).filter(({ id, kind }) => !examined.includes(id) && kind !== 'check');
  const duty = isVerdict
    ? ` It is the final verdict, and says that the problem is ${step.outcome}. It is wrong unless what it is granted does settle the problem as posed in that way.`
    : '';
  return {
    steps: joined(
      section('Statements that you may take as true', granted.map(statementOnly)),
      section('Steps that it examines', stepsNamed(state, examined)),
      section('The step to judge', [step]),
    ),
    task: { text: `Judge ${step.id}.${duty}` },
  };
}

/** One fresh reader for each assertion in the support, and one for the verdict itself. */
export function judgeVerdict(agenda: Agenda, verdict: TeamStep): void {
  const { state, campaign } = agenda;
  const steps = [...supportOf(state, verdict).all, verdict].filter(assertsSomething);
  const jobs = steps.map((step): Job | undefined =>
    agenda.job({
      key: judgeKey(state, step),
      role: 'judge',
      label: `Judge ${step.id} from outside the run`,
      claimId: campaign.rootId,
      given: () => judgeMaterial(state, step, step === verdict),
    }),
  );
  if (!jobs.every(Boolean)) return;
  const wrong = steps.filter((step) => judgementOf(state, step) === 'wrong').length;
  const text = `Outside readers found ${wrong} of ${plural(steps.length, 'step')} wrong`;
  agenda.record({ type: 'noted', key: MARKS.judged, text });
}

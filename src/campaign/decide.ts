import { Agenda } from './agenda.ts';
import { servesQuestion } from './ask/conversation.ts';
import { adoption } from './certification/older-rules.ts';
import type { Event } from './events.ts';
import { formalize } from './lean/machine.ts';
import { runCampaign } from './method.ts';
import type { Job, Task } from './model/job.ts';
import type { State } from './state.ts';
import { advanceJobs } from './work/jobs.ts';
import { guardCampaign, obeyStandingOrders } from './work/safeguards.ts';

/** Either events to record before deciding again, or the work that may start now. */
export interface Decision {
  events: Event[];
  calls: Job[];
  tasks: Task[];
  /** When deciding again could give another answer, though nothing has happened. */
  wakeAt?: string;
}

function unwanted({ state, jobKeys, taskKeys, gateKeys }: Agenda): Event[] {
  return [
    ...state.jobs.open().flatMap(({ id }): Event[] => (jobKeys.has(id) ? [] : [{ type: 'job_cancelled', key: id }])),
    ...state.tasks.open().flatMap(({ id }): Event[] => (taskKeys.has(id) ? [] : [{ type: 'task_cancelled', key: id }])),
    ...state.gates
      .open()
      .flatMap(({ id, key }): Event[] => (gateKeys.has(key) ? [] : [{ type: 'gate_withdrawn', id }])),
  ];
}

export function decide(state: State, now: string): Decision {
  const agenda = new Agenda(state, now);
  agenda.record(...adoption(state));
  guardCampaign(agenda);
  runCampaign(agenda);
  formalize(agenda);
  const { ready, wakeAt } = advanceJobs(agenda);
  obeyStandingOrders(agenda);

  const events = agenda.change ?? [...agenda.requests, ...unwanted(agenda)];
  if (events.length > 0) return { events, calls: [], tasks: [] };
  const { paused, unconfirmed, discrepancy, overrunId } = agenda.campaign;
  const held = unconfirmed || discrepancy !== undefined || overrunId !== undefined;
  const mayStart = (work: Job | Task): boolean => !held && (!paused || servesQuestion(work));
  return { events, calls: ready.filter(mayStart), tasks: state.tasks.open().filter(mayStart), wakeAt };
}

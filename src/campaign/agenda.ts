import type { Event } from './events.ts';
import type { Campaign } from './model/campaign.ts';
import type { Answer, Choice, ChoiceId, GateKind, NewGate } from './model/gate.ts';
import type { Job, Material, NewJob, TaskResult, ToolName } from './model/job.ts';
import { campaignOf, gateFor, type State } from './state.ts';
import { callsAfter, withPrice } from './work/choice-cost.ts';

export type WantedJob = Omit<NewJob, 'given'> & { given?: () => Record<string, Material | undefined> };

/** A choice before it is priced, which is done from the roles that it `leadsTo`. */
export type Offer<Kind extends GateKind> = Omit<Choice<Kind>, 'costUsd' | 'isUnpriced'>;

export interface GatePage<Kind extends GateKind = GateKind> extends Omit<NewGate, 'key'> {
  kind: Kind;
  choices: Offer<NoInfer<Kind>>[];
  recommended?: ChoiceId<NoInfer<Kind>>;
}

export function opening({ given, ...job }: WantedJob): Event {
  const materials = Object.entries(given?.() ?? {}).filter((entry): entry is [string, Material] => !!entry[1]?.text);
  return { type: 'job_opened', job: { ...job, given: Object.fromEntries(materials) } };
}

/**
 * What the machines want, given the state. Each asks for the jobs, tasks and gates that it needs, for as long as it
 * needs them, and gets back the results that exist. Whatever nobody asks for is cancelled, so no machine tidies up.
 */
export class Agenda {
  readonly campaign: Campaign;
  /** The first change that a machine wants. It may outdate all else, so the machines are heard again after it. */
  change?: Event[];
  /** What is asked for and not yet open. These wait until no change is wanted. */
  readonly requests: Event[] = [];
  readonly jobKeys = new Set<string>();
  readonly taskKeys = new Set<string>();
  readonly gateKeys = new Set<string>();

  constructor(
    readonly state: State,
    readonly now: string,
  ) {
    this.campaign = campaignOf(state);
  }

  record(...events: Event[]): undefined {
    if (events.length > 0) this.change ??= events;
  }

  /** The finished job, or nothing while it is still to do. */
  job(wanted: WantedJob): Job | undefined {
    const job = this.state.jobs.get(wanted.key);
    if (job && job.role !== wanted.role) throw new Error(`${wanted.key} is the key of a ${job.role}'s job`);
    if (job?.status === 'done') return job;
    if (job?.status !== 'open' && !this.jobKeys.has(wanted.key)) this.requests.push(opening(wanted));
    this.jobKeys.add(wanted.key);
    return undefined;
  }

  /** For a job that is asked for only once, and so cannot wait: its opening is itself the change. */
  launch(wanted: WantedJob): void {
    if (!this.state.jobs.get(wanted.key)) this.record(opening(wanted));
  }

  task(key: string, claimId: string, tool: ToolName, input: string): TaskResult | undefined {
    const task = this.state.tasks.get(key);
    if (task?.status === 'done') return task.result;
    if (task?.status !== 'open' && !this.taskKeys.has(key))
      this.requests.push({ type: 'task_opened', key, claimId, tool, input });
    this.taskKeys.add(key);
    return undefined;
  }

  /** The answer, or nothing while the gate waits. Silence never approves. */
  gate<Kind extends GateKind>(key: string, page: () => GatePage<Kind>): Answer<Kind> | undefined {
    const gate = gateFor(this.state, key);
    if (gate?.answer) return gate.answer as Answer<Kind>;
    if (!gate && !this.gateKeys.has(key)) this.requests.push({ type: 'gate_opened', gate: this.priced(key, page()) });
    this.gateKeys.add(key);
    return undefined;
  }

  isDone(key: string): boolean {
    return this.state.done.get(key) !== undefined;
  }

  private priced(key: string, page: GatePage): NewGate {
    const { replay } = this.campaign;
    const choices = page.choices.map((choice) =>
      withPrice(this.campaign, { ...choice, leadsTo: callsAfter(page.kind, choice.leadsTo) }),
    );
    return { ...page, key, choices, recommended: replay?.answers[key]?.choice ?? page.recommended };
  }
}

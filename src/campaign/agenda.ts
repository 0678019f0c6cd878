import type { Event } from './events.ts';
import type { Campaign } from './model/campaign.ts';
import type { Answer, Choice, ChoiceId, GateKind, NewGate } from './model/gate.ts';
import type { Job, Material, NewJob, TaskResult } from './model/job.ts';
import type { RoleName } from './model/role.ts';
import { campaignOf, gateFor, type State } from './state.ts';
import { roundUsd } from './work/budget.ts';

export type WantedJob = Omit<NewJob, 'given'> & { given?: () => Record<string, Material | undefined> };

/** `leadsTo` names the roles that the choice sets to work, from which its cost is estimated. */
export type Offer<Kind extends GateKind> = Choice<Kind> & { leadsTo?: RoleName[] };

export interface GatePage<Kind extends GateKind = GateKind> extends Omit<NewGate, 'key'> {
  kind: Kind;
  choices: Offer<NoInfer<Kind>>[];
  recommended?: ChoiceId<NoInfer<Kind>>;
}

/**
 * What the machines want, given the state. Each asks for the jobs, tasks and gates that it needs and gets back
 * the results that exist. Whatever is open and nobody asks for any more is cancelled, so no machine tidies up.
 */
export class Agenda {
  readonly campaign: Campaign;
  /** Each entry is recorded whole or not at all. */
  readonly changes: Event[][] = [];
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
    if (events.length > 0) this.changes.push(events);
  }

  /** The finished job, or nothing while it is still to do. */
  job({ given, ...wanted }: WantedJob): Job | undefined {
    const job = this.state.jobs.get(wanted.key);
    if (job?.status === 'done') return job;
    if (job?.status !== 'open' && !this.jobKeys.has(wanted.key)) {
      const materials = Object.entries(given?.() ?? {}).filter(
        (entry): entry is [string, Material] => !!entry[1]?.text,
      );
      this.record({ type: 'job_opened', job: { ...wanted, given: Object.fromEntries(materials) } });
    }
    this.jobKeys.add(wanted.key);
    return undefined;
  }

  task(key: string, claimId: string, tool: string, input: string): TaskResult | undefined {
    const task = this.state.tasks.get(key);
    if (task?.status === 'done') return task.result;
    if (task?.status !== 'open' && !this.taskKeys.has(key))
      this.record({ type: 'task_opened', key, claimId, tool, input });
    this.taskKeys.add(key);
    return undefined;
  }

  /** The answer, or nothing while the gate waits. Silence never approves. */
  gate<Kind extends GateKind>(key: string, page: () => GatePage<Kind>): Answer<Kind> | undefined {
    const gate = gateFor(this.state, key);
    if (gate?.answer) return gate.answer as Answer<Kind>;
    if (!gate && !this.gateKeys.has(key)) this.record({ type: 'gate_opened', gate: this.priced(key, page()) });
    this.gateKeys.add(key);
    return undefined;
  }

  isDone(key: string): boolean {
    return this.state.done.get(key) !== undefined;
  }

  private priced(key: string, page: GatePage): NewGate {
    const { policy, replay } = this.campaign;
    const choices = page.choices.map(({ leadsTo, ...choice }) => {
      const costUsd = roundUsd((leadsTo ?? []).reduce((sum, role) => sum + (policy.ceilingsUsd[role] ?? 0), 0));
      return costUsd > 0 ? { ...choice, costUsd } : choice;
    });
    return { ...page, key, choices, recommended: replay?.answers[key]?.choice ?? page.recommended };
  }
}

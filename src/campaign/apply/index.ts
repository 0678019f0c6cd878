import { amendHandlers } from '../amend/apply.ts';
import { proofHandlers } from '../certification/apply.ts';
import type { Event, LoggedEvent } from '../events.ts';
import { importHandlers } from '../imports/apply.ts';
import { leanHandlers } from '../lean/apply.ts';
import { reviewHandlers } from '../review/apply.ts';
import { sourceHandlers } from '../sources/apply.ts';
import type { State } from '../state.ts';
import { upgraded } from '../upgrade.ts';
import { workHandlers } from '../work/apply.ts';
import { campaignHandlers } from './campaign.ts';
import { claimHandlers } from './claims.ts';
import type { Handlers } from './handlers.ts';

const HANDLERS: Handlers<Event> = {
  ...campaignHandlers,
  ...workHandlers,
  ...claimHandlers,
  ...proofHandlers,
  ...sourceHandlers,
  ...leanHandlers,
  ...amendHandlers,
  ...importHandlers,
  ...reviewHandlers,
};

/** The only writer of state. It does no I/O of its own, and reads the time from the event. */
export function apply(state: State, { event, ...stamp }: LoggedEvent): void {
  const headline = HANDLERS[event.type](state, event as never, stamp);
  if (headline) state.news.put({ id: String(stamp.seq), at: stamp.at, ...headline });
}

/** Applies an event from the log, whichever version wrote it. An observer sees it as today's code would have written it. */
export function replay(state: State, stored: LoggedEvent, ...observers: Observer[]): void {
  for (const event of upgraded(state, stored.event)) {
    const logged = { ...stored, event };
    for (const observer of observers) observer.before(logged);
    apply(state, logged);
    for (const observer of observers) observer.after?.(logged);
  }
}

interface Observer {
  before(logged: LoggedEvent): void;
  after?(logged: LoggedEvent): void;
}

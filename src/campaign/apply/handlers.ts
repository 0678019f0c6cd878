import type { Stamp } from '../events.ts';
import type { News } from '../model/campaign.ts';
import type { State } from '../state.ts';

export type Headline = Omit<News, 'id' | 'at'>;

/** One handler for each type of event. What it returns, if anything, is the line that tells the person. */
export type Handlers<Events extends { type: string }> = {
  [Type in Events['type']]: (
    state: State,
    event: Extract<Events, { type: Type }>,
    stamp: Stamp,
    // biome-ignore lint/suspicious/noConfusingVoidType: most handlers have nothing to tell
  ) => Headline | void;
};

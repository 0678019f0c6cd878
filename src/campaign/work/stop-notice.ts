import { dollars, plural } from '../../text/format.ts';
import type { State } from '../state.ts';

/** No more calls than this can have been running at once. */
const RECENT_CALLS = 1000;

/** What a stop that began at `since` has cost, and what it has left running. Empty if there is nothing to say. */
export function stopNotice(state: State, since: string): string {
  const cut = state.calls
    .last(RECENT_CALLS)
    .filter(({ ending, endedAt = '', estimated }) => ending === 'interrupted' && estimated && endedAt >= since);
  const usd = cut.reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);
  const batched = state.calls.open().filter(({ batch }) => batch).length;
  const sentences = [
    cut.length > 0 &&
      `The stop cut ${plural(cut.length, 'call')} short, charged at the ${dollars(usd)} reserved; what was written is kept. \`belay pause\` lets running calls finish.`,
    batched > 0 && `The next start collects ${plural(batched, 'call')} still waiting in batches.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

import { oneLine } from '../../text/format.ts';
import type { Span } from '../../text/traced.ts';
import type { State } from '../state.ts';
import type { Dismissal, Item, Paper } from './model.ts';
import { locateIn, overlaps, saidIn, spansOf } from './place.ts';
import { textAt } from './request.ts';

/** Begins the id of a finding that code makes. The rest is a digest of what it says. */
export const BY_CODE = 'X';

const wordsAt = (paper: Paper, span: Span): string => oneLine(textAt(paper, span));

/** Whether the person had this passage before them, under this same statement, when they dismissed a finding. */
function hadSeen(state: State, { key }: Dismissal, paper: Paper, item: Item, span: Span): boolean {
  if (key === item.key) return true;
  // All running text has one identity, and the stretch that was meant may still be there.
  if (paper.items.some((other) => other.key === key)) return false;
  const then = state.editions.all().findLast(({ keys }) => keys.includes(key))?.paper;
  const old = then?.items.find((one) => one.key === key);
  if (!then || !old) return false;
  if (item.form === 'statement' && wordsAt(then, saidIn(old)) !== wordsAt(paper, saidIn(item))) return false;
  return spansOf(old).some((part) => wordsAt(then, part).includes(wordsAt(paper, span)));
}

/** The dismissal that covers a finding: its own, or one at the same passage, unless the finding may be of a newer error. */
export function dismissalOf(
  state: State,
  paper: Paper,
  { id, item, span }: { id: string; item: Item; span?: Span },
): Dismissal | undefined {
  return state.dismissals.of(item.identity).find((dismissal) => {
    const { findingId, key, quote } = dismissal;
    if (findingId === id && (key === item.key || (span && id.startsWith(BY_CODE)))) return true;
    if (!span || [id, findingId].some((one) => one.startsWith(BY_CODE))) return false;
    const place = locateIn(paper, spansOf(item), quote);
    return place !== undefined && overlaps(place, span) && hadSeen(state, dismissal, paper, item, span);
  });
}

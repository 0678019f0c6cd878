interface Claimant {
  /** The rows that would show all of it, edges included. */
  wants: number;
  /** With fewer it is not worth drawing. */
  needs: number;
  /** When rows run out, the lowest goes first. */
  rank: number;
  /** It takes a share of the rows that nobody wants. */
  grows: boolean;
}

/** Shares a column's rows among its panes. One that gets none is left out. */
export function shareRows(panes: Claimant[], total: number): number[] {
  const heights = panes.map(() => 0);
  let left = total;
  const byRank = panes.map((pane, index) => ({ ...pane, index })).sort((a, b) => b.rank - a.rank);
  const kept = byRank.filter(({ needs, index }, place) => {
    if (needs > left && place > 0) return false;
    heights[index] = Math.min(needs, left);
    left -= heights[index];
    return true;
  });
  const deal = (takes: (pane: (typeof kept)[number]) => boolean): void => {
    for (let takers = kept.filter(takes); left > 0 && takers.length > 0; takers = kept.filter(takes)) {
      for (const { index } of takers.slice(0, left)) (heights[index] as number)++;
      left -= Math.min(left, takers.length);
    }
  };
  deal(({ wants, index }) => (heights[index] as number) < wants);
  deal(({ grows }) => grows);
  deal((pane) => pane === kept[0]);
  return heights;
}

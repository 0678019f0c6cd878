import { currentPaper } from '../campaign/review/commands.ts';
import { campaignOf, type State } from '../campaign/state.ts';

/** A review keeps the certificates of earlier texts. Says of a claim whether the paper, as it is now, no longer has it. */
export async function outdatedTest(state: State): Promise<(claimId: string) => boolean> {
  if (campaignOf(state).mode !== 'review') return () => false;
  const { paperReport } = await import('../reports/review/index.ts');
  const { statements } = paperReport(state, currentPaper(state));
  const certified = statements.filter(({ status, doubt }) => doubt || status === 'frozen' || status === 'conditional');
  const ids = new Set(certified.map(({ claimId }) => claimId));
  return (claimId) => !ids.has(claimId) && !state.claims.get(claimId)?.importId;
}

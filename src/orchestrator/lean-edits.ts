import { markOf } from '../campaign/lean/mark.ts';
import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/store.ts';
import { hasEditedFiles, syncLeanFolder } from './lean-folder.ts';

/** Before a campaign is shown: with no orchestrator to notice an edit, its file would keep a mark that it has lost. */
export async function noticeLeanEdits(dir: string): Promise<void> {
  if (!isCampaign(dir)) return;
  const isStale = await withStore(dir, ({ state }) =>
    state.formalizations.all().some((row) => markOf(row) && hasEditedFiles(dir, row)),
  );
  if (!isStale) return;
  const { whileIdle } = await import('./client.ts');
  const { settle } = await import('../store/settle.ts');
  const { writeFiles } = await import('../reports/files.ts');
  whileIdle(dir, (writer) => {
    syncLeanFolder(writer);
    settle(writer);
    writeFiles(writer);
  });
}

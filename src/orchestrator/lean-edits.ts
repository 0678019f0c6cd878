import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/store.ts';
import { hasStaleMark, syncLeanFolder } from './lean-folder.ts';

/** Before a campaign is shown: with no orchestrator to notice an edit, its file would keep a mark that it has lost. */
export async function noticeLeanEdits(dir: string): Promise<void> {
  if (!isCampaign(dir)) return;
  if (!(await withStore(dir, hasStaleMark))) return;
  const { whileIdle } = await import('../store/while-idle.ts');
  const { settle } = await import('../store/settle.ts');
  const { writeFiles } = await import('../reports/files.ts');
  whileIdle(dir, (writer) => {
    syncLeanFolder(writer);
    settle(writer);
    writeFiles(writer);
  });
}

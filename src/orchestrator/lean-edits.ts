import { isWritable } from '../store/disk.ts';
import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { hasStaleBadge, syncLeanFolder } from './lean-folder.ts';

/** Before a campaign is shown: with no orchestrator to notice an edit, its file would keep a mark that it has lost. */
export async function noticeLeanEdits(dir: string): Promise<void> {
  if (!isCampaign(dir) || !isWritable(dir)) return;
  if (!(await withStore(dir, hasStaleBadge))) return;
  const { whileIdle } = await import('../store/while-idle.ts');
  const { settle } = await import('../store/settle.ts');
  const { writeFiles } = await import('../folder/write.ts');
  whileIdle(dir, (writer) => {
    syncLeanFolder(writer);
    settle(writer);
    writeFiles(writer);
  });
}

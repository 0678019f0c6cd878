import { lstatSync, mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { watch } from 'chokidar';
import { isOnNetwork, runPath, SETTINGS_FILE } from '../store/layout.ts';

const POLL_MS = 1000;

/** Calls `wake` when the person may have left something in the campaign's folder. Gives the function that stops it. */
export function watchCampaign(dir: string, wake: () => void): () => Promise<void> {
  // File events do not cross machines. Each turn of the loop looks at just the few files that it waits for.
  if (isOnNetwork(dir)) {
    const timer = setInterval(wake, POLL_MS);
    return async () => clearInterval(timer);
  }
  const folders = [
    runPath(dir, 'queue'),
    ...['inbox', 'relay', 'intermediates', 'lean'].map((name) => join(dir, name)),
  ];
  // If something else stands in a folder's place, the mailbox says so.
  for (const folder of folders)
    if (!lstatSync(folder, { throwIfNoEntry: false })) mkdirSync(folder, { recursive: true });
  const isOurOwn = (path: string): boolean =>
    /\.tmp$|\.prompt\.md$|^intermediates\/(?!.*-audit-response)|^lean\/.*\.lake\b/.test(relative(dir, path));
  const watcher = watch([...folders, join(dir, SETTINGS_FILE)], {
    ignoreInitial: true,
    ignored: isOurOwn,
    followSymlinks: false,
  });
  // Should the system run out of watches, the heartbeat still wakes the loop.
  watcher.on('all', wake).on('ready', wake).on('error', wake);
  return () => watcher.close();
}

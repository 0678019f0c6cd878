import { watch } from 'chokidar';
import type { Paper } from '../campaign/review/model.ts';
import { BadInput } from '../errors.ts';
import { runHere } from './foreground.ts';
import { progress, showNews } from './output.ts';

/** An editor may write a file in several pieces. */
const QUIET_MS = 300;

interface Watched {
  /** Reads the paper again, and hands it to the campaign. */
  reread(): Promise<Paper>;
  /** Something has happened that may change the report. */
  report(): Promise<void>;
}

/** Runs the review until it is stopped, taking in the paper whenever one of its files is saved. */
export async function watchPaper(dir: string, { files }: Paper, { reread, report }: Watched): Promise<void> {
  const watcher = watch(files, { ignoreInitial: true, awaitWriteFinish: { stabilityThreshold: QUIET_MS } });
  const failed = new AbortController();
  let queue = Promise.resolve();
  const inTurn = (work: () => Promise<unknown>): void => {
    queue = queue.then(work).then(
      () => {},
      // A paper that is being typed is often unreadable, and its last readable text stays under review.
      (error) => (error instanceof BadInput ? progress(`Not read again: ${error.message}`) : failed.abort(error)),
    );
  };
  const onSave = (): void => inTurn(async () => watcher.add((await reread()).files));
  watcher.on('all', onSave).on('ready', onSave);
  watcher.on('error', (error) => failed.abort(error));
  try {
    await runHere(dir, {
      stay: true,
      signal: failed.signal,
      onReady: () => progress('Watching the paper. Ctrl-C stops.'),
      onNews(news) {
        showNews(news);
        inTurn(report);
      },
    });
  } finally {
    watcher.removeAllListeners('all');
    await queue;
    await watcher.close();
  }
  failed.signal.throwIfAborted();
}

import { constants } from 'node:os';
import { type Ending, orchestrate, type RunOptions } from '../orchestrator/orchestrate.ts';
import { EXIT, showNews } from './output.ts';

/** A signal stops the work cleanly, keeping what was being written. Repeated, it ends the process at once. */
export async function untilSignalled<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stop = new AbortController();
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const seen = new Set<NodeJS.Signals>();
  const onSignal = (signal: NodeJS.Signals): void => {
    if (seen.has(signal)) process.exit(128 + constants.signals[signal]);
    seen.add(signal);
    stop.abort();
  };
  // Not `once`: while a child runs, execa's own listener kills the process unless it finds another in place.
  for (const signal of signals) process.on(signal, onSignal);
  try {
    return await work(stop.signal);
  } finally {
    for (const signal of signals) process.off(signal, onSignal);
  }
}

/** Runs the orchestrator in this process, showing its news. */
export function runHere(dir: string, options: RunOptions = {}): Promise<Ending> {
  return untilSignalled((signal) =>
    orchestrate(dir, {
      onNews: showNews,
      ...options,
      signal: AbortSignal.any([signal, ...(options.signal ? [options.signal] : [])]),
    }),
  );
}

export function exitFor(ending: Ending): number {
  return ending === 'finished' ? EXIT.done : EXIT.waiting;
}

import { readFileSync } from 'node:fs';
import { spawn } from '@lydell/node-pty';

const PATIENCE_MS = 30_000;

/** A program at 120×40. No emulator reads it, so that the measurer takes little of the machine. */
export function launch(args) {
  const began = performance.now();
  const env = { ...process.env, LC_ALL: 'C.UTF-8' };
  const pty = spawn(process.execPath, args, { name: 'xterm-256color', cols: 120, rows: 40, env });
  const exited = new Promise((resolve) => pty.onExit(resolve));
  let waiter: { pattern: RegExp; from: number; seen: string; done(): void } | undefined;
  const run = {
    bytes: 0,
    frames: 0,
    /** Milliseconds until the output matches. */
    until: (pattern, from = performance.now()) =>
      new Promise((resolve, reject) => {
        waiter = { pattern, from, seen: '', done: () => resolve(performance.now() - from) };
        setTimeout(
          () => waiter?.pattern === pattern && waiter.from === from && pty.kill('SIGKILL'),
          PATIENCE_MS,
        ).unref();
        void exited.then(() => reject(new Error(`It ended before ${pattern}: ${waiter?.seen}`)));
      }),
    press: (key) => pty.write(key),
    /** User and system time of all its threads, from Linux's /proc, in hundredths of a second. */
    cpu: () =>
      readFileSync(`/proc/${pty.pid}/stat`, 'utf8')
        .split(' ')
        .slice(13, 15)
        .reduce((sum, ticks) => sum + Number(ticks), 0),
    began,
    async close() {
      pty.kill('SIGKILL');
      await exited;
    },
  };
  pty.onData((data) => {
    run.bytes += Buffer.byteLength(data);
    run.frames += data.split('\x1b[?2026h').length - 1;
    if (!waiter) return;
    waiter.seen += data;
    if (!waiter.pattern.test(waiter.seen)) return;
    waiter.done();
    waiter = undefined;
  });
  return run;
}

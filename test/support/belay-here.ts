import { vi } from 'vitest';
import { runProgram } from '../../src/cli/program.ts';

/** Runs a command line in this process, which saves starting one. Only one may run at a time. */
export async function belayHere(...args) {
  const written = { stdout: '', stderr: '' };
  const spies = Object.keys(written).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      written[name] += text;
      return true;
    }),
  );
  const listeners = Object.keys(written).map((name) => [process[name], process[name].listeners('error')]);
  try {
    await runProgram([process.execPath, 'belay', ...args]);
    const json = args.includes('--json') && written.stdout ? JSON.parse(written.stdout) : undefined;
    return { ...written, exitCode: process.exitCode ?? 0, json };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
    for (const [stream, before] of listeners)
      for (const listener of stream.listeners('error')) if (!before.includes(listener)) stream.off('error', listener);
  }
}

import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../errors.ts';
import { findPython, type Python } from './find-python.ts';
import type { Runner, RunOptions, SandboxJob, SandboxResult } from './job.ts';
import { runLocally, sandboxProblem } from './local.ts';
import type { ComputeSettings } from './settings.ts';
import { lookUp } from './slurm-commands.ts';

/** The output is paid for in every prompt that shows it, five referees' included. */
const PYTHON_OUTPUT_BYTES = 32_000;

interface PythonRun {
  /** The script exited with status 0, within every limit. */
  ran: boolean;
  /** How it ended, then what it printed. It names no host path and no time, so equal runs give equal text. */
  output: string;
  /** For the person only: why nothing could run, and the fix. */
  problem?: string;
}

const NOT_RUN = 'The script was not run to its end, because the sandbox or Python was unavailable.';

export async function runPython(
  script: string,
  settings: ComputeSettings,
  runner: Runner,
  options: RunOptions = {},
): Promise<PythonRun> {
  const python = await findPython(settings.python);
  if (!python) return { ran: false, output: NOT_RUN, problem: noPython(settings) };
  const result = await runner(pythonJob(script, python, settings), options);
  if (result.ending === 'unavailable') return { ran: false, output: NOT_RUN, problem: result.stderr };
  // The ending comes first, where nothing that the script prints can stand in for it.
  const sections = [describeEnding(result, settings), `Standard output:\n${result.stdout.trimEnd() || '(none)'}`];
  if (result.stderr.trim()) sections.push(`Standard error:\n${result.stderr.trimEnd()}`);
  return { ran: result.ending === 'exited' && result.exitCode === 0, output: tidy(sections.join('\n\n'), python) };
}

/** Why scripts cannot run, and the fix. It submits no Slurm job, so a fault on the nodes shows at the first script. */
export async function pythonProblem(settings: ComputeSettings): Promise<string | undefined> {
  const python = await findPython(settings.python);
  if (!python) return noPython(settings);
  if (settings.backend === 'slurm') return lookUp('belay').then(() => undefined, messageOf);
  const trial = await runLocally(pythonJob('import sympy', python, { ...settings, seconds: 60 }));
  if (trial.exitCode === 0) return undefined;
  const cause = trial.stderr.trim().split('\n').at(-1) || trial.ending;
  return (
    (await sandboxProblem()) ??
    `${python.executable} cannot import sympy in the sandbox (${cause}). Set python under [compute] to another one.`
  );
}

function noPython({ python }: ComputeSettings): string {
  return python
    ? `${python} is not a Python 3 with sympy. Install sympy for it, or correct python under [compute].`
    : 'No python3 on PATH has sympy. Run `python3 -m pip install sympy`, or set python under [compute].';
}

function pythonJob(script: string, python: Python, settings: ComputeSettings): SandboxJob {
  // The kernel refuses one huge allocation at once, and Python's traceback then names the line.
  const capped = process.platform === 'linux' ? ['/usr/bin/prlimit', `--data=${settings.memory_mb * 2 ** 20}`] : [];
  return {
    argv: [...capped, python.executable, '-u', '-B', '-'],
    stdin: script,
    env: {
      PYTHONPATH: python.importPath.join(delimiter),
      PYTHONHASHSEED: '0',
      PYTHONUTF8: '1',
      PYTHONINTMAXSTRDIGITS: '0',
      OPENBLAS_NUM_THREADS: '1',
    },
    readOnly: python.mounts,
    limits: { wallSeconds: settings.seconds, memoryMb: settings.memory_mb, outputBytes: PYTHON_OUTPUT_BYTES },
  };
}

function describeEnding({ ending, exitCode }: SandboxResult, settings: ComputeSettings): string {
  if (ending === 'exited') return `The script ${exitCode === 0 ? 'finished' : 'failed'} with exit status ${exitCode}.`;
  if (ending === 'timeout') return `The script was stopped, unfinished, at the limit of ${settings.seconds} s.`;
  if (ending === 'output-limit')
    return `The script was stopped, unfinished, after ${PYTHON_OUTPUT_BYTES} bytes of output.`;
  return 'The script was cancelled before it finished.';
}

function tidy(text: string, python: Python): string {
  const plain = stripVTControlCharacters(text.replace(/\r\n?/g, '\n')).replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
  const names = new Map([[homedir(), '~'], ...python.roots.map((root) => [root, '<python>'] as const)]);
  const longestFirst = [...names].filter(([path]) => path.length > 1).sort(([a], [b]) => b.length - a.length);
  // Only whole paths: with /root for a home, "1/root2" is still mathematics.
  return longestFirst.reduce(
    (tidied, [path, name]) =>
      tidied.replace(new RegExp(`(?<![\\w)>/])${path.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\\w(])`, 'g'), name),
    plain,
  );
}

import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { RunEnding } from '../../campaign/model/job.ts';
import { messageOf } from '../../errors.ts';
import { findPrograms } from './find-programs.ts';
import { findPython, type Python } from './find-python.ts';
import type { Runner, RunOptions, SandboxJob, SandboxResult } from './job.ts';
import { runLocally, sandboxProblem } from './local.ts';
import type { ComputeSettings } from './settings.ts';
import { lookUp } from './slurm-commands.ts';

/** The output is paid for in every prompt that shows it, five referees' included. */
export const PYTHON_OUTPUT_BYTES = 32_000;

interface PythonRun {
  ending: RunEnding;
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
  if (!python) return { ending: 'unavailable', output: NOT_RUN, problem: noPython(settings) };
  const result = await runner(pythonJob(script, python, settings), options);
  if (result.ending === 'unavailable') return { ending: 'unavailable', output: NOT_RUN, problem: result.stderr };
  // The ending comes first, where nothing that the script prints can stand in for it.
  const sections = [describeEnding(result, settings), `Standard output:\n${result.stdout.trimEnd() || '(none)'}`];
  if (result.stderr.trim()) sections.push(`Standard error:\n${result.stderr.trimEnd()}`);
  const exit = result.exitCode === 0 ? 'finished' : 'failed';
  return { ending: result.ending === 'exited' ? exit : result.ending, output: tidy(sections.join('\n\n'), python) };
}

/** Why scripts cannot run, and the fix. It submits no Slurm job, so a fault on the nodes shows at the first script. */
export async function pythonProblem(settings: ComputeSettings): Promise<string | undefined> {
  const python = await findPython(settings.python);
  if (!python) return noPython(settings);
  if (settings.backend === 'slurm') return lookUp('belay').then(() => undefined, messageOf);
  const trial = await runLocally(
    pythonJob(`import ${python.packages.join(', ') || 'sys'}`, python, { ...settings, seconds: 60 }),
  );
  if (trial.exitCode === 0) return undefined;
  const cause = trial.stderr.trim().split('\n').at(-1) || trial.ending;
  return (
    (await sandboxProblem()) ??
    `${python.executable} cannot import its packages in the sandbox (${cause}). Set python under [compute] to another one.`
  );
}

function noPython({ python }: ComputeSettings): string {
  return python
    ? `${python} is not a Python 3. Correct python under [compute].`
    : 'There is no python3 on PATH. Install it, with sympy, or set python under [compute].';
}

export function pythonJob(script: string, python: Python, settings: ComputeSettings): SandboxJob {
  // The kernel refuses one huge allocation at once, and Python's traceback then names the line.
  const capped = process.platform === 'linux' ? ['/usr/bin/prlimit', `--data=${settings.memory_mb * 2 ** 20}`] : [];
  const programs = findPrograms();
  return {
    argv: [...capped, python.executable, '-u', '-B', '-'],
    stdin: script,
    env: {
      PATH: [...new Set([...programs.map(({ folder }) => folder), '/usr/bin', '/bin'])].join(delimiter),
      PYTHONPATH: python.importPath.join(delimiter),
      PYTHONHASHSEED: '0',
      PYTHONUTF8: '1',
      PYTHONINTMAXSTRDIGITS: '0',
      OPENBLAS_NUM_THREADS: String(settings.cpus),
    },
    readOnly: [...new Set([...python.mounts, ...programs.flatMap(({ mounts }) => mounts)])],
    limits: {
      wallSeconds: settings.seconds,
      memoryMb: settings.memory_mb,
      cpus: settings.cpus,
      outputBytes: PYTHON_OUTPUT_BYTES,
    },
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

import type { SandboxOffer } from '../../campaign/model/campaign.ts';
import { findPrograms, PROGRAMS } from './find-programs.ts';
import { findPython } from './find-python.ts';
import { SCRATCH_BYTES } from './job.ts';
import { runLocally } from './local.ts';
import { PYTHON_OUTPUT_BYTES, pythonJob } from './python.ts';
import type { ComputeSettings } from './settings.ts';

const NOTHING: SandboxOffer = { text: 'The `python` tool does not work on this machine. Do not call it.' };

const trialOf = (programs: string[]): string => `import subprocess
for name in ${JSON.stringify(programs)}:
    if subprocess.run(name + ' --version', shell=True, input=b'', capture_output=True).returncode == 0: print(name)`;

/** What scripts can use, in words for a model. A program counts once it has started in the sandbox. */
export async function sandboxOffer(settings: ComputeSettings): Promise<SandboxOffer> {
  const python = await findPython(settings.python);
  if (!python) return NOTHING;
  const found = findPrograms().map(({ name }) => name);
  const trial = await runLocally(pythonJob(trialOf(found), python, { ...settings, seconds: 60 }));
  // A cluster's nodes may have a sandbox where its login machine has none.
  if (trial.ending === 'unavailable' && settings.backend === 'local') return NOTHING;
  const programs = found.filter((name) => trial.ending === 'unavailable' || trial.stdout.split('\n').includes(name));
  const { seconds, long_seconds, memory_mb, cpus } = settings;
  const sentences = [
    `The \`python\` tool runs a whole script under Python 3, with ${python.packages.join(', ') || 'only the standard library'}.`,
    programs.length > 0 && `Through \`subprocess\` it can run ${programs.map((name) => PROGRAMS[name]).join(', ')}.`,
    `A script has no network, and an empty folder of ${SCRATCH_BYTES / 2 ** 20} MB that is not kept.`,
    `It may use ${cpus} CPU${cpus > 1 ? 's' : ''} and ${memory_mb} MB of memory, and is stopped after ${seconds} seconds or ${PYTHON_OUTPUT_BYTES} bytes of output.`,
    'A run that is stopped establishes nothing, so have a search end itself in time and print the range that it covered.',
  ];
  const long = `Where a short run has shown that a long search is worth its wait, make the script's first line \`# seconds: N\`, with N at most ${long_seconds}. You wait for its result, and so does all that needs your answer.`;
  return { text: sentences.filter(Boolean).join(' '), ...(long_seconds > seconds && { long }) };
}

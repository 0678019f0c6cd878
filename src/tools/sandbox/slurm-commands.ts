import { execa } from 'execa';

const PASSED_ON = ['PATH', 'LD_LIBRARY_PATH', 'SLURM_CONF', 'SLURM_CONF_SERVER'];
const FINAL = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)$/;

/** Slurm stores the submitter's environment with the job, so it is never shown a key. */
async function slurm(program: string, args: string[], input = ''): Promise<string> {
  const env = Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]]));
  const done = await execa(program, args, { env, extendEnv: false, input, reject: false, timeout: 60_000 });
  if (!done.failed) return done.stdout;
  if (done.code === 'ENOENT')
    throw new Error(`${program} is not on PATH. Run Belay on a login node, or set backend = "local" under [compute].`);
  const complaint = done.stderr.replaceAll('\n', '; ') || 'no answer';
  throw new Error(`${program} failed (${complaint}). Check the cluster, and slurm_args under [compute].`);
}

export async function submit(name: string, args: string[], script: string): Promise<void> {
  // Under --export=NONE Slurm loads the user's login environment; ALL is only the few variables above.
  const own = ['--output=/dev/null', '--error=/dev/null', '--chdir=/', '--export=ALL', '--no-requeue'];
  await slurm('sbatch', [...args, ...own, `--job-name=${name}`], script);
}

interface QueueEntry {
  state: string;
  reason: string;
  over: boolean;
}

/** Slurm forgets a job some minutes after its end. */
export async function lookUp(name: string): Promise<QueueEntry | undefined> {
  const listing = await slurm('squeue', ['--noheader', '--all', '--states=all', `--name=${name}`, '--format=%T|%r']);
  const [state, reason = ''] = listing.split('\n', 1).join('').split('|');
  return state ? { state, reason, over: FINAL.test(state) } : undefined;
}

export async function cancel(name: string): Promise<void> {
  await slurm('scancel', [`--name=${name}`]);
}

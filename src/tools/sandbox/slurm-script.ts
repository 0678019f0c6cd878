import { bubblewrapCommand } from './bubblewrap.ts';
import { guardScript, shellQuote } from './guard.ts';
import type { SandboxJob } from './job.ts';

/**
 * What runs on the node. It enforces every limit itself, since Belay may be down, and leaves in `dir`:
 * `stdout` and `stderr`, bubblewrap's `report`, the guard's `excess`, and last `done` (exit status, milliseconds).
 * Whatever Slurm does, it runs only once, and only while the file `name` still names it.
 */
export function batchScript(job: SandboxJob, dir: string, name: string): string {
  const { wallSeconds, outputBytes } = job.limits;
  const keep = `stdbuf -o0 head -c ${outputBytes + 1}`;
  return `#!/bin/bash
cd ${shellQuote(dir)} || exit 1
wanted() { [ "$(cat name)" = ${name} ]; }
wanted && mkdir started || exit 1
exec 4> >(${keep} >stdout); out=$!
exec 5> >(${keep} >stderr); err=$!
start=$(date +%s%3N)
timeout ${wallSeconds} ${bubblewrapCommand(job).map(shellQuote).join(' ')} <stdin 3>report >&4 2>&5 4>&- 5>&- &
job=$!
exec 4>&- 5>&-
{ /bin/sh -c ${shellQuote(guardScript(job, 'linux'))} guard $job >excess; [ -s excess ] && kill $job; } &
{ while sleep 2; do wanted || kill $job; kill -0 $job || break; done; } &
wait $job
status=$?
elapsed=$(($(date +%s%3N) - start))
while kill -0 $out || kill -0 $err; do sleep 0.05; done
echo $status $elapsed >done.tmp && mv done.tmp done
`;
}

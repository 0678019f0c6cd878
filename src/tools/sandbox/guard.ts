import { DEFAULT_FILE_BYTES, MAX_TASKS, type SandboxJob } from './job.ts';

const FOLDER_GROWTH_IN_FILES = 4;

// One line for each process: id, parent, threads, kB. Mapped files are left out on Linux, or Mathlib would count.
const LIST_PROCESSES = {
  linux: `cat /proc/[0-9]*/status | awk '/^Pid:/ { id = $2; kb = 0 } /^PPid:/ { up = $2 }
    /^(RssAnon|RssShmem|VmSwap):/ { kb += $2 } /^Threads:/ { print id, up, $2, kb }'`,
  darwin: `ps -A -o pid= -o ppid= -o rss= | awk '{ print $1, $2, 1, $3 }'`,
};

export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/**
 * A script that watches process `$1` and its descendants from outside the sandbox. It prints the first limit that
 * they pass and ends; the caller does the killing. Kernel limits cannot do this job: they hold for one process or
 * file at a time, root is exempt from the one on processes, and Lean reserves gigabytes that it never touches.
 * It is shell because a cluster's nodes need not have Node.
 */
export function guardScript(job: SandboxJob, platform: keyof typeof LIST_PROCESSES): string {
  const { memoryMb = 0, fileBytes = DEFAULT_FILE_BYTES } = job.limits;
  const growthKb = Math.ceil((FOLDER_GROWTH_IN_FILES * fileBytes) / 1024);
  return `exec 2>/dev/null
disk() { ${job.workDir ? `du -sk ${shellQuote(job.workDir)} | awk '{ print $1; exit }'` : 'echo 0'}; }
before=$(disk)
while sleep 0.25 && kill -0 "$1"; do
  ${LIST_PROCESSES[platform]} | awk -v root="$1" -v mb=${memoryMb} '
    function add(id,  list, n) {
      if (seen[id]++) return
      tasks += threads[id]; used += kb[id]
      for (n = split(children[id], list, " "); n > 0; n--) queue[++last] = list[n]
    }
    { children[$2] = children[$2] " " $1; threads[$1] = $3; kb[$1] = $4 }
    END {
      for (queue[i = last = 1] = root; i <= last; i++) add(queue[i])
      if (tasks >= ${MAX_TASKS}) { print "the job reached the limit of ${MAX_TASKS} processes and threads."; exit 3 }
      if (mb && used > mb * 1024) { print "the job used more than " mb " MB of memory."; exit 3 }
    }'
  [ $? = 3 ] && exit
  now=$(disk)
  [ $((\${now:-0} - \${before:-0})) -gt ${growthKb} ] && echo 'the job wrote more than ${growthKb} kB to disk.' && exit
done`;
}

import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { lacks } from './needs.ts';

// Debian keeps the daemons here, off an ordinary user's PATH.
process.env.PATH += ':/usr/sbin';

export const lacksSlurm = () => lacks('bwrap', 'setpriv', 'munged', 'slurmctld', 'slurmd', 'sbatch');

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** A real one-node cluster with its own folder, key and loopback ports. Points SLURM_CONF at it. */
export async function startSlurm() {
  // Not TMPDIR, which may be private: munged wants its socket's folders open to all.
  const dir = mkdtempSync(join('/tmp', 'belay-slurm-'));
  chmodSync(dir, 0o755);
  for (const folder of ['state', 'spool']) mkdirSync(join(dir, folder));
  writeFileSync(join(dir, 'munge.key'), randomBytes(128), { mode: 0o600 });
  const ports = await freePorts(2);
  const user = userInfo().username;
  const conf = join(dir, 'slurm.conf');
  writeFileSync(
    conf,
    `ClusterName=belaytest
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=${user}
SlurmdUser=${user}
AuthType=auth/munge
AuthInfo=socket=${dir}/munge.socket
StateSaveLocation=${dir}/state
SlurmdSpoolDir=${dir}/spool
SlurmctldPidFile=${dir}/slurmctld.pid
SlurmdPidFile=${dir}/slurmd.pid
SlurmctldLogFile=${dir}/slurmctld.log
SlurmdLogFile=${dir}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=64000
PartitionName=test Nodes=localhost Default=YES State=UP
`,
  );
  process.env.SLURM_CONF = conf;
  const run = (program: string, ...args: string[]) => spawnSync(program, args, { encoding: 'utf8' }).stdout.trim();

  // Slurm listens on whatever address the host's name has, so the daemons get the name localhost.
  const asLocalhost = ['--dev-bind', '/', '/', '--unshare-uts', '--hostname', 'localhost', '--die-with-parent'];
  const daemons: ReturnType<typeof spawn>[] = [];
  const start = (...argv: string[]) => daemons.push(spawn('bwrap', [...asLocalhost, ...argv], { stdio: 'ignore' }));
  const patience = { timeout: 30_000, interval: 100 };

  async function stop(drain = true) {
    try {
      if (!drain) return;
      run('scancel', '--partition=test');
      await vi.waitUntil(() => run('squeue', '--noheader') === '', patience);
    } finally {
      const running = daemons.filter((daemon) => daemon.kill('SIGKILL'));
      await Promise.all(running.map((daemon) => once(daemon, 'exit')));
      // SLURM_CONF stays set: without it, Slurm's commands would go looking for a real cluster.
      rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  try {
    const files = ['key', 'pid', 'seed', 'log'].map((kind) => `--${kind}-file=${dir}/munge.${kind}`);
    // munged has no port, and it checks who owns its folders, which a user namespace would disguise.
    const munged = ['munged', '--foreground', '--origin=127.0.0.1', `--socket=${dir}/munge.socket`, ...files];
    daemons.push(spawn('setpriv', ['--pdeathsig=KILL', ...munged], { stdio: 'ignore' }));
    await vi.waitUntil(() => existsSync(join(dir, 'munge.socket')), patience);
    start('slurmctld', '-D', '-f', conf);
    start('slurmd', '-D', '-N', 'localhost', '-f', conf);
    await vi.waitUntil(() => run('sinfo', '--noheader', '--format=%T') === 'idle', patience);
  } catch (cause) {
    const logs = ['munge.log', 'slurmctld.log', 'slurmd.log']
      .map((log) => join(dir, log))
      .filter((log) => existsSync(log));
    const message = `Slurm did not start:\n${logs.map((log) => readFileSync(log, 'utf8')).join('\n')}`;
    await stop(false);
    throw new Error(message, { cause });
  }
  return { ports, run, stop };
}

import { existsSync, statfsSync } from 'node:fs';
import { join } from 'node:path';

export const DATABASE_FILE = 'campaign.db';
export const SERIES_FILE = 'series.db';
export const SETTINGS_FILE = 'belay.toml';

/** What only a running campaign needs: the lock, the command queue, replies in progress. No checkpoint holds it. */
export function runPath(dir: string, ...names: string[]): string {
  return join(dir, '.run', ...names);
}

/** A reply in progress, or the thinking before it, or a build's output. The id is a call's or a task's. */
export function spoolPath(dir: string, id: string, part: 'text' | 'thinking' = 'text'): string {
  return runPath(dir, 'spool', `${id.replace(/[^\w.-]/g, '_').slice(-200)}.${part}`);
}

export function relayPath(dir: string, callId: string, part: 'prompt' | 'reply'): string {
  return join(dir, 'relay', `${callId}.${part}.md`);
}

export function isCampaign(dir: string): boolean {
  return existsSync(join(dir, DATABASE_FILE));
}

/** Whether it holds many campaigns under one cap. */
export function isSeries(dir: string): boolean {
  return existsSync(join(dir, SERIES_FILE));
}

/** From statfs(2): NFS, SMB, CIFS, SMB2, AFS, kAFS, Lustre, GPFS, Ceph, BeeGFS, PanFS, 9P and FUSE (sshfs, Gluster). */
const LINUX_NETWORK_TYPES = [
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x5346414f, 0x6b414653, 0x0bd00bd0, 0x47504653, 0x00c36400, 0x19830326,
  0xaad7aaea, 0x01021997, 0x65735546,
];

/** Where other machines may see the folder, shared memory (WAL) is unsafe and file events do not arrive. */
export function isOnNetwork(dir: string): boolean {
  // Other systems number their file systems as they load them, so there the safe behaviour is used throughout.
  if (process.env.BELAY_SHARED_FOLDER || process.platform !== 'linux') return true;
  return LINUX_NETWORK_TYPES.includes(statfsSync(dir).type >>> 0);
}

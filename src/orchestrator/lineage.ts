import { realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { campaignOf } from '../campaign/state.ts';
import { lastEventIn, markRewinding } from '../folder/disk.ts';
import { userStateDir } from '../paths.ts';
import { DATABASE_FILE } from '../store/layout.ts';
import type { Store } from '../store/store.ts';
import type { Writer } from '../store/writer.ts';
import { inodeOf, readNote, writeIfPossible } from '../system/files.ts';
import { dollars } from '../text/format.ts';
import { sha256 } from '../text/hash.ts';

const HOME_META = 'home';

/** Where a log lies. A folder that is renamed keeps its inodes, and a copy has others. */
interface Home {
  dir: string;
  host: string;
  inodes: string;
}

/** What this user last saw of a log. It is kept outside the campaign, so that no copy or old backup brings its own. */
interface Sighting extends Home {
  seq: number;
  hash: string;
  committedUsd: number;
}

function inodesOf(dir: string): string {
  return [dir, join(dir, DATABASE_FILE)].map(inodeOf).join();
}

function homeOf(dir: string): Home {
  return { dir: realpathSync(dir), host: hostname(), inodes: inodesOf(dir) };
}

/** Some file systems number their files anew at each mount, so the path counts too. */
function isSameHome(one: Home, other: Home): boolean {
  return one.inodes === other.inodes || (one.dir === other.dir && one.host === other.host);
}

/** The logs that spend from one allowance share this. A copy that the person has given its own has another. */
function allowanceOf(writer: Writer): string {
  return writer.hashAt(campaignOf(writer.state).fundedSeq) ?? '';
}

function sightingPath(writer: Writer): string {
  return join(userStateDir(), 'spending', allowanceOf(writer));
}

/** For a new log, which may still be on its way to `dir`. */
export function noteHome(writer: Writer, dir: string = realpathSync(writer.dir)): void {
  writer.setMeta(HOME_META, JSON.stringify({ ...homeOf(writer.dir), dir, allowance: allowanceOf(writer) }));
}

function birthPath({ state }: Store): string {
  return join(userStateDir(), 'made', sha256(campaignOf(state).uuid));
}

/** Kept with the user, never in the campaign, so that it cannot arrive with one. */
export function noteBirth(writer: Writer, dir: string): void {
  writeIfPossible(birthPath(writer), JSON.stringify({ ...homeOf(writer.dir), dir }));
}

/** Whether this user made this very log. A copy may have been in other hands. */
export function isUsersOwn(store: Store): boolean {
  const made = readNote<Home>(birthPath(store));
  return made !== undefined && isSameHome(made, homeOf(store.dir));
}

function copyDoubt(writer: Writer, seen: Sighting | undefined): string | undefined {
  const noted = JSON.parse(writer.meta(HOME_META) ?? '{}');
  const last: Home | undefined = seen ?? (noted.allowance === allowanceOf(writer) ? noted : undefined);
  const here = homeOf(writer.dir);
  if (!last || isSameHome(last, here)) return undefined;
  // A move to another disk is a copy whose original has gone. It is safe if we know what that had spent.
  const isGone = last.host === here.host && inodesOf(last.dir) !== last.inodes;
  if (isGone && (seen || campaignOf(writer.state).sessions === 0)) return undefined;
  const place = last.host === here.host ? last.dir : `${last.dir} on ${last.host}`;
  return `This campaign is a copy of the one in ${place}, and cannot know what that one spends.`;
}

function rewindingDoubt(writer: Writer, seen: Sighting | undefined): string | undefined {
  const known = dollars(campaignOf(writer.state).spentUsd);
  if (seen && writer.hashAt(seen.seq) !== seen.hash)
    return `This log has gone back in time: it knows of ${known}, but ${dollars(seen.committedUsd)} had been spent or reserved.`;
  const [written, { seq }] = [lastEventIn(writer.dir), writer.head()];
  if (written <= seq) return undefined;
  return `This log has gone back in time: it ends at event ${seq}, with ${known} spent, but SESSION-LOG.md had reached event ${written}.`;
}

/** Sees to it that one allowance is spent by one log only, and only once. */
export class Lineage {
  private noted = '';

  constructor(private readonly writer: Writer) {}

  /** Before anything else is written. If the log may not know all that was spent, the person is asked. */
  check(): void {
    const { writer } = this;
    if (campaignOf(writer.state).unconfirmed) return;
    const seen = readNote<Sighting>(sightingPath(writer));
    const reason = copyDoubt(writer, seen) ?? rewindingDoubt(writer, seen);
    if (!reason) return;
    writer.append({ type: 'spending_doubted', reason });
    markRewinding(writer);
  }

  /** After calls have been recorded, and before they are sent. */
  note(): void {
    const { writer } = this;
    const { unconfirmed, fundedSeq, spentUsd, reservedUsd } = campaignOf(writer.state);
    const standing = [fundedSeq, spentUsd, reservedUsd, writer.state.calls.last(1)[0]?.id].join();
    if (unconfirmed || standing === this.noted) return;
    if (!this.noted.startsWith(`${fundedSeq},`)) noteHome(writer);
    const { seq, hash } = writer.head();
    const sighting: Sighting = { ...homeOf(writer.dir), seq, hash, committedUsd: spentUsd + reservedUsd };
    writeIfPossible(sightingPath(writer), JSON.stringify(sighting));
    this.noted = standing;
  }
}

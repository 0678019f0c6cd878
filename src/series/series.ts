import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { campaignOf } from '../campaign/state.ts';
import { BadInput, messageOf } from '../errors.ts';
import { createCampaign, type NewCampaign, replaceSettings, type SettingsFile } from '../orchestrator/create.ts';
import { policyOf, requireKeys } from '../orchestrator/routes.ts';
import { parseSettings } from '../orchestrator/settings.ts';
import { markMember } from '../orchestrator/share.ts';
import { isCampaign, isSeries } from '../store/layout.ts';
import { alreadyRunning, isRunning } from '../store/lock.ts';
import { withStore } from '../store/open.ts';
import { type Entry, type Holding, openPurse, type Purse, type SeriesKind } from '../store/purse.ts';
import type { Writer } from '../store/writer.ts';
import { runMembers, type SeriesOptions } from './run.ts';

/** A member may have settings of its own. The cap is always that of the series. */
export type Member = Omit<NewCampaign, 'dir' | 'settings'> & Entry & { settings?: SettingsFile };

export interface Series {
  dir: string;
  kind: SeriesKind;
  members: Member[];
  settings: SettingsFile;
  /** The settings are only for the new members, and say nothing new about the cap. */
  keepsCap?: boolean;
}

function purseFor({ dir, kind }: Series, capUsd: number): Purse {
  if (isCampaign(dir)) throw new BadInput(`${dir} holds a campaign; name another folder with --dir.`);
  if (isSeries(dir) && isRunning(dir)) throw alreadyRunning(dir);
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw new BadInput(`Cannot make ${dir} (${messageOf(error)}); name another folder with --dir.`);
  }
  return openPurse(dir, { kind, capUsd });
}

async function holdingIn(dir: string): Promise<Holding> {
  if (!isCampaign(dir)) return { spentUsd: 0, reservedUsd: 0 };
  const { spentUsd, reservedUsd } = await withStore(dir, ({ state }) => campaignOf(state));
  return { spentUsd, reservedUsd };
}

/** Makes the series and those of its members that are missing, and gives the others the settings. Calls no model. */
export async function enrol(series: Series): Promise<void> {
  const settings = parseSettings(series.settings.text, series.settings.path);
  requireKeys(settings);
  const { capUsd } = policyOf(settings);
  const purse = purseFor(series, capUsd);
  try {
    const { kind } = purse.terms();
    if (kind !== series.kind)
      throw new BadInput(`${series.dir} was made by \`belay ${kind}\`; name another folder with --dir.`);
    if (!series.keepsCap) purse.followSettings(capUsd);
    // In the purse before it exists, so that no member is ever free to spend the whole cap.
    const entries: (Entry & Holding)[] = [];
    for (const { folder, id } of series.members)
      if (!purse.has(folder)) entries.push({ folder, id, ...(await holdingIn(join(series.dir, folder))) });
    purse.enter(entries);
  } finally {
    purse.close();
  }
  for (const { folder, id: _id, settings: file = series.settings, ...member } of series.members) {
    const dir = join(series.dir, folder);
    const prepare = (writer: Writer): void => {
      markMember(writer, capUsd);
      member.prepare?.(writer);
    };
    if (isCampaign(dir)) await replaceSettings(dir, file);
    else createCampaign({ ...member, dir, settings: file, prepare });
  }
}

/** Runs small campaigns side by side under one cap, each as far as it can go. Running it again resumes them. Gives their folders. */
export async function runSeries(series: Series, options: SeriesOptions): Promise<string[]> {
  await enrol(series);
  const folders = series.members.map(({ folder }) => folder);
  await runMembers(series.dir, { ...options, only: folders });
  return folders.map((folder) => join(series.dir, folder));
}

import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { EMPTY_CORE } from '../campaign/contract/core.ts';
import { ATTEMPTS_PER_ROUND } from '../campaign/limits.ts';
import type { Origin } from '../campaign/model/campaign.ts';
import type { NewClaim } from '../campaign/model/claim.ts';
import { type RulesVersion, TODAYS_RULES } from '../campaign/rules.ts';
import { campaignOf } from '../campaign/state.ts';
import { BadInput, codeOf, messageOf } from '../errors.ts';
import { writeFiles } from '../folder/write.ts';
import { isCampaign, SETTINGS_FILE } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { isOccupied, Staging } from '../store/staging.ts';
import { whileIdle } from '../store/while-idle.ts';
import { type Clock, createWriter, type Writer } from '../store/writer.ts';
import { writeAtomically } from '../system/files.ts';
import { slugOf } from '../text/format.ts';
import { noteBirth, noteHome } from './lineage.ts';
import { policyOf } from './routes.ts';
import { recordPolicy } from './session.ts';
import { parseSettings } from './settings.ts';
import { trust } from './trust.ts';

export const CAMPAIGNS_FOLDER = 'campaigns';

export interface SettingsFile {
  text: string;
  /** For messages. */
  path: string;
  /** The user named it or wrote it, so what it runs and sends needs no further approval. */
  isOwn: boolean;
}

export interface NewCampaign extends Omit<Origin, 'uuid' | 'rootId' | 'rules'> {
  /** Only a replay has other rules than today's. */
  rules?: RulesVersion;
  dir?: string;
  /** Without `dir`, the campaign gets the next number in this folder. */
  parent?: string;
  settings: SettingsFile;
  repair?: boolean;
  clock?: Clock;
  /** Records whatever else the campaign starts with. If it throws, there is no campaign. */
  prepare?: (writer: Writer) => void;
}

function nextCampaignDir(parent: string, name: string): string {
  const taken = existsSync(parent) ? readdirSync(parent) : [];
  const number = Math.max(0, ...taken.map((entry) => Number(/^C(\d+)/.exec(entry)?.[1] ?? 0))) + 1;
  return join(parent, `C${String(number).padStart(3, '0')}-${slugOf(name) || 'campaign'}`);
}

function rootClaim({ mode, name, posed, context }: NewCampaign): NewClaim {
  // With no Contract gate, the statement is pinned as the person wrote it.
  const isAlone = mode === 'verify' || mode === 'prove';
  return {
    id: isAlone ? 'I01' : 'root',
    kind: 'root',
    title: name,
    statement: posed,
    core: isAlone ? { ...EMPTY_CORE, definitions: context } : EMPTY_CORE,
    pinned: isAlone,
    attemptLimit: mode === 'prove' || mode === 'ladder' ? ATTEMPTS_PER_ROUND : 0,
  };
}

function refuseTaken(dir: string): void {
  if (isCampaign(dir))
    throw new BadInput(`${dir} already holds a campaign; attach to it, or name another folder with --dir.`);
  if (isOccupied(dir)) throw new BadInput(`${dir} is not an empty folder; name a new one with --dir.`);
}

/** Makes the whole campaign or nothing. Gives its folder. */
export function createCampaign(request: NewCampaign): string {
  const { dir: named, parent = CAMPAIGNS_FOLDER, settings: file, repair = true, clock, prepare, ...rest } = request;
  const settings = parseSettings(file.text, file.path);
  const policy = policyOf(settings);
  const place = (): string => resolve(named ?? nextCampaignDir(parent, request.name));
  const dir = place();
  const root = rootClaim(request);
  const origin: Origin = { rules: TODAYS_RULES, ...rest, uuid: randomUUID(), rootId: root.id };
  const staging = new Staging(dir);
  try {
    refuseTaken(dir);
    staging.begin();
    writeFileSync(join(staging.path, SETTINGS_FILE), settingsForCampaign(file, settings.lean.project));
    const writer = createWriter(staging.path, clock);
    try {
      writer.append(
        { type: 'campaign_created', origin, policy, repair },
        { type: 'claim_added', claim: root, before: null },
      );
      prepare?.(writer);
      const home = join(realpathSync(dirname(dir)), basename(dir));
      noteHome(writer, home);
      noteBirth(writer, home);
      writeFiles(writer);
    } finally {
      writer.close();
    }
    if (place() !== dir) throw new BadInput(`Another campaign took the number of ${dir}; try again.`);
    if (file.isOwn) trust(origin.uuid, settings);
    staging.finish();
    return dir;
  } catch (error) {
    staging.discard();
    // Another process took the number meanwhile. The log names its own folder, so it is written afresh.
    if (place() !== dir) return createCampaign(request);
    refuseTaken(dir);
    if (!/^E[A-Z]+$/.test(codeOf(error) ?? '')) throw error;
    throw new BadInput(`Cannot make ${dir} (${messageOf(error)}); name another folder with --dir.`);
  }
}

/** The user's text, comments and all. Only the Lean project's path is rewritten, since it was relative to where the file lay. */
function settingsForCampaign({ text }: SettingsFile, leanProject: string | undefined): string {
  return leanProject
    ? text.replace(/^([^#\n]*?\bproject\s*=\s*)("[^"\n]*"|'[^'\n]*')/m, (_, key) => key + JSON.stringify(leanProject))
    : text;
}

/** Gives an existing campaign the settings that the user has now named, and logs what they change. */
export async function replaceSettings(dir: string, file: SettingsFile): Promise<void> {
  const settings = parseSettings(file.text, file.path);
  const policy = policyOf(settings);
  if (file.isOwn) trust(await withStore(dir, ({ state }) => campaignOf(state).uuid), settings);
  writeAtomically(join(dir, SETTINGS_FILE), settingsForCampaign(file, settings.lean.project));
  whileIdle(dir, (writer) => recordPolicy(writer, policy));
}

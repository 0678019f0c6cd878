import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { coherenceProblems } from '../audit/coherence.ts';
import type { Policy } from '../campaign/model/campaign.ts';
import { campaignOf } from '../campaign/state.ts';
import { BadInput, Waiting } from '../errors.ts';
import { requireWritable } from '../store/disk.ts';
import { SETTINGS_FILE } from '../store/layout.ts';
import type { Store } from '../store/store.ts';
import type { Writer } from '../store/writer.ts';
import { policyOf, requireKeys } from './routes.ts';
import { parseSettings, readSettingsText, type Settings } from './settings.ts';
import { requireTrust } from './trust.ts';

export function settingsIn(dir: string): Settings {
  const path = join(dir, SETTINGS_FILE);
  return parseSettings(readSettingsText(path), path);
}

/** The campaign's settings, once it is clear that they may be acted on and can work. */
export function usableSettings({ dir, state }: Store): Settings {
  requireWritable(dir);
  const settings = settingsIn(dir);
  requireTrust(dir, campaignOf(state).uuid, settings);
  requireKeys(settings);
  return settings;
}

export function recordPolicy(writer: Writer, policy: Policy): void {
  if (!isDeepStrictEqual(policy, campaignOf(writer.state).policy)) writer.append({ type: 'policy_changed', policy });
}

export function beginSession(writer: Writer, settings: Settings): void {
  const { acceptedProblems, discrepancy } = campaignOf(writer.state);
  const problems = coherenceProblems(writer).filter((problem) => !acceptedProblems.includes(problem));
  writer.append({ type: 'session_started' });
  if (problems.length > 0 && !discrepancy) writer.append({ type: 'discrepancy_found', problems });
  recordPolicy(writer, policyOf(settings));
}

/** Gives a function that reads the settings again when their file has changed. A broken edit leaves the old ones in force. */
export function settingsWatcher(writer: Writer): () => Settings | undefined {
  const version = (): number | undefined =>
    statSync(join(writer.dir, SETTINGS_FILE), { throwIfNoEntry: false })?.ctimeMs;
  let known = version();
  return () => {
    if (known === version()) return undefined;
    known = version();
    try {
      const settings = usableSettings(writer);
      recordPolicy(writer, policyOf(settings));
      writer.append({ type: 'noted', text: 'The settings were read again' }, { type: 'providers_retried' });
      return settings;
    } catch (error) {
      if (!(error instanceof BadInput || error instanceof Waiting)) throw error;
      writer.append({ type: 'noted', alert: 'wait', text: `The old settings stay in force. ${error.message}` });
      return undefined;
    }
  };
}

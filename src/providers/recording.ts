import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from '../campaign/commands/command.ts';
import type { Origin, Outcome } from '../campaign/model/campaign.ts';
import type { ClaimStatus } from '../campaign/model/claim.ts';
import type { Answer } from '../campaign/model/gate.ts';
import { RULES_VERSIONS, type RulesVersion } from '../campaign/rules.ts';
import { BadInput } from '../errors.ts';
import { packageRoot } from '../paths.ts';

const SHIPPED = join(packageRoot, 'campaigns', 'recordings');

/** What the person did. A command is played when the campaign falls idle, or `atOnce` after the move before it. */
export type Move = { gateKey: string; answer: Omit<Answer, 'by'> } | { command: Command; atOnce?: boolean };

/** `recording.json`. Beside it, `replies/` holds each reply unedited and `tools/` each tool result. */
export interface Recording {
  origin: Omit<Origin, 'uuid' | 'rootId' | 'replay' | 'rules'>;
  rules: RulesVersion;
  model: string;
  /** Settings that shaped the run, as TOML. */
  settings: string;
  moves: Move[];
  /** The identities of the calls, as they finished. */
  order?: string[];
  /** By job or task that was cancelled or left open, the turns that it had had. */
  cancelled?: Record<string, number>;
  final: { outcome: Outcome; claims: Record<string, ClaimStatus> };
}

export function shippedRecordings(): string[] {
  return existsSync(SHIPPED)
    ? readdirSync(SHIPPED).filter((name) => existsSync(join(SHIPPED, name, 'recording.json')))
    : [];
}

export function recordingFolder(nameOrPath: string): string {
  const folder = shippedRecordings().includes(nameOrPath) ? join(SHIPPED, nameOrPath) : resolve(nameOrPath);
  if (existsSync(join(folder, 'recording.json'))) return folder;
  throw new BadInput(`There is no recording "${nameOrPath}"; the demos are ${shippedRecordings().join(', ')}.`);
}

export function readRecording(nameOrPath: string): Recording {
  const path = join(recordingFolder(nameOrPath), 'recording.json');
  const recording: Recording = { rules: 1, ...JSON.parse(readFileSync(path, 'utf8')) };
  if (RULES_VERSIONS.includes(recording.rules)) return recording;
  throw new BadInput(`${path} was recorded under newer rules than this Belay knows; upgrade Belay to replay it.`);
}

/** A reply is filed under the identity of its job, so that it can never answer for another text. */
export function recordedPath(folder: string, kind: 'replies' | 'tools', identity: string): string {
  return join(
    folder,
    kind,
    `${identity.replaceAll('/', '_').replace(/[^\w.-]/g, '-')}.${kind === 'replies' ? 'md' : 'json'}`,
  );
}

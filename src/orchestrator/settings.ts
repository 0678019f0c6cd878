import { dirname, resolve } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { ROLES } from '../agents/roles.ts';
import { EFFORTS } from '../campaign/model-call.ts';
import { BadInput } from '../errors.ts';
import { providerSettings } from '../providers/settings.ts';
import { readText } from '../system/files.ts';
import { leanSettings } from '../tools/lean/settings.ts';
import { literatureSettings } from '../tools/literature/settings.ts';
import { computeSettings } from '../tools/sandbox/settings.ts';
import { notifySettings } from './notify.ts';

const MAX_SETTINGS_BYTES = 1_000_000;

const rate = z.number().min(0);
const seat = z.strictObject({
  provider: z.string().optional(),
  model: z.string().min(1).optional(),
  effort: z.enum(EFFORTS).optional(),
  max_tokens: z.int().min(1).max(1_000_000).optional(),
});

export const settingsSchema = z.strictObject({
  budget: z.strictObject({ usd: rate.max(1_000_000).default(50) }).prefault({}),
  providers: z.record(z.string(), providerSettings).default({}),
  roles: z.record(z.string(), seat.extend({ panel: z.array(seat).min(1).optional() })).default({}),
  prices: z
    .record(
      z.string(),
      z.strictObject({ input: rate, output: rate, cache_write: rate.optional(), cache_read: rate.optional() }),
    )
    .default({}),
  strategy: z
    .strictObject({
      direct: z.boolean().default(true),
      waves: z.int().min(1).max(1000).default(8),
      provers: z.int().min(1).max(3).default(2),
    })
    .prefault({}),
  team: z
    .strictObject({
      agents: z.int().min(1).max(9).default(3),
      rounds: z.int().min(1).max(100_000).default(3),
      checkers: z.boolean().optional(),
    })
    .prefault({}),
  notify: notifySettings.prefault({}),
  literature: literatureSettings,
  compute: computeSettings,
  lean: leanSettings.prefault({}),
});

export type Settings = z.infer<typeof settingsSchema>;

function causeOf(issue: z.core.$ZodIssue): string {
  const place = (...path: PropertyKey[]): string => path.join('.');
  if (issue.code === 'unrecognized_keys') return `unknown key ${place(...issue.path, issue.keys[0] ?? '')}`;
  return `${place(...issue.path)}: ${issue.message.replace('Invalid discriminator value', 'unknown kind')}`;
}

function parseToml(text: string, path: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the line, which could hold a key.
    throw new BadInput(`${path}, line ${error.line}: ${error.message.split('\n')[0]}; mend the TOML there.`);
  }
}

export function parseSettings(text: string, path: string): Settings {
  const parsed = settingsSchema.safeParse(parseToml(text, path));
  if (!parsed.success) {
    throw new BadInput(
      `${path}: ${causeOf(parsed.error.issues[0] as z.core.$ZodIssue)}; docs/settings.md lists the settings.`,
    );
  }
  const settings = parsed.data;
  const unknownRole = Object.keys(settings.roles).find((name) => name !== 'default' && !Object.hasOwn(ROLES, name));
  if (unknownRole)
    throw new BadInput(
      `${path}: unknown role ${unknownRole}; the roles are default, ${Object.keys(ROLES).join(', ')}.`,
    );
  if (Object.keys(settings.providers).length === 0)
    settings.providers.main = providerSettings.parse({ kind: 'anthropic' });
  if (settings.lean.project) settings.lean.project = resolve(dirname(path), settings.lean.project);
  return settings;
}

export function readSettingsText(path: string): string {
  return readText(path, MAX_SETTINGS_BYTES);
}

/** The names of the variables that hold keys, which no child process may inherit. */
export function secretNames({ providers, literature }: Settings): string[] {
  const keys = Object.values(providers).flatMap(
    (provider) => ('api_key_env' in provider && provider.api_key_env) || [],
  );
  return [...keys, literature.openalex_key_env, literature.semanticscholar_key_env];
}

import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Waiting } from '../errors.ts';
import { userStateDir } from '../paths.ts';
import { shippedRecordings } from '../providers/recording.ts';
import { writeAtomically } from '../system/files.ts';
import { dollars } from '../text/format.ts';
import { sha256 } from '../text/hash.ts';
import { parseSettings, type Settings } from './settings.ts';

/** In plain lines, all in the settings that can run a program, send a key or reach a file outside the campaign. */
export function powersOf(settings: Settings): string[] {
  const usual = parseSettings('', 'defaults');
  const providers = Object.entries(settings.providers).flatMap(([name, provider]) => {
    if (provider.kind === 'command')
      return `provider ${name} runs ${JSON.stringify([provider.command, provider.pass_env])}`;
    if (provider.kind === 'replay')
      return shippedRecordings().includes(provider.recording) ? [] : `provider ${name} reads ${provider.recording}`;
    return provider.kind === 'relay'
      ? []
      : `provider ${name} sends ${provider.api_key_env ?? 'no key'} to ${provider.base_url}`;
  });
  const { notify, compute, lean } = settings;
  const literature = Object.entries(settings.literature)
    .filter(
      ([key, value]) => /_(url|env)$/.test(key) && value !== usual.literature[key as keyof Settings['literature']],
    )
    .map(([key, value]) => `literature ${key} is ${value}`);
  const others = [
    notify.command && `notices run ${JSON.stringify(notify.command)}`,
    notify.webhook && `notices go to ${notify.webhook}`,
    compute.python && `scripts run with ${compute.python}`,
    compute.backend === 'slurm' && `jobs go to Slurm with ${JSON.stringify(compute.slurm_args)}`,
    lean.project && `Lean reads the project ${lean.project}`,
  ];
  return [...providers, ...literature, ...others.filter((line) => typeof line === 'string')];
}

/** Approval is kept with the user, never in the campaign, so that it cannot arrive with one. */
function approvalPath(subject: string, powers: string[]): string {
  return join(userStateDir(), 'trusted', sha256(JSON.stringify([subject, powers])));
}

export function trust(uuid: string, settings: Settings): void {
  const powers = powersOf(settings);
  if (powers.length > 0) writeAtomically(approvalPath(uuid, powers), '');
}

export function requireTrust(dir: string, uuid: string, settings: Settings): void {
  const powers = powersOf(settings);
  if (powers.length === 0 || existsSync(approvalPath(uuid, powers))) return;
  throw new Waiting(
    `You have not approved these settings (${powersShown(settings).join('; ')}). If they are right, run \`belay trust ${dir}\`.`,
  );
}

/** What a file of settings does that Belay would not do with none. Its own prices or a higher cap spend the user's money. */
export function powersBeyondDefaults(settings: Settings): string[] {
  const usual = parseSettings('', 'defaults');
  const { providers, prices, budget } = settings;
  const isPaid = Object.values(providers).some((provider) => 'base_url' in provider);
  const money = [
    ...(budget.usd > usual.budget.usd ? [`the cap is ${dollars(budget.usd)}`] : []),
    ...Object.entries(prices).map(([model, price]) => `${model} is priced at ${JSON.stringify(price)}`),
  ];
  return [...powersOf(settings).filter((power) => !powersOf(usual).includes(power)), ...(isPaid ? money : [])];
}

/** What the person is shown of a campaign's settings when they approve them. */
export function powersShown(settings: Settings): string[] {
  return [...new Set([...powersOf(settings), ...powersBeyondDefaults(settings)])];
}

/** For a file that Belay found in the current folder. The approval lapses when what the file does is changed. */
export function trustFile(path: string, settings: Settings): void {
  writeAtomically(approvalPath(realpathSync(path), powersBeyondDefaults(settings)), '');
}

export function unapprovedPowers(path: string, settings: Settings): string[] {
  const powers = powersBeyondDefaults(settings);
  return existsSync(approvalPath(realpathSync(path), powers)) ? [] : powers;
}

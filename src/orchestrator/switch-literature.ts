import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'smol-toml';
import { BadInput } from '../errors.ts';
import { SETTINGS_FILE } from '../store/layout.ts';
import { writeAtomically } from '../system/files.ts';
import { readSettingsText } from './settings.ts';

const HEADER = /^[ \t]*\[literature\].*$/m;
const SWITCH = /^([ \t]*\[literature\].*\n(?:(?![ \t]*\[).*\n)*?[ \t]*enabled[ \t]*=[ \t]*)(?:true|false)/m;

/** One line is changed or added, so that the person's comments stay. */
function withSwitch(text: string, enabled: boolean): string {
  if (SWITCH.test(text)) return text.replace(SWITCH, `$1${enabled}`);
  if (HEADER.test(text)) return text.replace(HEADER, `$&\nenabled = ${enabled}`);
  return `${text.trimEnd()}\n\n[literature]\nenabled = ${enabled}\n`;
}

function differsOnlyInSwitch(before: string, after: string, enabled: boolean): boolean {
  const { literature, ...rest } = parse(before);
  const wanted = { ...rest, literature: { ...(literature as object), enabled } };
  try {
    return isDeepStrictEqual(structuredClone(parse(after)), structuredClone(wanted));
  } catch {
    return false;
  }
}

/** Lets a campaign search and read the literature, or stops it. A running orchestrator reads the file again. */
export function switchLiterature(dir: string, enabled: boolean): void {
  const path = join(dir, SETTINGS_FILE);
  const text = readSettingsText(path);
  const switched = withSwitch(text, enabled);
  if (!differsOnlyInSwitch(text, switched, enabled))
    throw new BadInput(`${path} has no plain [literature] table; set literature.enabled = ${enabled} there yourself.`);
  writeAtomically(path, switched);
}

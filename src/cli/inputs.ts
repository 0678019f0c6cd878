import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { Origin } from '../campaign/model/campaign.ts';
import { type Problem, readProblem, readWhole } from '../documents/index.ts';
import { BadInput, Waiting } from '../errors.ts';
import type { SettingsFile } from '../orchestrator/create.ts';
import { parseSettings, readSettingsText } from '../orchestrator/settings.ts';
import { unapprovedPowers } from '../orchestrator/trust.ts';
import { SETTINGS_FILE } from '../store/layout.ts';
import { hasTerminal } from '../text/terminal.ts';
import type { JsonOption } from './output.ts';

export interface InputOptions extends JsonOption {
  dir?: string;
  config?: string;
  statement?: string;
  allowOutside?: boolean;
}

const STARTER_SETTINGS = `# Every setting has a default; docs/settings.md lists them. Belay reads this file again when it changes.

[budget]
usd = 50

[providers.main]
kind = "anthropic"   # or "relay", which needs no key: you paste each prompt into a chat
`;

/** A file that merely lies in the current folder may have come from someone else, as in a cloned repository. */
export function foundSettings(config: string | undefined): SettingsFile & { refusal?: string } {
  const personal = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'belay', SETTINGS_FILE);
  const path = config ?? [SETTINGS_FILE, personal].find(existsSync);
  if (!path) return { text: STARTER_SETTINGS, path: SETTINGS_FILE, isOwn: true };
  const text = readSettingsText(path);
  const isChosen = config !== undefined || resolve(path) === resolve(personal);
  const powers = isChosen ? [] : unapprovedPowers(path, parseSettings(text, path));
  if (powers.length === 0) return { text, path, isOwn: true };
  const refusal = `You have not approved the ${path} in this folder (${powers.join('; ')}). If it is right, run \`belay trust ${path}\`.`;
  return { text, path, isOwn: false, refusal };
}

/** The settings for a command that acts on them. */
export function settingsFile(config: string | undefined): SettingsFile {
  const { refusal, ...file } = foundSettings(config);
  if (refusal) throw new Waiting(refusal);
  return file;
}

async function chosenNumber(
  path: string,
  { candidates, needsChoice }: Problem,
  options: InputOptions,
): Promise<string | undefined> {
  if (options.statement !== undefined || !needsChoice) return options.statement ?? '1';
  const numbered = candidates.map(({ label, statement }, index) => ({
    id: String(index + 1),
    label,
    detail: statement,
  }));
  if (hasTerminal() && !options.json) {
    return (await import('../tui/prompts.ts')).chooseOnScreen(`Which statement in ${basename(path)}?`, numbered);
  }
  const list = numbered.map(({ id, label }) => `  ${id}. ${label}`).join('\n');
  throw new BadInput(`${path} does not single out one statement; choose with --statement N:\n${list}`);
}

/** The one statement that the user means. Of several, none is guessed. */
export async function posedIn(
  path: string,
  options: InputOptions,
): Promise<Pick<Origin, 'name' | 'posed' | 'context' | 'macros' | 'sourceName'>> {
  const problem = await readProblem(path, options);
  const number = await chosenNumber(path, problem, options);
  const candidate = /^\d+$/.test(number ?? '') ? problem.candidates[Number(number) - 1] : undefined;
  if (!candidate)
    throw new BadInput(
      `No statement was chosen in ${path}; give --statement a number from 1 to ${problem.candidates.length}.`,
    );
  const { statement, context, macros } = candidate;
  return { name: problem.title, posed: statement, context, macros, sourceName: basename(path) };
}

/** A few pages. */
const WHOLE_STATEMENT_CHARACTERS = 8000;

/**
 * The statement for `verify` and `prove`. No Contract gate follows, so a short file is taken whole:
 * a claim in its heading, or in a sentence after its theorem, must not be lost.
 */
export async function pinnedIn(path: string, options: InputOptions): ReturnType<typeof posedIn> {
  const problem = await readProblem(path, options);
  const whole = problem.needsChoice || options.statement ? undefined : await readWhole(path, options);
  if (!whole || whole.text.length > WHOLE_STATEMENT_CHARACTERS) return posedIn(path, options);
  return {
    name: problem.title,
    posed: whole.text.trim(),
    context: whole.macros,
    macros: whole.macros,
    sourceName: basename(path),
  };
}

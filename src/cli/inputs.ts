import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { type Choice, choiceLines, choiceNamed, choiceOfLines, type Offer, offerOf } from '../documents/choices.ts';
import type { Manuscript } from '../documents/manuscript.ts';
import { readManuscript, refusePdf } from '../documents/read.ts';
import { MAX_CONTEXT, type Statement, statementOf } from '../documents/statement.ts';
import { BadInput, Waiting } from '../errors.ts';
import type { SettingsFile } from '../orchestrator/create.ts';
import { parseSettings, readSettingsText } from '../orchestrator/settings.ts';
import { unapprovedPowers } from '../orchestrator/trust.ts';
import { SETTINGS_FILE } from '../store/layout.ts';
import { hasTerminal } from '../text/terminal.ts';
import { type JsonOption, progress } from './output.ts';

export interface InputOptions extends JsonOption {
  dir?: string;
  config?: string;
  statement?: string;
  lines?: string;
  allowOutside?: boolean;
  from?: string[];
  with?: string[];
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

const MAX_LISTED = 1000;
const OVER_LIMIT = `is over the limit of ${MAX_CONTEXT} characters that go with a statement`;

async function asked(manuscript: Manuscript, offer: Offer, options: InputOptions): Promise<Choice> {
  const { path } = manuscript;
  const choices = offer.choices.slice(0, MAX_LISTED);
  const listed = choiceLines(manuscript, choices).map((label, index) => ({ id: String(index + 1), label }));
  if (options.statement === undefined && hasTerminal() && !options.json) {
    const { chooseOnScreen } = await import('../tui/prompts.ts');
    const { text } = manuscript.body;
    const detailed = choices.map((choice, index) => ({
      id: String(index + 1),
      label: listed[index]?.label ?? '',
      detail: choice === 'all' ? text : text.slice(choice.start, choice.end),
    }));
    const title = `Which statement in ${basename(path)}?`;
    const id = await chooseOnScreen(title, [...detailed, { id: 'all', label: 'The whole file', detail: text }]);
    const choice = id && choiceNamed(manuscript, offer, id);
    if (choice) return choice;
    throw new BadInput(`No statement was chosen in ${path}; --lines A-B chooses any passage.`);
  }
  const cause =
    options.statement === undefined
      ? 'does not single out one statement'
      : `has no single statement "${options.statement}"`;
  const more = offer.choices.length - listed.length;
  throw new BadInput(
    [
      `${path} ${cause}; choose with --statement (a number, a label, or "all" for the whole file) or --lines A-B:`,
      ...listed.map(({ id, label }) => `  ${id}. ${label}`),
      ...(more > 0 ? [`  and ${more} more`] : []),
    ].join('\n'),
  );
}

async function chosenIn(
  path: string,
  options: InputOptions,
  unasked: (offer: Offer) => Choice | undefined,
): Promise<Statement> {
  const { statement, lines } = options;
  if (statement !== undefined && lines !== undefined) throw new BadInput('Give --statement or --lines, not both.');
  const manuscript = await readManuscript(path, options);
  if (lines !== undefined) return statementOf(manuscript, choiceOfLines(manuscript, lines));
  const offer = offerOf(manuscript);
  const choice = statement === undefined ? unasked(offer) : choiceNamed(manuscript, offer, statement);
  return statementOf(manuscript, choice ?? (await asked(manuscript, offer, options)));
}

/** The statement for a campaign whose Contract the person will approve. Of several alike, none is guessed. */
export async function posedIn(path: string, options: InputOptions): Promise<Statement> {
  const statement = await chosenIn(path, options, ({ beforeGate }) => beforeGate);
  if (statement.isOverLimit) {
    progress(
      `${path} ${OVER_LIMIT}. Only its opening and the text near the statement go with it: check the Contract for what is missing.`,
    );
  }
  return statement;
}

/** The statement where no Contract gate follows. Code neither picks nor trims: it is the whole file, or the person's choice. */
export async function pinnedIn(path: string, options: InputOptions): Promise<Statement> {
  refusePdf(path);
  const statement = await chosenIn(path, options, ({ isOneStatement }) => (isOneStatement ? 'all' : undefined));
  if (statement.isOverLimit) {
    throw new BadInput(`${path} ${OVER_LIMIT}; copy the statement and all that it needs into a file of its own.`);
  }
  return statement;
}

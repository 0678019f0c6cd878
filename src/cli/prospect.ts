import { dirname, join, relative } from 'node:path';
import type { Document } from '../campaign/commands/command.ts';
import { documentEvents } from '../campaign/sources/documents.ts';
import { type Prospect, prospectOrigin, rankedProspects } from '../campaign/sources/prospect.ts';
import { nextAction } from '../campaign/status.ts';
import { readPaper } from '../documents/read.ts';
import { BadInput } from '../errors.ts';
import { CAMPAIGNS_FOLDER, createCampaign, replaceSettings, type SettingsFile } from '../orchestrator/create.ts';
import { requireKeys } from '../orchestrator/routes.ts';
import { parseSettings } from '../orchestrator/settings.ts';
import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { paragraphs } from '../text/format.ts';
import { shortHash } from '../text/hash.ts';
import { runHere } from './foreground.ts';
import { type InputOptions, settingsFile } from './inputs.ts';
import { EXIT, print } from './output.ts';
import { offeringRelay, offerRelayIn } from './relay-offer.ts';

async function paperAt(path: string, options: InputOptions): Promise<Document> {
  return { name: path, text: await readPaper(path, options) };
}

/** The reading is a small campaign of its own, so that it has a cap, a log and a relay, and is never bought twice. */
async function readIn(dir: string, papers: Document[], settings: SettingsFile, options: InputOptions): Promise<string> {
  const posed = `The open problems in ${papers.map(({ name }) => name).join(', ')}`;
  if (!isCampaign(dir)) {
    const origin = {
      name: 'Prospecting',
      posed,
      context: '',
      macros: '',
      sourceName: 'papers',
      mode: 'prospect' as const,
    };
    return createCampaign({
      ...origin,
      dir,
      settings,
      prepare(writer) {
        for (const paper of papers) writer.append(...documentEvents(writer.state, paper, false));
      },
    });
  }
  const held = await withStore(dir, ({ state }) => state.documents.all().map(({ text }) => text));
  if (held.join() !== papers.map(({ text }) => text.trim()).join())
    throw new BadInput(`${dir} holds other papers; name a new folder with --dir.`);
  if (options.config) await replaceSettings(dir, settings);
  return dir;
}

function chosenFrom(problems: Prospect[], numbers: string): Prospect[] {
  return [...new Set(numbers.split(/[\s,]+/))].map((number) => {
    const problem = problems[Number(number) - 1];
    if (!problem)
      throw new BadInput(`There is no problem ${number}; give --start numbers from 1 to ${problems.length}.`);
    return problem;
  });
}

function prospectText({ title, fit = 'unranked', source, statement, reasons }: Prospect, index: number): string {
  return paragraphs(`${index + 1}. ${title} (fit: ${fit}; ${source})`, statement, reasons);
}

export async function prospect(files: string[], options: InputOptions & { start?: string }): Promise<void> {
  const found = settingsFile(options.config);
  const papers = await Promise.all(files.map((file) => paperAt(file, options)));
  const folder = options.dir ?? join(CAMPAIGNS_FOLDER, `prospect-${shortHash(JSON.stringify(papers)).slice(0, 8)}`);
  if (!options.config) await offerRelayIn(folder, options);
  const settings = await offeringRelay(found, options, folder);
  requireKeys(parseSettings(settings.text, settings.path));
  const dir = await readIn(folder, papers, settings, options);
  await runHere(dir);
  const { problems, action } = await withStore(dir, ({ state }) => ({
    problems: rankedProspects(state),
    action: nextAction(state),
  }));
  if (!problems) {
    print(options, { dir, nextAction: action }, () => `Waiting in ${dir}. ${action}; then run this again.`);
    process.exitCode = EXIT.waiting;
    return;
  }
  const campaigns = (options.start ? chosenFrom(problems, options.start) : []).map((problem) =>
    createCampaign({ ...prospectOrigin(problem), mode: 'ladder', settings, parent: dirname(dir) }),
  );
  const started = campaigns.map((campaign) => `Created. Begin with: belay start ${relative('.', campaign)}`).join('\n');
  const advice =
    problems.length > 0
      ? `To make campaigns of some, run this again with --start 1,3. Nothing is bought twice.\nTo attack them all: belay sweep ${relative('.', dir)}`
      : 'The papers pose no open problem.';
  print(options, { dir, problems, campaigns }, () => paragraphs(...problems.map(prospectText), started || advice));
}

import { existsSync } from 'node:fs';
import { basename, parse, relative, resolve } from 'node:path';
import type { Command } from '../campaign/commands/command.ts';
import { memoryState } from '../campaign/memory-state.ts';
import { certifiable } from '../campaign/review/certify.ts';
import { citationNamed } from '../campaign/review/citations.ts';
import { currentPaper, readPaperEvents } from '../campaign/review/commands.ts';
import type { Paper } from '../campaign/review/model.ts';
import { paperText } from '../campaign/review/request.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { spendingText } from '../campaign/work/budget.ts';
import { planPaper } from '../documents/plan.ts';
import { BadInput } from '../errors.ts';
import { documentAt, sendCommand } from '../orchestrator/client.ts';
import { createCampaign, replaceSettings, type SettingsFile } from '../orchestrator/create.ts';
import { type Estimate, reviewEstimate } from '../orchestrator/estimate.ts';
import { requireKeys } from '../orchestrator/routes.ts';
import { parseSettings, type Settings } from '../orchestrator/settings.ts';
import { type PaperReport, paperReport, pathOf } from '../reports/review/index.ts';
import { reviewText } from '../reports/review/text.ts';
import { isCampaign, SETTINGS_FILE } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { dollars, paragraphs, plural } from '../text/format.ts';
import { runHere } from './foreground.ts';
import { foundSettings, type InputOptions, settingsFile } from './inputs.ts';
import { EXIT, print, progress } from './output.ts';
import { offeringRelay } from './relay-offer.ts';

/** Each request holds the paper without its proofs. This is some 700 printed pages of that. */
const MAX_SHARED_CHARACTERS = 2_000_000;

interface ReviewOptions extends InputOptions {
  plan?: boolean;
  certify?: string;
  watch?: boolean;
  source?: string[];
}

/** From the current folder, if it lies under that. */
function shortPath(path: string): string {
  const near = relative('.', path) || '.';
  return near.startsWith('..') ? path : near;
}

async function paperAt(path: string, options: ReviewOptions): Promise<Paper> {
  const paper = await planPaper(path, options);
  if (options.certify !== undefined) certifiable(paper, options.certify);
  if (!options.plan && paperText(paper).length > MAX_SHARED_CHARACTERS) {
    throw new BadInput(
      `Without its proofs, ${path} is over the limit of ${MAX_SHARED_CHARACTERS} characters; review it a chapter at a time.`,
    );
  }
  return paper;
}

async function sourceCommand(paper: Paper, given: string): Promise<Command> {
  const [, key, path = given] = (!existsSync(given) && /^([^=]+)=(.+)$/s.exec(given)) || [];
  if (key) citationNamed(paper, key);
  return { type: 'add-source', document: await documentAt(path), citation: key };
}

function create(paper: Paper, dir: string | undefined, settings: SettingsFile): string {
  const sourceName = basename(paper.path);
  const name = paper.title || parse(paper.path).name;
  return createCampaign({
    ...{ mode: 'review', name, posed: `The paper ${sourceName}`, context: '', macros: paper.macros, sourceName },
    ...{ dir, settings, repair: false },
    prepare: (writer) => writer.append(...readPaperEvents(writer.state, paper)),
  });
}

async function handIn(dir: string, paper: Paper, sources: Command[], { certify: label }: ReviewOptions): Promise<void> {
  const isNew = await withStore(dir, ({ state }) => readPaperEvents(state, paper).length > 0);
  if (isNew) await sendCommand(dir, { type: 'read-paper', paper });
  for (const source of sources) await sendCommand(dir, source);
  if (label !== undefined) await sendCommand(dir, { type: 'certify-statement', label });
}

function planText({ requests, usd, toCertify }: Estimate): string {
  const five = toCertify > 0 ? `, then five passes on each of ${plural(toCertify, 'statement')}` : '';
  const price = usd > 0 ? `about ${dollars(usd)} with Triage` : 'this provider has no price';
  return requests + toCertify > 0 ? `${plural(requests, 'request')} to referees${five}; ${price}.` : 'Nothing to buy.';
}

function textOf(report: PaperReport, ending: string): string {
  return paragraphs(
    reviewText(report, (place) => shortPath(pathOf(report, place))),
    ending,
  );
}

function closingText(state: State, dir: string, { status }: PaperReport): string {
  const next = status === 'pending' ? `Pending: ${nextAction(state)}. Then run` : 'After an edit, run';
  return `Spent ${spendingText(campaignOf(state))}.\n${next} this again with --dir ${shortPath(dir)}`;
}

/** Prints the report whenever it has changed and the referees have come to rest. */
function reporter(dir: string, options: ReviewOptions): () => Promise<void> {
  let last = '';
  return () =>
    withStore(dir, ({ state }) => {
      if (options.json || state.calls.open().some(({ providerKind }) => providerKind !== 'relay')) return;
      const report = paperReport(state, currentPaper(state));
      const text = textOf(report, `Spent ${spendingText(campaignOf(state))}.`);
      if (text !== last && (report.status !== 'pending' || state.gates.open().length > 0))
        print({}, report, () => text);
      last = report.status === 'pending' && state.gates.open().length === 0 ? '' : text;
    });
}

const settingsIn = ({ text, path }: SettingsFile): Settings => parseSettings(text, path);

/** Makes the review, for the person to start once they have seen its price. */
export async function beginReview(path: string): Promise<{ dir: string; greeting: string }> {
  const paper = await paperAt(path, {});
  const file = await offeringRelay(settingsFile(undefined), {});
  requireKeys(settingsIn(file));
  const dir = create(paper, undefined, file);
  const estimate = await withStore(dir, ({ state }) => reviewEstimate(state, paper, settingsIn(file), undefined));
  return { dir, greeting: `The plan: ${planText(estimate)}` };
}

export async function review(path: string, options: ReviewOptions): Promise<void> {
  if (options.plan && options.watch) throw new BadInput('Give --plan or --watch, not both.');
  const paper = await paperAt(path, options);
  const sources = await Promise.all((options.source ?? []).map((given) => sourceCommand(paper, given)));
  const kept = options.dir !== undefined && isCampaign(options.dir) ? resolve(options.dir) : undefined;
  const fresh = kept || options.plan ? undefined : await offeringRelay(settingsFile(options.config), options);
  const settings = settingsIn(fresh ?? foundSettings(options.config ?? (kept && resolve(kept, SETTINGS_FILE))));
  if (!options.plan && (!kept || options.config)) requireKeys(settings);
  const isKept = !options.plan || options.dir !== undefined;
  const dir = kept ?? (isKept ? create(paper, options.dir, fresh ?? settingsFile(options.config)) : null);
  const look = async <Result>(use: (state: State) => Result): Promise<Result> =>
    dir ? withStore(dir, ({ state }) => use(state)) : use(memoryState());
  const estimate = await look((state) => {
    if (dir && campaignOf(state).mode !== 'review')
      throw new BadInput(`${dir} holds no review; name a new folder with --dir.`);
    return reviewEstimate(state, paper, settings, options.certify);
  });
  const show = (report: PaperReport, ending: string): void =>
    print(options, { dir, estimateUsd: estimate.usd, requests: estimate.requests, ...report }, () =>
      textOf(report, ending),
    );
  if (options.plan || !dir) return look((state) => show(paperReport(state, paper), `The plan: ${planText(estimate)}`));

  progress(planText(estimate));
  if (kept && options.config) await replaceSettings(dir, settingsFile(options.config));
  await handIn(dir, paper, sources, options);
  const reread = async (): Promise<Paper> => {
    const saved = await paperAt(path, options);
    await handIn(dir, saved, sources, options);
    return saved;
  };
  if (options.watch)
    await (await import('./review-watch.ts')).watchPaper(dir, paper, { reread, report: reporter(dir, options) });
  else await runHere(dir);
  await look((state) => {
    const report = paperReport(state, currentPaper(state));
    show(report, closingText(state, dir, report));
    const target = report.statements.find(({ label }) => label === options.certify);
    const holds = report.status === 'passed' && (!target || target.status === 'frozen');
    process.exitCode = report.status === 'pending' ? EXIT.waiting : holds ? EXIT.done : EXIT.no;
  });
}

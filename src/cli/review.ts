import { basename, parse, relative, resolve } from 'node:path';
import { memoryState } from '../campaign/memory-state.ts';
import { readPaperEvents } from '../campaign/review/commands.ts';
import type { Paper } from '../campaign/review/model.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { spendingText } from '../campaign/work/budget.ts';
import { planPaper } from '../documents/plan.ts';
import { BadInput } from '../errors.ts';
import { sendCommand } from '../orchestrator/client.ts';
import { createCampaign, replaceSettings, type SettingsFile } from '../orchestrator/create.ts';
import { reviewEstimate } from '../orchestrator/estimate.ts';
import { requireKeys } from '../orchestrator/routes.ts';
import { parseSettings, type Settings } from '../orchestrator/settings.ts';
import { paperReport, pathOf } from '../reports/review/index.ts';
import { reviewText } from '../reports/review/text.ts';
import { isCampaign, SETTINGS_FILE } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { dollars, paragraphs, plural } from '../text/format.ts';
import { runHere } from './foreground.ts';
import { foundSettings, type InputOptions, settingsFile } from './inputs.ts';
import { EXIT, print } from './output.ts';

interface ReviewOptions extends InputOptions {
  plan?: boolean;
}

type Estimate = ReturnType<typeof reviewEstimate>;

/** From the current folder, if it lies under that. */
function shortPath(path: string): string {
  const near = relative('.', path) || '.';
  return near.startsWith('..') ? path : near;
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

function show(state: State, paper: Paper, dir: string | null, estimate: Estimate, options: ReviewOptions): void {
  const report = paperReport(state, paper);
  const { requests, usd } = estimate;
  const price = usd > 0 ? `about ${dollars(usd)} with Triage` : 'Belay knows no price for this provider';
  const ending = (): string => {
    if (options.plan) return `The plan: ${plural(requests, 'request')} to referees${requests > 0 ? `; ${price}` : ''}.`;
    const spent = `Spent ${spendingText(campaignOf(state))}. The review is kept in ${dir}.`;
    const next = report.status === 'pending' ? `Pending: ${nextAction(state)}. Then run` : 'After an edit, run';
    return `${spent}\n${next} this again with --dir ${shortPath(dir ?? '')}`;
  };
  print(options, { dir, estimateUsd: usd, requests, ...report }, () =>
    paragraphs(
      reviewText(report, (place) => shortPath(pathOf(report, place))),
      ending(),
    ),
  );
  if (!options.plan) process.exitCode = { passed: EXIT.done, findings: EXIT.no, pending: EXIT.waiting }[report.status];
}

const settingsIn = ({ text, path }: SettingsFile): Settings => parseSettings(text, path);

export async function review(path: string, options: ReviewOptions): Promise<void> {
  const paper = await planPaper(path, options);
  const exists = options.dir !== undefined && isCampaign(options.dir);
  const config = options.config ?? (exists ? resolve(options.dir ?? '', SETTINGS_FILE) : undefined);
  const settings = settingsIn(foundSettings(config));
  if (options.plan && options.dir === undefined) {
    const state = memoryState();
    return show(state, paper, null, reviewEstimate(state, paper, settings), options);
  }
  if (!options.plan && (!exists || options.config)) requireKeys(settings);
  const dir = exists ? resolve(options.dir ?? '') : create(paper, options.dir, settingsFile(options.config));
  const estimate = await withStore(dir, ({ state }) => {
    if (campaignOf(state).mode !== 'review')
      throw new BadInput(`${dir} holds no review; name a new folder with --dir.`);
    return reviewEstimate(state, paper, settings);
  });
  if (!options.plan) {
    if (exists && options.config) await replaceSettings(dir, settingsFile(options.config));
    const isNew = await withStore(dir, ({ state }) => readPaperEvents(state, paper).length > 0);
    if (isNew) await sendCommand(dir, { type: 'read-paper', paper });
    await runHere(dir);
  }
  await withStore(dir, ({ state }) => show(state, paper, dir, estimate, options));
}

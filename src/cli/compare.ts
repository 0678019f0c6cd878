import { join } from 'node:path';
import { type Posed, TEAM_ARCHITECTURES } from '../campaign/model/campaign.ts';
import { BadInput } from '../errors.ts';
import { CAMPAIGNS_FOLDER } from '../orchestrator/create.ts';
import { type Comparison, runComparison } from '../series/compare/index.ts';
import { tableText } from '../series/compare/tables.ts';
import { dollars, paragraphs, plural, titled } from '../text/format.ts';
import { untilSignalled } from './foreground.ts';
import { type InputOptions, pinnedIn, settingsFile } from './inputs.ts';
import { EXIT, print, showNews } from './output.ts';
import { offeringRelay } from './relay-offer.ts';

function listOf<Item>(flag: string, text: string, way: string, read: (word: string) => Item | undefined): Item[] {
  const items = text.split(',').map((word) => {
    const item = read(word.trim().toLowerCase());
    if (item === undefined) throw new BadInput(`${flag} cannot take "${word}"; give ${way}, separated by commas.`);
    return item;
  });
  return [...new Set(items)];
}

function comparisonText({ arms, runs, leftOut, waiting, spentUsd, capUsd, csv, plot }: Comparison): string {
  const indented = (lines: string[]): string => lines.map((line) => `  ${line}`).join('\n');
  const judgingUsd = runs.reduce((sum, run) => sum + run.judgingUsd, 0);
  const unjudged = runs.reduce((sum, run) => sum + (run.finished ? run.unjudged : 0), 0);
  return paragraphs(
    tableText(arms),
    "Mistakes are steps in the support of R's verdict that an outside model judged wrong, and ε is their share.\n" +
      `Spent: ${dollars(spentUsd)} of ${dollars(capUsd)}, of which ${dollars(judgingUsd)} on judging.`,
    unjudged > 0 && `${plural(unjudged, 'step')} got no usable judgement, and counted neither way.`,
    titled('Left out:', indented(leftOut)),
    titled(
      'Not yet counted; run this again to go on:',
      indented(waiting.map(({ dir, nextAction }) => `${dir}: ${nextAction}`)),
    ),
    `Wrote ${csv} and ${plot}`,
  );
}

export async function compare(
  files: string[],
  options: InputOptions & { architectures: string; agents: string },
): Promise<void> {
  const architectures = listOf('--architectures', options.architectures, TEAM_ARCHITECTURES.join(' or '), (word) =>
    TEAM_ARCHITECTURES.find((name) => name === word),
  );
  const sizes = listOf('--agents', options.agents, 'numbers from 1 to 99', (word) =>
    /^[1-9]\d?$/.test(word) ? Number(word) : undefined,
  );
  const file = settingsFile(options.config);
  const problems: Posed[] = [];
  for (const path of files) problems.push((await pinnedIn(path, options)).origin);
  const dir = options.dir ?? join(CAMPAIGNS_FOLDER, 'compare');
  const settings = await offeringRelay(file, options, dir);
  const comparison = await untilSignalled((signal) =>
    runComparison({ dir, problems, architectures, sizes, settings }, { signal, onNews: showNews }),
  );
  print(options, comparison, () => comparisonText(comparison));
  process.exitCode = comparison.waiting.length > 0 ? EXIT.waiting : EXIT.done;
}

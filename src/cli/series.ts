import type { Command } from '../campaign/commands/command.ts';
import { amountText } from '../campaign/work/budget.ts';
import { sendCommand } from '../orchestrator/client.ts';
import { startDetached } from '../orchestrator/detach.ts';
import type { Ending } from '../orchestrator/orchestrate.ts';
import { runMembers, type SeriesOptions, seriesSettings } from '../series/run.ts';
import { answerText, outcomeText, type SeriesStatus, SeriesTable } from '../series/table.ts';
import { isCampaign } from '../store/layout.ts';
import { withPurse } from '../store/purse.ts';
import { oneLine, paragraphs, plural } from '../text/format.ts';
import { untilSignalled } from './foreground.ts';
import { type JsonOption, print, showNews } from './output.ts';

function seriesText({ orchestrator, paused, budget, calls, problems, nextAction }: SeriesStatus): string {
  const width = Math.max(7, ...problems.map(({ id }) => oneLine(id, 30).length));
  const line = (id: string, outcome: string, frozen: string, count: string, cost: string, answer: string): string =>
    `${id.padEnd(width)}  ${outcome.padEnd(15)} ${frozen.padStart(6)} ${count.padStart(5)} ${cost.padStart(8)}  ${answer}`.trimEnd();
  const rows = problems.map((row) =>
    line(
      oneLine(row.id, 30),
      outcomeText(row),
      `${row.frozen}`,
      `${row.calls}`,
      amountText(row),
      oneLine(answerText(row), 100),
    ),
  );
  return paragraphs(
    [line('Problem', 'Outcome', 'Frozen', 'Calls', 'Cost', 'Answer'), ...rows].join('\n'),
    `Orchestrator ${orchestrator}${paused ? ', paused' : ''}. Spent: ${budget.text}, in ${plural(calls, 'call')}.\nNext: ${nextAction}`,
  );
}

export function readSeries(dir: string): Promise<SeriesStatus> {
  return withPurse(dir, (purse) => new SeriesTable(purse).read());
}

export function startSeries(dir: string): ReturnType<typeof startDetached> {
  return startDetached(dir, () => withPurse(dir, seriesSettings));
}

/** Runs a series in this process, showing its members' alerts. */
export function runSeriesHere(dir: string, options: SeriesOptions = {}): Promise<Ending> {
  return untilSignalled((signal) => runMembers(dir, { signal, onNews: showNews, ...options }));
}

export async function printSeries(dir: string, options: JsonOption): Promise<SeriesStatus> {
  const status = await readSeries(dir);
  print(options, status, () => seriesText(status));
  return status;
}

/** Carries out a command that a series takes as a whole, and says whether it was one. */
export function steerSeries(dir: string, command: Command): Promise<boolean> {
  return withPurse(dir, async (purse) => {
    if (command.type === 'set-cap') purse.setCap(command.capUsd);
    else if (command.type === 'pause') purse.setPaused(command.paused);
    else if (command.type === 'order')
      for (const member of purse.dirs().filter(isCampaign)) await sendCommand(member, command);
    else return false;
    return true;
  });
}

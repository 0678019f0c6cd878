import { dollars, oneLine } from '../../text/format.ts';
import { plain } from '../../text/terminal.ts';
import { armName } from './design.ts';
import type { Run, Summary } from './measure.ts';

export const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;

export function duration(seconds: number): string {
  if (seconds < 120) return `${Number(seconds.toPrecision(seconds < 10 ? 2 : 3))} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function shown(value: number | undefined, format: (value: number) => string): string {
  return value === undefined ? '–' : format(value);
}

export function tableText(summaries: Summary[]): string {
  const header = ['', 'Runs', 'Claimed', 'Solved', 'Mistakes', 'ε (95% interval)', 'Cost/run', 'Time/run'];
  const rows = summaries.map((summary) => {
    const { runs, claimed, solved, steps, epsilon, costPerRunUsd, secondsPerRun } = summary;
    return [
      armName(summary),
      ...[runs, claimed, solved].map(String),
      `${steps.count} of ${steps.of}`,
      shown(epsilon, (share) => `${percent(share)} (${steps.interval.map((end) => Math.round(end * 100)).join('–')})`),
      shown(costPerRunUsd, dollars),
      shown(secondsPerRun, duration),
    ];
  });
  const table = [header, ...rows];
  const widths = header.map((_, column) => Math.max(...table.map((row) => row[column]?.length ?? 0)));
  const aligned = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0);
  return table.map((row) => row.map(aligned).join('  ')).join('\n');
}

type Cell = string | number | boolean | undefined;

/** A spreadsheet runs a cell that begins like a formula, even in quotes; an apostrophe keeps it text. */
export function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = oneLine(plain(cell));
  return `"${text.replace(/^(?=[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`;
}

/** Counts that a run has yet to earn are left empty, so that they cannot be averaged as zeros. */
const onceFinished =
  (read: (run: Run) => Cell) =>
  (run: Run): Cell =>
    run.finished ? read(run) : undefined;

const COLUMNS: Record<string, (run: Run) => Cell> = {
  problem: (run) => run.problem,
  architecture: (run) => run.architecture,
  agents: (run) => run.agents,
  verifying: (run) => run.verifying,
  finished: (run) => run.finished,
  claim: onceFinished((run) => run.claim),
  solved: onceFinished((run) => run.solved),
  verdict_wrong: onceFinished((run) => run.verdictWrong),
  judged: onceFinished((run) => run.judged),
  unjudged: onceFinished((run) => run.unjudged),
  mistakes: onceFinished((run) => run.mistakes),
  load_bearing_mistakes: onceFinished((run) => run.loadBearingMistakes),
  epsilon: onceFinished((run) => (run.judged > 0 ? run.mistakes / run.judged : undefined)),
  calls: (run) => run.calls,
  cost_usd: (run) => run.costUsd,
  judging_usd: (run) => run.judgingUsd,
  seconds: (run) => run.seconds,
  dir: (run) => run.dir,
};

/** One row for each run. */
export function csvText(runs: Run[]): string {
  const rows = runs.map((run) => Object.values(COLUMNS).map((read) => csvCell(read(run))));
  return [Object.keys(COLUMNS), ...rows].map((row) => `${row.join(',')}\r\n`).join('');
}

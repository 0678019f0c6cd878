import { join } from 'node:path';
import type { Posed, TeamArchitecture } from '../../campaign/model/campaign.ts';
import { BadInput } from '../../errors.ts';
import type { SettingsFile } from '../../orchestrator/create.ts';
import { withStore } from '../../store/open.ts';
import { withPurse } from '../../store/purse.ts';
import { writeResult } from '../../system/own-output.ts';
import type { SeriesOptions } from '../run.ts';
import { runSeries } from '../series.ts';
import { wayOn } from '../table.ts';
import { armsOf, memberFor, problemKey } from './design.ts';
import { measure, type Run, type Summary, summarize } from './measure.ts';
import { plotSvg } from './plot.ts';
import { csvText } from './tables.ts';

const MAX_RUNS = 5000;

export interface Experiment {
  dir: string;
  problems: Posed[];
  architectures: TeamArchitecture[];
  /** Numbers of agents, solvers and checkers together. */
  sizes: number[];
  settings: SettingsFile;
}

export interface Comparison {
  arms: Summary[];
  runs: Run[];
  leftOut: string[];
  waiting: { dir: string; nextAction: string }[];
  /** Every run in the folder and all the judging, finished or not. */
  spentUsd: number;
  capUsd: number;
  csv: string;
  plot: string;
}

/** Runs every problem under every arm, as ordinary campaigns under one cap, and writes the results. Again, it resumes. */
export async function runComparison(
  { dir, architectures, sizes, settings, ...experiment }: Experiment,
  options: SeriesOptions = {},
): Promise<Comparison> {
  const { arms, leftOut } = armsOf(architectures, sizes);
  if (arms.length === 0) throw new BadInput(`Nothing can be run (${leftOut.join('; ')}); change --agents.`);
  const problems = [...new Map(experiment.problems.map((problem) => [problemKey(problem), problem])).values()];
  // Problem by problem, so that money that runs out leaves the arms with nearly the same problems behind them.
  const plan = problems.flatMap((problem) => arms.map((arm) => ({ problem, arm })));
  if (plan.length > MAX_RUNS)
    throw new BadInput(`That makes ${plan.length} runs, over the limit of ${MAX_RUNS}; name fewer problems or arms.`);

  const members = plan.map(({ problem, arm }) => memberFor(problem, arm, settings));
  const dirs = await runSeries({ dir, kind: 'compare', members, settings }, options);

  const runs: Run[] = [];
  const waiting: Comparison['waiting'] = [];
  for (const [index, { problem, arm }] of plan.entries()) {
    await withStore(dirs[index] as string, ({ state, dir: runDir }) => {
      const run = { problem: problem.sourceName, ...arm, ...measure(state), dir: runDir };
      runs.push(run);
      if (!run.finished) waiting.push({ dir: runDir, nextAction: wayOn(state) });
    });
  }
  const { spentUsd, capUsd } = await withPurse(dir, (purse) => ({ ...purse.total(), ...purse.terms() }));
  const summaries = arms.map((arm) => summarize(arm, runs));
  const [csv, plot] = [join(dir, 'results.csv'), join(dir, 'results.svg')];
  writeResult(csv, csvText(runs));
  writeResult(plot, plotSvg(summaries));
  return { arms: summaries, runs, leftOut, waiting, spentUsd, capUsd, csv, plot };
}

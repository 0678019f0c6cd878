import { join } from 'node:path';
import type { TeamArchitecture } from '../../campaign/model/campaign.ts';
import { campaignOf, type State } from '../../campaign/state.ts';
import { nextAction } from '../../campaign/status.ts';
import { roundUsd } from '../../campaign/work/budget.ts';
import { BadInput } from '../../errors.ts';
import type { SettingsFile } from '../../orchestrator/create.ts';
import type { RunOptions } from '../../orchestrator/orchestrate.ts';
import { parseSettings } from '../../orchestrator/settings.ts';
import { withStore } from '../../store/open.ts';
import { writeAtomically } from '../../system/files.ts';
import { runSeries } from '../series.ts';
import { armName, armsOf, memberFor, type Problem, problemKey } from './design.ts';
import { measure, type Run, type Summary, summarize } from './measure.ts';
import { plotSvg } from './plot.ts';
import { csvText } from './tables.ts';

const MAX_RUNS = 5000;

export interface Experiment {
  dir: string;
  problems: Problem[];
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
  /** Every run and all the judging, finished or not. */
  spentUsd: number;
  capUsd: number;
  csv: string;
  plot: string;
}

function wayOn(state: State, settingsPath: string): string {
  const { shortfall, sessions } = campaignOf(state);
  if (shortfall) return `It waits for money: raise usd under [budget] in ${settingsPath}`;
  return sessions === 0 ? 'It has not begun' : nextAction(state);
}

/** Runs every problem under every arm, as ordinary campaigns under one cap, and writes the results. Again, it resumes. */
export async function runComparison(
  { dir, architectures, sizes, settings, ...experiment }: Experiment,
  options: RunOptions & { onRun?: (description: string) => void } = {},
): Promise<Comparison> {
  const capUsd = parseSettings(settings.text, settings.path).budget.usd;
  const { arms, leftOut } = armsOf(architectures, sizes);
  if (arms.length === 0) throw new BadInput(`Nothing can be run (${leftOut.join('; ')}); change --agents.`);
  const problems = [...new Map(experiment.problems.map((problem) => [problemKey(problem), problem])).values()];
  // Problem by problem, so that money that runs out leaves the arms with nearly the same problems behind them.
  const plan = problems.flatMap((problem) => arms.map((arm) => ({ problem, arm })));
  if (plan.length > MAX_RUNS)
    throw new BadInput(`That makes ${plan.length} runs, over the limit of ${MAX_RUNS}; name fewer problems or arms.`);

  const names = plan.map(({ problem, arm }) => `${problem.sourceName}: ${armName(arm)}`);
  const members = plan.map(({ problem, arm }) => memberFor(problem, arm, settings));
  const onMember = (index: number): void => options.onRun?.(`Run ${index + 1} of ${plan.length}, ${names[index]}`);
  const dirs = await runSeries(dir, members, settings, { ...options, onMember });

  const runs: Run[] = [];
  const waiting: Comparison['waiting'] = [];
  let spentUsd = 0;
  for (const [index, { problem, arm }] of plan.entries()) {
    await withStore(dirs[index] as string, ({ state, dir: runDir }) => {
      const run = { problem: problem.sourceName, ...arm, ...measure(state), dir: runDir };
      runs.push(run);
      spentUsd = roundUsd(spentUsd + campaignOf(state).spentUsd);
      if (!run.finished) waiting.push({ dir: runDir, nextAction: wayOn(state, settings.path) });
    });
  }
  const summaries = arms.map((arm) => summarize(arm, runs));
  const [csv, plot] = [join(dir, 'results.csv'), join(dir, 'results.svg')];
  writeAtomically(csv, csvText(runs));
  writeAtomically(plot, plotSvg(summaries));
  return { arms: summaries, runs, leftOut, waiting, spentUsd, capUsd, csv, plot };
}

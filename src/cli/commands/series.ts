import type { Command } from 'commander';
import { TEAM_ARCHITECTURES } from '../../campaign/model/campaign.ts';
import { ALLOW_OUTSIDE, declare } from '../declare.ts';

export function registerSeriesCommands(program: Command): void {
  declare(
    program,
    'sweep [files...]',
    'attack many problems side by side under one cap; run it again to resume',
    'sweep problems.jsonl --dir night --detach',
    'sweep problems/*.md',
  )
    .option('--dir <folder>', 'where the sweep lives (default: under campaigns/, named after the file)')
    .option('--config <file>', 'settings; its budget is the cap for all the problems together')
    .option('--detach', 'go on in the background, as `start` does')
    .option('--statement <which>', 'which statement of each file: its number, its label, or "all"')
    .option(...ALLOW_OUTSIDE)
    .action(async (files, options) => (await import('../sweep.ts')).sweep(files, options));

  declare(
    program,
    'compare <problems...>',
    'run problems under several architectures and count the mistakes, under one cap; run it again to resume',
    'compare problems/*.md --dir results',
    'compare sums.tex --architectures vanilla,paired --agents 2,4,8',
  )
    .option('--architectures <list>', 'which to run', TEAM_ARCHITECTURES.join(','))
    .option('--agents <list>', 'numbers of agents, solvers and checkers together', '2,4')
    .option('--dir <folder>', 'where the runs and results are kept (default: campaigns/compare)')
    .option('--config <file>', 'settings; its budget is the cap for all the runs and their judging')
    .option('--statement <which>', 'which statement of each file: its number, its label, or "all"')
    .option(...ALLOW_OUTSIDE)
    .action(async (files, options) => (await import('../compare.ts')).compare(files, options));
}

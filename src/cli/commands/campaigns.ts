import { existsSync, statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { ARCHITECTURES } from '../../campaign/model/campaign.ts';
import { ALLOW_OUTSIDE, declare, withInputOptions } from '../declare.ts';

export function registerCampaignCommands(program: Command): void {
  declare(
    program,
    'demo [name]',
    'replay a recorded campaign through the real orchestrator; needs no key',
    'demo',
    'demo erdos-397 --headless',
  )
    .option('--dir <folder>', 'where the campaign lives; an existing one is resumed')
    .option('--headless', "give the recorded answers at gates and run to the recording's end")
    .action(async (name, options) => (await import('../demo.ts')).demo(name, options));

  withInputOptions(
    declare(
      program,
      'new <file>',
      'create a campaign from a conjecture in text, Markdown, LaTeX or PDF; calls no model',
      'new conjecture.tex',
      'new paper/main.tex --statement 2 --config relay.toml',
    ),
  )
    .addOption(
      new Option('--architecture <name>', 'how the agents are organized').choices(ARCHITECTURES).default('ladder'),
    )
    .action(async (file, options) => void (await (await import('../new.ts')).newCampaign(file, options)));

  declare(
    program,
    'record <dir> <folder>',
    'save a campaign as a recording that `belay demo FOLDER` replays',
    'record campaigns/C001-sums sums-recording',
  ).action(async (dir, folder, options) => (await import('../demo.ts')).record(dir, folder, options));

  declare(
    program,
    'prospect <files...>',
    'find the open problems in papers, and rank them by their fit for a campaign',
    'prospect survey.pdf',
    'prospect survey.pdf --start 1,3',
  )
    .option('--start <numbers>', 'make campaigns of these problems')
    .option('--dir <folder>', 'where the reading is kept (default: under campaigns/)')
    .option('--config <file>', 'settings')
    .option(...ALLOW_OUTSIDE)
    .action(async (files, options) => (await import('../prospect.ts')).prospect(files, options));

  declare(program, 'list', 'list the campaigns here, with their state, spending and open gates', 'list').action(
    async (options) => (await import('../home.ts')).listCampaigns(options),
  );

  declare(
    program,
    'trust <dir-or-file>',
    "approve what a campaign's settings, or a belay.toml, run and where they send keys",
    'trust campaigns/C001-sums',
    'trust belay.toml',
  ).action(async (path, options) => {
    const { trustCampaign, trustSettingsFile } = await import('../trust.ts');
    await (existsSync(path) && statSync(path).isFile() ? trustSettingsFile : trustCampaign)(path, options);
  });
}

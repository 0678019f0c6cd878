import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { BadInput } from '../errors.ts';
import { ownFile } from '../paths.ts';
import { registerCampaignCommands } from './commands/campaigns.ts';
import { registerLeanCommands } from './commands/lean.ts';
import { registerProofCommands } from './commands/proofs.ts';
import { registerRecordCommands } from './commands/records.ts';
import { registerRunningCommands } from './commands/running.ts';
import { registerSeriesCommands } from './commands/series.ts';
import { registerSetupCommands } from './commands/setup.ts';
import { registerSteeringCommands } from './commands/steering.ts';
import { registerWorkingCommands } from './commands/working.ts';
import { reportingErrors } from './output.ts';

/** Each group declares its commands cheaply, and loads what does the work inside the action. */
const GROUPS: [heading: string, register: (program: Command) => void][] = [
  ['Begin:', registerCampaignCommands],
  ['Run and watch:', registerRunningCommands],
  ['One statement:', registerProofCommands],
  ['Many problems:', registerSeriesCommands],
  ['Ask, amend and build on:', registerWorkingCommands],
  ['Steer:', registerSteeringCommands],
  ['Lean:', registerLeanCommands],
  ['Set up:', registerSetupCommands],
  ['Record:', registerRecordCommands],
];

const FIRST_COMMANDS = `Start with these five:
  belay demo                    watch a recorded campaign; it needs no key
  belay new FILE                set the models to work on your conjecture
  belay verify STATEMENT PROOF  have your own proof refereed
  belay review PAPER            have a whole paper refereed
  belay attach DIR              watch and steer; \`belay\` alone finds the folder
`;

export function buildProgram(): Command {
  const program = new Command('belay')
    .description(
      'Run a team of language models against one conjecture. With no command: open your campaign, or choose one.',
    )
    .version(JSON.parse(readFileSync(ownFile('package.json'), 'utf8')).version, '--version', 'print the version')
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('before', FIRST_COMMANDS)
    .addHelpText(
      'after',
      '\nExit status: 0 done, 1 the answer is no, 2 bad input, 3 waiting for you, money or a provider.',
    );
  for (const [heading, register] of GROUPS) register(program.commandsGroup(heading));
  return program;
}

export function runProgram(argv: string[]): Promise<void> {
  return reportingErrors(async () => {
    const words = argv.slice(2);
    if (words.every((word) => word === '--json')) {
      await (await import('./home.ts')).home({ json: words.length > 0 });
      return;
    }
    await buildProgram()
      .parseAsync(argv)
      .catch((error) => {
        if (!(error instanceof CommanderError)) throw error;
        const cause = error.message
          .replace(/^error: /, '')
          .replace(/\s*\n\s*/g, ' ')
          .replace('(outputHelp)', 'a command is missing');
        if (error.exitCode !== 0) throw new BadInput(`${cause}; see \`belay --help\`.`);
      });
  });
}

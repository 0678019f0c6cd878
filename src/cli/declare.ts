import type { Command } from 'commander';

export const EXAMPLE_DIR = 'campaigns/C001-sums';
export const ALLOW_OUTSIDE = ['--allow-outside', 'let LaTeX input files from outside its folder'] as const;

/** A command with what they all have: a description, an example and `--json`. */
export function declare(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--json', 'print one JSON value')
    .addHelpText(
      'after',
      `\nExample${examples.length > 1 ? 's' : ''}:\n${examples.map((example) => `  belay ${example}`).join('\n')}`,
    );
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The options of a command that makes a campaign from the user's files. */
export function withInputOptions(command: Command): Command {
  return command
    .option('--dir <folder>', 'where the campaign lives (default: a new folder under campaigns/)')
    .option('--config <file>', 'settings (default: ./belay.toml, then ~/.config/belay/belay.toml)')
    .option('--statement <which>', 'which statement: its number in the list, its label, or "all" for the whole file')
    .option('--lines <A-B>', 'the statement is these lines')
    .option('--from <dir>', 'an earlier campaign, whose frozen results may be cited; may be repeated', repeated)
    .option('--with <path>', 'data or code that scripts may read; may be repeated', repeated)
    .option(...ALLOW_OUTSIDE);
}

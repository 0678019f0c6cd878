import { Argument, type Command } from 'commander';
import { declare } from '../declare.ts';
import { print } from '../output.ts';

export function registerSetupCommands(program: Command): void {
  declare(
    program,
    'doctor [dir]',
    'check keys, models, prices, sandbox, Lean, TeX and the disk, and say how to fix each',
    'doctor',
  )
    .option('--config <file>', 'settings to check')
    .option('--online', 'also try thinking, a tool turn and the output limit on each model, for a few cents')
    .action(async (dir, options) => (await import('../doctor.ts')).doctor(dir, options));

  declare(program, 'completions', 'print the completion script for a shell', 'completions bash >> ~/.bashrc')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh']))
    .action(async (shell, options) => {
      const script = (await import('../completions.ts')).completionScript(program, shell);
      print(options, { script }, () => script);
    });
}

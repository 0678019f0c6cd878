import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command as Program } from 'commander';
import { BadInput } from '../../errors.ts';
import { paragraphs } from '../../text/format.ts';
import { declare } from '../declare.ts';
import { EXIT, type JsonOption, print, progress } from '../output.ts';
import { steer } from '../steer.ts';

interface CheckOptions extends JsonOption {
  project?: string;
  seconds?: string;
  memoryMb?: string;
}

async function check(folder: string, options: CheckOptions): Promise<void> {
  const { checkFolder, formatDiagnostics, leanSettings } = await import('../../tools/lean/index.ts');
  const { runLocally } = await import('../../tools/sandbox/index.ts');
  const { project, seconds, memoryMb } = options;
  const { data: settings, error } = leanSettings.safeParse({
    project,
    seconds: seconds && Number(seconds),
    memory_mb: memoryMb && Number(memoryMb),
  });
  if (!settings) {
    const causes = error.issues.map(({ path, message }) => `--${path.join('').replace('_', '-')}: ${message}`);
    throw new BadInput(`${causes.join('; ')}. See \`belay lean check --help\`.`);
  }
  const audit = await checkFolder(folder, { runner: runLocally, settings, onProgress: progress });
  const errors = audit.diagnostics.filter(({ severity }) => severity === 'error');
  print(options, audit, () =>
    paragraphs(
      formatDiagnostics(errors),
      ...audit.warnings,
      `${audit.status}: ${audit.reason}\nAxioms: ${audit.axioms.join(', ') || (audit.status === 'reject' ? 'not listed' : 'none')}. Lean ${audit.leanVersion}.`,
    ),
  );
  if (audit.status !== 'accept') process.exitCode = EXIT.no;
}

export function registerLeanCommands(program: Program): void {
  // For every command that is given a campaign, since most of them show or export its marks.
  program.hook('preAction', async (_program, command) => {
    const [dir] = command.args;
    // `stop` must work on a log that this version cannot open.
    if (command.name() !== 'stop' && dir && existsSync(join(dir, 'lean')))
      await (await import('../../orchestrator/lean-edits.ts')).noticeLeanEdits(dir);
  });
  steer(program, 'formalize <claim>', 'state and prove a frozen statement in Lean', 'I01', (claimId) => ({
    type: 'formalize',
    claimId,
  }));
  declare(
    program.command('lean').description('check a Lean proof: `lean check FOLDER`'),
    'check <folder>',
    "audit the folder's Proof.lean (`theorem main : Goal`) against its Statement.lean",
    'lean check campaigns/C001-sums/lean/I01',
  )
    .option('--project <folder>', 'a built Lake project whose libraries may be imported')
    .option('--seconds <number>', 'the time limit on each run of Lean')
    .option('--memory-mb <number>', "Lean's memory limit")
    .action(check);
}

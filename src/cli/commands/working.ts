import type { Command } from 'commander';
import { declare, EXAMPLE_DIR } from '../declare.ts';
import { steer } from '../steer.ts';

const SHOWS_RESULTS = ['status', 'show', 'export', 'attach'];

export function registerWorkingCommands(program: Command): void {
  declare(
    program,
    'ask <dir> <question>',
    'ask a model about the campaign; it can look up any proof, report or experiment, and no referee hears it',
    `ask ${EXAMPLE_DIR} "Why did the attempts fail?"`,
  ).action(async (dir, question, options) => (await import('../ask.ts')).ask(dir, question, options));
  steer(program, 'accept <proposal>', 'take up a hint, rung or experiment that an answer proposed', 'E1.1', (id) => ({
    type: 'accept',
    proposalId: id,
  }));
  declare(
    program,
    'amend <dir> <id>',
    'correct an approved Contract; a gate shows what would fall, and old proofs are refereed again',
    `amend ${EXAMPLE_DIR} root --draft`,
    `amend ${EXAMPLE_DIR} root --edited contract.md`,
  )
    .option('--draft', "print the statement's Contract, to edit")
    .option('--edited <file>', 'hand in the changed Contract')
    .action(async (dir, id, options) => (await import('../amend.ts')).amend(dir, id, options));
  declare(
    program,
    'material <dir> <paths...>',
    'add data or code that scripts may read, as --with does for a new campaign',
    `material ${EXAMPLE_DIR} graphs.csv`,
  ).action(async (dir, paths, options) =>
    (await import('../belongings.ts')).addBelongings(dir, { ...options, with: paths }),
  );
  declare(
    program,
    'build-on <dir> <earlier...>',
    'let it cite the frozen results of earlier campaigns, as --from does for a new one',
    `build-on campaigns/C002-products ${EXAMPLE_DIR}`,
  ).action(async (dir, from, options) => (await import('../belongings.ts')).addBelongings(dir, { ...options, from }));
  steer(
    program,
    'vouch <id>',
    `take a result of someone else's campaign, or "all", on your own word`,
    'S01',
    (cardId) => ({
      type: 'vouch',
      cardId,
    }),
  );
  // An orchestrator and every command that changes a campaign look for themselves.
  program.hook('preAction', async (_program, command) => {
    const [dir] = command.args;
    if (dir && SHOWS_RESULTS.includes(command.name()))
      await (await import('../../orchestrator/setbacks.ts')).noticeSetbacks(dir);
  });
}

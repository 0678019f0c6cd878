import type { Command } from 'commander';
import { declare } from '../declare.ts';
import { steer } from './steering.ts';

const D = 'campaigns/C001-sums';

export function registerWorkingCommands(program: Command): void {
  declare(
    program,
    'ask <dir> <question>',
    'ask a model about the campaign; it can look up any proof, report or experiment, and no referee hears it',
    `ask ${D} "Why did the attempts fail?"`,
  ).action(async (dir, question, options) => (await import('../ask.ts')).ask(dir, question, options));
  steer(program, 'accept <proposal>', 'take up a hint, rung or experiment that an answer proposed', 'E1.1', (id) => ({
    type: 'accept',
    proposalId: id,
  }));
  declare(
    program,
    'amend <dir> <id>',
    'correct an approved Contract; a gate shows what would fall, and old proofs are refereed again',
    `amend ${D} root --draft`,
    `amend ${D} root --edited contract.md`,
  )
    .option('--draft', "print the statement's Contract, to edit")
    .option('--edited <file>', 'hand in the changed Contract')
    .action(async (dir, id, options) => (await import('../amend.ts')).amend(dir, id, options));
}

import { type Command, Option } from 'commander';
import { declare, EXAMPLE_DIR } from '../declare.ts';

export const EXPORT_FORMATS = ['record', 'html', 'tex', 'pdf', 'prov', 'dot'] as const;

export function registerRecordCommands(program: Command): void {
  declare(
    program,
    'audit <dir-or-record>',
    'check the process of a campaign or a run record, with no model',
    `audit ${EXAMPLE_DIR}`,
    'audit run.jsonl',
  )
    .addOption(new Option('--events-up-to <seq>').hideHelp())
    .addOption(new Option('--log-only').hideHelp())
    .action(async (path, options) => (await import('../records/audit.ts')).audit(path, options));

  declare(
    program,
    'export <dir>',
    'write the record, a page, the paper or a graph',
    `export ${EXAMPLE_DIR} --format tex --out paper.tex`,
  )
    .addOption(new Option('--format <format>', 'what to write').choices(EXPORT_FORMATS).makeOptionMandatory())
    .requiredOption('--out <path>', 'the file to write')
    .option('--statement <id>', 'with tex: one certified statement and its proof, as a fragment to paste')
    .action(async (dir, options) => (await import('../records/export.ts')).exportCampaign(dir, options));

  declare(
    program,
    'import <record>',
    'make a campaign to look at from a run record',
    'import run.jsonl --dir looked-at',
  )
    .option('--dir <folder>', 'where the campaign goes (default: a new folder under campaigns/)')
    .action(async (path, options) => (await import('../records/import.ts')).importRecord(path, options));

  declare(
    program,
    'checkpoint <dir>',
    'save the campaign as one archive; needs no model or orchestrator',
    `checkpoint ${EXAMPLE_DIR}`,
  )
    .option('--emergency', 'be quick, and also save the replies still streaming')
    .addOption(new Option('--automatic').hideHelp())
    .action(async (dir, options) => (await import('../records/checkpoints.ts')).checkpoint(dir, options));

  declare(
    program,
    'restore <archive>',
    'make a campaign from a checkpoint; overwrites nothing',
    'restore saved.tar.gz --dir again',
  )
    .requiredOption('--dir <folder>', 'a new or empty folder')
    .action(async (path, options) => (await import('../records/checkpoints.ts')).restore(path, options));
}

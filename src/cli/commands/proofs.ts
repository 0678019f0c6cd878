import type { Command } from 'commander';
import { ALLOW_OUTSIDE, declare, repeated, withInputOptions } from '../declare.ts';

export function registerProofCommands(program: Command): void {
  registerOneStatement(program);
  registerReview(program);
  declare(
    program,
    'eval <file>',
    'measure the referees on graded proofs (JSON Lines), under one cap; run it again to resume',
    'eval graded.jsonl --dir results --repair',
  )
    .option('--dir <folder>', 'where the runs are kept (default: beside campaigns/, named after the file)')
    .option('--config <file>', 'settings')
    .option('--repair', 'let the Reviser work on proofs that are graded correct; no model sees a grade')
    .option('--stop-early', 'rule on the first pass before buying the other four')
    .action(async (file, options) => (await import('../eval.ts')).evaluate(file, options));
}

function registerReview(program: Command): void {
  declare(
    program,
    'review <paper>',
    'referee a LaTeX or Markdown paper, statement by statement; run it again to buy only what changed',
    'review paper.tex --plan',
    'review paper.tex --dir review --watch',
    'review paper.tex --dir review --source Tao06=tao.pdf --certify thm:main',
  )
    .option('--dir <folder>', 'where the review is kept (default: a new folder under campaigns/)')
    .option('--config <file>', 'settings (default: ./belay.toml, then ~/.config/belay/belay.toml)')
    .option('--plan', 'list the statements, what uses what, and the cost; call no model')
    .option('--certify <label>', 'put that statement, and all that it uses, before five referees')
    .option('--watch', 'go on running, and review what changed whenever a file is saved')
    .option('--source <[key=]file>', 'a work that the paper cites, to be read against it; may be repeated', repeated)
    .option(...ALLOW_OUTSIDE)
    .action(async (paper, options) => (await import('../review.ts')).review(paper, options));
}

function registerOneStatement(program: Command): void {
  withInputOptions(
    declare(
      program,
      'verify <statement> <proof>',
      'put your own proof before five blind referees and Triage',
      'verify theorem.tex proof.tex',
      'verify theorem.md proof.md --source paper.pdf --repair',
    ),
  )
    .option('--source <file>', 'a result that the proof cites; may be repeated', repeated)
    .option('--answer <text>', 'where the statement is a question: the answer that the proof gives')
    .option('--repair', 'let a model revise the proof, and show the changes; your file is never touched')
    .action(async (statement, proof, options) =>
      (await import('../one-statement.ts')).verify(statement, proof, options),
    );

  withInputOptions(
    declare(
      program,
      'prove <statement>',
      'prove or refute one statement, with no ladder and no gates to begin',
      'prove lemma.md',
    ),
  ).action(async (statement, options) => (await import('../one-statement.ts')).prove(statement, options));
}

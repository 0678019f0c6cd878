import { Argument, type Command as Program } from 'commander';
import { BUDGET_STATES } from '../../campaign/model/campaign.ts';
import { ALLOW_OUTSIDE } from '../declare.ts';
import { steer } from '../steer.ts';

async function textIn(path: string): Promise<string> {
  return (await import('../../system/files.ts')).readText(path);
}

async function proofIn(path: string): Promise<string> {
  return (await (await import('../../documents/proof.ts')).readProof(path)).text;
}

function registerDecisions(program: Program): void {
  steer(
    program,
    'answer <gate> <choice>',
    'answer a gate; `show` prints its evidence and choices',
    'G2 reorder --note "1 3 2"',
    async (gateId, choice, { note, edited }) => ({
      type: 'answer',
      gateId,
      choice,
      note,
      edited: edited && (await textIn(edited)),
    }),
  )
    .option('--note <text>', 'a note; some choices need one')
    .option('--edited <file>', "the choice's text as you have edited it (`show --draft` prints the original)");
  steer(
    program,
    'dismiss <finding> <reason>',
    'dismiss a finding of a review; that survives edits elsewhere in the paper',
    'A3-1 "The case n = 0 is excluded in Section 2."',
    (findingId, reason) => ({ type: 'dismiss', findingId, reason }),
  );
  steer(
    program,
    'order <gate-kind> [choice]',
    'leave a standing order for routine gates, or lift it by giving no choice',
    'source decline',
    (gateKind, choice) => ({ type: 'order', gateKind, choice }),
  );
  steer(
    program,
    'budget <cap-or-state>',
    'set the cap in dollars, or a stricter state (GREEN lifts it)',
    '80',
    async (value) => {
      const floor = BUDGET_STATES.find((state) => state === value.toUpperCase());
      const { parseDollars } = await import('../../campaign/work/budget-gate.ts');
      return floor ? { type: 'set-floor', floor } : { type: 'set-cap', capUsd: parseDollars(value) };
    },
  );
  steer(program, 'pause', 'let running calls finish, and start no more', '', () => ({ type: 'pause', paused: true }));
  steer(program, 'resume', 'go on after a pause', '', () => ({ type: 'pause', paused: false }));
}

function registerGuidance(program: Program): void {
  steer(
    program,
    'hint <text>',
    'give planners and Provers a hint; it earns a failed statement fresh attempts',
    '"Try n modulo 8" --for I03',
    (text, options) => ({ type: 'hint', text, claimId: options.for }),
  ).option('--for <id>', 'one statement (default: all)');
  steer(
    program,
    'add-rung <statement>',
    'add a rung to the ladder',
    '"The conjecture holds for even n" --before I03',
    (statement, { title, before }) => ({ type: 'add-rung', statement, title, before }),
  )
    .option('--title <text>', 'its name in the chain')
    .option('--before <id>', 'its place (default: just below the conjecture)');
  steer(program, 'skip <id>', 'set a statement aside; it stays open in the record', 'I04', (claimId) => ({
    type: 'skip',
    claimId,
  }));
  steer(
    program,
    'source <file>',
    'add a paper, from which a model makes checked source cards',
    'mordell.pdf',
    async (file, { card, allowOutside }) => ({
      type: 'add-source',
      document: await (await import('../../orchestrator/client.ts')).documentAt(file, { allowOutside }),
      asCard: card,
    }),
  )
    .option('--card', 'the file is a card already, and you vouch for it')
    .option(...ALLOW_OUTSIDE);
  steer(
    program,
    'call',
    'call the Strategist, the Weakener or the Refuter on a statement',
    'weakener root',
    (kind, claimId) => ({ type: 'errand', kind, claimId }),
  )
    .addArgument(new Argument('<role>').choices(['strategist', 'weakener', 'refuter']))
    .argument('<id>');
  steer(
    program,
    'explain <id> <question>',
    'ask a model about a proof; `show D E1` prints the answer, which no referee sees',
    'I02 "Why does step 3 hold?"',
    (claimId, text) => ({ type: 'errand', kind: 'explain', claimId, text }),
  );
}

function registerEvidence(program: Program): void {
  steer(
    program,
    'submit <id> <proof>',
    'hand in your own proof, to be refereed like any other',
    'I03 proof.tex',
    async (claimId, file, { counterexample }) => ({
      type: counterexample ? 'counterexample' : 'submit-proof',
      claimId,
      text: await proofIn(file),
    }),
  ).option('--counterexample', 'it shows that the statement is false');
  steer(
    program,
    'certify <lemma>',
    'send the referees a lemma that was kept from a failed attempt or, with "verdict", the support of R\'s verdict',
    'L2',
    (lemmaId) =>
      lemmaId.toLowerCase() === 'verdict' ? { type: 'certify-verdict' } : { type: 'certify-lemma', lemmaId },
  );
  steer(
    program,
    'verdict <id> <file>',
    "hand in an external referee's verdict, in free prose",
    'I02 report.md --referee Gemini',
    async (claimId, file, { referee }) => ({
      type: 'external-verdict',
      claimId,
      text: await textIn(file),
      referee,
    }),
  ).option('--referee <name>', 'who wrote it');
  steer(
    program,
    'challenge <id> <reason>',
    'challenge a frozen statement or a source card; a gate shows all that would fall with it',
    'I02 "Step 2 divides by zero"',
    (claimId, reason) => ({ type: 'challenge', claimId, reason }),
  );
  steer(
    program,
    'correct <id> <statement>',
    'open a corrected statement beside a frozen one that does not give what is needed',
    'I02 "For every even n > 2, …"',
    (claimId, statement) => ({ type: 'correct', claimId, statement }),
  );
  steer(
    program,
    'match <id> <evidence>',
    'check whether a card or a frozen result gives what a conditional statement assumes',
    'I03 I05',
    (claimId, text) => ({ type: 'errand', kind: 'match', claimId, text }),
  );
  steer(
    program,
    'recheck <id>',
    "send today's referees an imported result, or a statement that was certified under older rules",
    'I02',
    (claimId) => ({ type: 'recheck', claimId }),
  );
  steer(program, 'mark-read <id>', 'record that you have read a certified proof', 'I02', (claimId) => ({
    type: 'mark-read',
    claimId,
  }));
}

export function registerSteeringCommands(program: Program): void {
  registerDecisions(program);
  registerGuidance(program);
  registerEvidence(program);
}

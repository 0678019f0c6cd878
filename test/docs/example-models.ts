// Scripted replies for the files in docs/examples. No model wrote them.
import { LEAN_SCRIPT } from '../campaign/lean/support.ts';
import { TEAM } from '../campaign/teams/players.ts';
import { obliging } from '../providers/harness.ts';
import { counterexample, defects, findingIds, reply, SOUND, step, verdict } from '../support/replies.ts';

const SLIP = '$(x-1)^2 > 0$';
const statementIn = (text) => /## STATEMENT\n+(.*)/.exec(text)?.[1] ?? '';
const isFalse = (text) => statementIn(text).includes('+ 41');
const isMended = (text) => text.includes('(x-1)^2 \\ge 0');
const idea = (id, attributes, fields) => step({ id, kind: 'idea', ...attributes }, fields);
const rung = (id, title, statement) => idea(id, { part: 'rung' }, { title, statement, argument: 'One more class.' });
const saying = (outcome, statement) => step({ id: 'v', kind: 'verdict', outcome }, { statement });

const EXAMPLE_SCRIPT = {
  ...SOUND,
  ...TEAM,
  ...LEAN_SCRIPT,
  drafter: (text) =>
    reply(
      idea(
        1,
        { part: 'reading', recommended: 'yes' },
        { title: 'Any number of each', statement: statementIn(text), argument: 'For all $n$.' },
      ),
      idea(
        2,
        { part: 'reading' },
        { title: 'At least one of each', statement: 'Every $n \\ge 8$ is $3a + 5b$ with $a, b \\ge 1$.' },
      ),
      idea(3, { part: 'definitions' }, { statement: 'A sum may repeat its terms.' }),
    ),
  planner: reply(
    rung(1, 'Multiples of three', 'Every $n = 3k \\ge 9$ is a sum of threes and fives.'),
    rung(2, 'Remainder two', 'Every $n = 3k + 2 \\ge 8$ is a sum of threes and fives.'),
    verdict('planned'),
  ),
  // The conjecture resists until it gets the hint.
  prover: (text) =>
    isFalse(text) || (statementIn(text).startsWith('Every integer $n \\ge 8$') && !text.includes('two fives'))
      ? reply(verdict('no-progress', 'One case resists.'))
      : SOUND.prover(),
  refuter: (text) => (isFalse(text) ? counterexample : SOUND.refuter()),
  verifier: (text) =>
    text.includes(SLIP) && !isMended(text)
      ? defects(step({ id: 1, kind: 'objection', class: 'B' }, { quote: SLIP, statement: 'It is 0 at $x = 1$.' }))
      : reply(saying('clean', 'The statement as pinned.')),
  triage: (text) =>
    reply(
      step(
        {
          id: 1,
          kind: 'check',
          about: findingIds(text).join(' '),
          outcome: isMended(text) ? 'overruled' : 'upheld',
          severity: 'minor',
        },
        { statement: 'The inequality is not strict.', argument: 'Write $\\ge$ for $>$.' },
      ),
    ),
  reviser: (text) =>
    reply(
      step(
        { id: /<step id="([^"]+)"/.exec(text)?.[1], kind: 'lemma', status: 'proved' },
        { statement: statementIn(text), argument: 'We have $(x-1)^2 \\ge 0$.\nExpand, and divide by $x$.' },
      ),
      step({ id: 'v', kind: 'verdict', outcome: 'complete' }),
    ),
  colleague: reply(
    idea(1, { part: 'hint', about: 'root' }, { statement: 'For remainder 1, use two fives.' }),
    saying('answered', 'I01 and I02 leave only the remainder 1.'),
  ),
  prospector: reply(
    idea(
      1,
      { part: 'problem' },
      {
        title: 'Threes and fives',
        quote: 'Can they pay every larger amount?',
        statement: 'Is every integer $n \\ge 8$ a sum of threes and fives?',
      },
    ),
    verdict('found'),
  ),
  portfolio: reply(idea(1, { part: 'ranking', about: 'Q1', fit: 'good' }, { statement: 'It is self-contained.' })),
  judge: reply(verdict('correct')),
};

export function exampleReply(request) {
  const scripted = EXAMPLE_SCRIPT[request.role];
  if (!scripted) return obliging(request);
  return typeof scripted === 'function' ? scripted(request.text) : scripted;
}

export const END = '### END OF ARTIFACT ###';

export function step(attributes, fields = {}) {
  const pairs = Object.entries(attributes).map(([name, value]) => `${name}="${value}"`);
  const body = Object.entries(fields).map(([name, text]) => `<${name}>${text}</${name}>`);
  return [`<step ${pairs.join(' ')}>`, ...body, '</step>'].join('\n');
}

export const reply = (...steps) => [...steps, END].join('\n');

export const verdict = (outcome, argument = 'As shown.', attributes = {}) =>
  step({ id: 'v', kind: 'verdict', outcome, ...attributes }, { statement: 'The conclusion.', argument });

export const lemma = (id, argument, attributes = {}) =>
  step({ id, kind: 'lemma', status: 'proved', ...attributes }, { statement: `Lemma ${id} holds.`, argument });

export const proof = (argument = 'Since $\\frac{1}{n} > 0$, it holds.', attributes = {}) =>
  reply(lemma('1', argument, attributes), verdict('complete', 'It follows from step 1.', { uses: '1' }));

export const clean = reply(verdict('clean', 'Every step was checked.'));

export const objection = (findingClass, quote = 'it holds', text = 'This does not follow.', id = '1') =>
  step({ id, kind: 'objection', class: findingClass }, { quote, statement: text, argument: 'Take $n = 0$.' });

export const defects = (...objections) => reply(...objections, verdict('defects'));

export const findingIds = (text) => [...text.matchAll(/<finding id="(F\d+)"/g)].map((match) => match[1]);

/** A Triage that gives every finding in its request the same ruling. */
export const ruling = (text, outcome, attributes = {}) =>
  reply(
    ...findingIds(text).map((about, index) =>
      step({ id: index + 1, kind: 'check', about, outcome, ...attributes }, { statement: `It is ${outcome}.` }),
    ),
  );

export const counterexample = reply(
  step({ id: 1, kind: 'computation', method: 'exact' }, { statement: 'It fails at $n = 5$.', argument: 'By hand.' }),
  step(
    { id: 2, kind: 'computation', method: 'numeric' },
    { statement: 'It fails there again.', argument: 'By decimals.' },
  ),
  verdict('falsified', 'The case $n = 5$ is a counterexample.', { uses: '1 2' }),
);

const idea = (id, attributes, fields) => step({ id, kind: 'idea', ...attributes }, fields);

export const ladderOf = (count) =>
  reply(
    ...Array.from({ length: count }, (_, index) =>
      idea(
        index + 1,
        { part: 'rung' },
        {
          title: `Case ${index + 1}`,
          statement: `It holds when $n \\equiv ${index + 1} \\pmod{1000}$.`,
          argument: 'One more class.',
        },
      ),
    ),
    verdict('planned'),
  );

const plans = ['construction', 'reduction', 'transfer', 'refutation', 'weakening', 'barrier'].map((plan, index) =>
  idea(
    index + 1,
    { plan },
    {
      statement: `Try a ${plan}.`,
      argument: 'The key step.',
      milestone: 'A bound.',
      ...(index > 3 && { target: `The ${plan} target holds.` }),
    },
  ),
);

const candidates = [1, 2, 3, 4, 5].map((number) =>
  idea(
    number,
    { part: 'candidate', axis: 'domain', ...(number === 1 && { implies: '5' }) },
    {
      title: `Weakening ${number}`,
      statement: `It holds for multiples of ${number + 1}.`,
      loses: 'Most $n$.',
      evades: 'No primes.',
      limit: 'the case of primes',
      argument: 'Easy.',
    },
  ),
);

/** A sound reply for each role of the ladder, as a function of the request's text. */
export const SOUND = {
  drafter: (text) =>
    reply(
      idea(
        1,
        { part: 'reading', recommended: 'yes' },
        { title: 'As written', statement: /## STATEMENT\n(.*)/.exec(text)?.[1], argument: 'For all $n$.' },
      ),
      idea(
        2,
        { part: 'reading', degenerate: 'yes' },
        { title: 'For some n', statement: 'It holds for some $n$.', note: 'Trivial.' },
      ),
      idea(3, { part: 'definitions' }, { statement: '$n$ is a positive integer.' }),
      idea(4, { part: 'barriers' }, { statement: 'BARRIER: identities miss the squares.' }),
    ),
  scout: () => reply(verdict('none-found', 'Nothing was found.')),
  planner: () => ladderOf(2),
  strategist: () => reply(...plans),
  refuter: () => reply(verdict('no-counterexample', 'None up to 100.')),
  prover: () => proof(),
  verifier: () => clean,
  clerk: () => clean,
  triage: (text) => ruling(text, 'upheld', { local: 'yes' }),
  reviser: (text) =>
    reply(lemma('1', `Repaired, in ${text.length} ways.`), step({ id: 'v', kind: 'verdict', outcome: 'complete' })),
  weakener: () =>
    reply(
      idea(0, { part: 'obstruction' }, { statement: 'Primes resist.' }),
      ...candidates,
      idea(6, { part: 'candidate', discarded: 'yes' }, { title: 'Too weak', statement: 'It holds for $n = 4$.' }),
      verdict('retreat', 'Take the first.'),
    ),
  lifter: () =>
    reply(
      idea(1, { part: 'use', cost: 'essential' }, { quote: 'it holds', statement: 'It needs a factor.' }),
      idea(
        2,
        { part: 'target' },
        {
          title: 'Composite n',
          statement: 'It holds for composite $n$.',
          argument: 'Factors vary.',
          limit: 'the case of primes',
        },
      ),
      verdict('same-obstruction'),
    ),
  selector: (text) => {
    const newest = text
      .split('# THE PARTIAL RESULTS')[1]
      .match(/(?<=^### )L\d+/gm)
      .reverse();
    return reply(step({ id: 1, kind: 'verdict' }, { statement: newest.slice(0, 2).join(', ') }));
  },
  matcher: () => reply(verdict('gives')),
  reader: (text) =>
    reply(
      idea(
        1,
        { part: 'card' },
        {
          source: 'Euclid, Elements IX.20',
          quote: /# THE DOCUMENT\s+(.*)/.exec(text)?.[1],
          statement: 'So it says.',
          argument: 'None.',
        },
      ),
      verdict('found'),
    ),
  explainer: () => reply(verdict('explained', 'EXPLANATION: because it does.')),
};

import { reply, step } from '../../support/replies.ts';

/** The turn that a request is for, such as `S1-2a`. */
export const turnIn = (text) => /Give your steps the ids (\S+)\.1,/.exec(text)[1];

export const solversIn = (text) => /Your solvers are ([^.]+)\./.exec(text)?.[1].split(', ') ?? [];

/** The opening tags of the steps that a request shows, as objects. */
export const shownIn = (text) =>
  [...text.matchAll(/^<step (.*)>$/gm)].map(([, inside]) =>
    Object.fromEntries([...inside.matchAll(/(\w+)="([^"]*)"/g)].map(([, name, value]) => [name, value])),
  );

/** A reply from `[attributes, statement, argument]` rows, numbered as the request asks. `#2` in a list is its own step 2. */
export function turn(text, ...rows) {
  const name = turnIn(text);
  return reply(
    ...rows.map(([attributes, statement = 'So it is.', argument = 'As shown.'], index) =>
      step({ id: `#${index + 1}`, ...attributes }, { statement, argument }).replace(/^.*/, (tag) =>
        tag.replaceAll('#', `${name}.`),
      ),
    ),
  );
}

const notesFor = (text) => (text.includes('write your notes') ? [[{ kind: 'idea', part: 'notes' }, 'NOTES']] : []);

export function briefing(text, attributes = {}) {
  const first = text.includes('The run begins') ? { kind: 'idea', part: 'problem' } : { kind: 'redirect' };
  const briefs = solversIn(text).map((to) => [{ kind: 'idea', to, ...attributes }, `TARGET for ${to}`]);
  return turn(text, [first, 'The problem, exactly.'], ...briefs, ...notesFor(text));
}

export const concluding = (text, uses, outcome = 'proved') =>
  turn(text, [{ kind: 'verdict', outcome, uses }, `It is ${outcome}.`, 'By the last lemma.']);

/** Rests its verdict on the last lemma of S1 that has not failed. */
export function root(text) {
  if (text.includes('The run begins')) return briefing(text);
  const lemmas = shownIn(text).filter(
    ({ id, kind, checked }) => /^S1/.test(id) && kind === 'lemma' && checked !== 'fails',
  );
  return lemmas.length > 0 ? concluding(text, lemmas.at(-1).id) : concluding(text, '', 'open');
}

/** Two lemmas, the second on the first: in one reply, or in a pair one after the other. */
export function solver(text) {
  const lemma = (uses = '') => [{ kind: 'lemma', uses }, `Claim of ${turnIn(text)}.`, `ARGUMENT of ${turnIn(text)}.`];
  if (!text.includes('YOUR PAIR'))
    return turn(text, lemma(), lemma('#1'), [{ kind: 'verdict', outcome: 'complete', uses: '#2' }]);
  const upheld = shownIn(text).findLast(({ kind, checked }) => kind === 'lemma' && checked === 'upheld');
  return turn(text, lemma(upheld?.id), [
    upheld ? { kind: 'verdict', outcome: 'complete', uses: '#1' } : { kind: 'verdict', outcome: 'continue' },
  ]);
}

export function checker(text, fails = (_id) => false) {
  const ids = /Rule on each of these steps: (.*)\./.exec(text)[1].split(', ');
  return turn(
    text,
    ...ids.map((about) => [{ kind: 'check', about, outcome: fails(about) ? 'fails' : 'upheld' }, `RULING on ${about}`]),
  );
}

export const TEAM = { root, 'memory-root': root, solver, checker: (text) => checker(text) };

import { workspace } from '../support/belay.ts';
import { lemma, reply, step, verdict } from '../support/replies.ts';

export const jsonLines = (...lines) => lines.map((line) => JSON.stringify(line)).join('\n');

export const problemsNamed = (...ids) =>
  jsonLines(...ids.map((id) => ({ id, problem: `The claim about <${id}> holds.` })));

/** Which of `problemsNamed` a request is about. */
export const about = (text) => /claim about <(.*?)>/.exec(text)?.[1];

export const NO_PROGRESS = reply(verdict('no-progress', 'Nothing worked.'));

export const PARTIAL = reply(
  lemma('1', 'By induction.'),
  step({ id: '2', kind: 'lemma', status: 'blocked' }, { statement: 'The odd case holds.', argument: 'It resists.' }),
  verdict('partial', 'Only the odd case is missing.', { uses: '1 2' }),
);

/** A workspace whose `p.jsonl` holds these problems. `sweep` sweeps them in `dir`. */
export async function sweepOf(ids, options = {}) {
  const space = await workspace(options);
  space.write('p.jsonl', problemsNamed(...ids));
  return { ...space, sweep: (...more) => space.belay('sweep', 'p.jsonl', '--dir', space.dir, '--json', ...more) };
}

/** A point that scripted replies wait at until the test opens it. */
export function barrier() {
  let open: () => void;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

import type { State } from '../campaign/state.ts';
import type { Violation } from '../record/types.ts';
import { shortHash } from '../text/hash.ts';

type RowOf<Name extends keyof State> = ReturnType<State[Name]['all']>[number];

/** The fields that decisions and reports rest on. Wording, which a later version may change, is left out. */
const COMPARED: { [Name in keyof State]?: (keyof RowOf<Name>)[] } = {
  campaign: ['rootId', 'mode', 'posed', 'outcome', 'capUsd', 'spentUsd', 'reservedUsd', 'unconfirmed', 'callsFinished'],
  claims: ['kind', 'statement', 'core', 'status', 'pinned', 'proofId', 'parentId', 'readByPerson'],
  proofs: ['claimId', 'status', 'hash', 'bundle', 'steps', 'cites', 'referees', 'externalsClean', 'discharged'],
  spending: ['calls', 'costUsd'],
  gates: ['status', 'answer'],
  jobs: ['status', 'steps'],
  calls: ['ending', 'costUsd'],
  cards: ['text', 'withdrawn', 'imported'],
  formalizations: ['approvedHash', 'checked'],
};

/** By `table/id`, a short digest of each compared field. */
type Digests = Map<string, string[]>;

function digest(value: unknown): string {
  const text = JSON.stringify(value) ?? '';
  return text.length <= 16 ? text : shortHash(text);
}

export function digestsOf(state: State): Digests {
  const digests: Digests = new Map();
  for (const [name, fields] of Object.entries(COMPARED)) {
    for (const row of state[name as keyof State].all())
      digests.set(
        `${name}/${row.id}`,
        fields.map((field) => digest(row[field as keyof typeof row])),
      );
  }
  return digests;
}

export function tableViolations(stored: Digests, replayed: Digests): Violation[] {
  return [...new Set([...replayed.keys(), ...stored.keys()])].flatMap((key): Violation[] => {
    const [name, id] = [key.slice(0, key.indexOf('/')), key.slice(key.indexOf('/') + 1)];
    const [shown, logged] = [stored.get(key), replayed.get(key)];
    const differing = COMPARED[name as keyof State]?.filter((_, index) => shown?.[index] !== logged?.[index]) ?? [];
    if (differing.length === 0) return [];
    const fault = !shown
      ? 'is missing'
      : !logged
        ? 'is not in the log'
        : `differs from the log in ${differing.join(', ')}`;
    return [{ rule: 'history', ids: [id], message: `In the table of ${name}, ${id} ${fault}.` }];
  });
}

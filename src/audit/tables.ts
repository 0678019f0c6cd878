import type { State } from '../campaign/state.ts';
import type { Violation } from '../record/types.ts';
import { isSameJson } from './same.ts';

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

type Row = Record<string, unknown>;
/** By table, and then by id. Bulky fields are read only when they are compared, which is safe since they never change. */
type Tables = Map<keyof State, Map<string, Row>>;

export function comparedTables(state: State): Tables {
  const names = Object.keys(COMPARED) as (keyof State)[];
  return new Map(names.map((name) => [name, new Map(state[name].all().map((row) => [row.id, row as unknown as Row]))]));
}

function faultOf(name: keyof State, shown: Row | undefined, logged: Row | undefined): string | false {
  if (!shown) return 'is missing';
  if (!logged) return 'is not in the log';
  const differing = COMPARED[name]?.filter((field) => !isSameJson(shown[field], logged[field])) ?? [];
  return differing.length > 0 && `differs from the log in ${differing.join(', ')}`;
}

export function tableViolations(stored: Tables, replayed: State): Violation[] {
  return [...comparedTables(replayed)].flatMap(([name, logged]) => {
    const shown = stored.get(name) ?? new Map<string, Row>();
    return [...new Set([...logged.keys(), ...shown.keys()])].flatMap((id) => {
      const fault = faultOf(name, shown.get(id), logged.get(id));
      // What was read for this row need not be kept.
      shown.delete(id);
      return fault ? [{ rule: 'history', ids: [id], message: `In the table of ${name}, ${id} ${fault}.` }] : [];
    });
  });
}

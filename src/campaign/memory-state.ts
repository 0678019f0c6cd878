import { type Index, makeState, type State, type Table } from './state.ts';

function memoryTable<Row extends { id: string }>(_name: string, index: Index<Row>): Table<Row> {
  const rows: Row[] = [];
  const positions = new Map<string, number>();
  const scopes = new Map<string, number[]>();
  const open = new Set<number>();
  const rowsAt = (places: number[]): Row[] => places.map((place) => rows[place] as Row);
  return {
    get: (id) => rows[positions.get(id) ?? -1],
    put(row) {
      const position = positions.get(row.id) ?? rows.length;
      const scope = index.scope?.(row);
      if (position === rows.length && scope !== undefined) {
        if (!scopes.has(scope)) scopes.set(scope, []);
        scopes.get(scope)?.push(position);
      }
      positions.set(row.id, position);
      rows[position] = row;
      if (index.isOpen?.(row)) open.add(position);
      else open.delete(position);
    },
    all: () => [...rows],
    of: (scope) => rowsAt(scopes.get(scope) ?? []),
    open: () => rowsAt([...open].sort((a, b) => a - b)),
    last: (count) => rows.slice(-count),
  };
}

export function memoryState(): State {
  return makeState(memoryTable);
}

import { oneLine, plural } from '../../text/format.ts';
import { isCitable } from '../model/claim.ts';
import type { RoleName } from '../model/role.ts';
import { jobsOf, must, type State } from '../state.ts';
import { badgeOf } from './badge.ts';
import { type Formalization, isPinned, type Remark } from './model.ts';
import { finishedRun } from './runs.ts';

interface LeanPaneLine {
  claimId: string;
  text: string;
  /** Set while Lean runs: the task's spool has its progress, and its `openedAt` gives the time elapsed. */
  taskId?: string;
}

const SHOWN_ERRORS = 5;
const BUILDS: Record<string, string> = {
  'lean-statement': 'building the statement',
  'lean-audit': 'building and auditing the proof',
};
const ROLES: RoleName[] = ['formalizer', 'translator', 'comparer', 'tactician'];

function remarkLines(remarks: Remark[]): string[] {
  const sorries = remarks.filter(({ sorry }) => sorry).map(({ line }) => line);
  return [
    ...remarks
      .filter(({ sorry }) => !sorry)
      .slice(0, SHOWN_ERRORS)
      .flatMap(({ headline, sourceLine }) => [headline, `  | ${sourceLine}`]),
    ...(sorries.length > 0
      ? [`${plural(sorries.length, 'open sorry', 'open sorrys')}: line ${sorries.join(', ')}`]
      : []),
  ];
}

function waitingFor(state: State, row: Formalization): string {
  const gate = state.gates.open().find(({ kind, claimId }) => kind === 'lean-statement' && claimId === row.id);
  if (gate) return `the statement waits for you at ${gate.id}`;
  const job = ROLES.flatMap((role) => jobsOf(state, role, row.id)).find(({ status }) => status === 'open');
  if (job) return job.label;
  if (!row.toolchain) return 'looking for Lean';
  return `waiting for lean/${row.id}/${isPinned(row) ? 'Proof' : 'Statement'}.lean, or for \`belay formalize\``;
}

function linesOf(state: State, row: Formalization): Omit<LeanPaneLine, 'claimId'>[] {
  const claim = must(state.claims, row.id);
  if (!isCitable(claim)) return [{ text: `stopped, since it is ${claim.status}` }];
  const mark = badgeOf(row);
  if (mark) return [{ text: mark }];
  if (row.active && row.missing !== undefined) return [{ text: `The check was not run. ${oneLine(row.missing)}` }];
  const task = state.tasks.open().find(({ claimId, tool }) => claimId === row.id && tool in BUILDS);
  if (task) return [{ text: BUILDS[task.tool] ?? '', taskId: task.id }];
  const tool = isPinned(row) ? 'lean-audit' : 'lean-statement';
  const remarks = finishedRun(state, tool, row)?.remarks ?? [];
  return [oneLine(row.stopped ?? waitingFor(state, row)), ...remarkLines(remarks)].map((text) => ({ text }));
}

/** For each formalization, a line that says where it stands; then Lean's errors and the open `sorry`s, if any. */
export function leanPaneLines(state: State): LeanPaneLine[] {
  return state.formalizations.all().flatMap((row) => linesOf(state, row).map((line) => ({ claimId: row.id, ...line })));
}

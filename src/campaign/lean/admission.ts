import { sha256 } from '../../text/hash.ts';
import { gateFor, must, type State } from '../state.ts';
import { isAbout, type LeanEvent } from './model.ts';
import { finishedRun, runKey } from './runs.ts';
import { statementProblem } from './statement.ts';

type Of<Type> = Extract<LeanEvent, { type: Type }>;

export function obstacleToPinning(
  state: State,
  { claimId, hash, gateKey }: Of<'lean_statement_pinned'>,
): string | undefined {
  const gate = gateFor(state, gateKey);
  const answer = gate?.kind === 'lean-statement' && gate.claimId === claimId ? gate.answer : undefined;
  if (answer?.choice !== 'approve' || answer.by === 'order') return 'the person did not approve it';
  const approved = answer.edited ?? gate?.choices.find(({ id }) => id === 'approve')?.draft ?? '';
  if (sha256(approved) !== hash) return 'the person approved another text';
  const row = state.formalizations.get(claimId);
  const run = row && finishedRun(state, 'lean-statement', row);
  if (row?.statement?.hash !== hash || run?.statementHash !== hash) return 'Lean has not compiled that text';
  const problem = statementProblem(state, must(state.claims, claimId), row.statement, run);
  return problem && `it could not be used (${problem})`;
}

export function obstacleToBadge(state: State, { claimId, taskKey }: Of<'lean_checked'>): string | undefined {
  const row = state.formalizations.get(claimId);
  const run = row && taskKey === runKey('lean-audit', row) ? finishedRun(state, 'lean-audit', row) : undefined;
  if (!row || !run) return 'its files were not audited';
  if (!['accept', 'conditional'].includes(run.status) || run.theorem !== 'main')
    return 'the audit did not accept `main`';
  return isAbout(run, row) ? undefined : 'the audit was not of the approved statement, this proof and this Lean';
}

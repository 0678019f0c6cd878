import type { Handlers } from '../apply/handlers.ts';
import type { Claim } from '../model/claim.ts';
import { campaignOf, must, type State, update } from '../state.ts';
import { badgeOf } from './badge.ts';
import {
  type AuditRun,
  type Formalization,
  isPinned,
  isSameLean,
  LEAN_FILES,
  type LeanEvent,
  leanFile,
} from './model.ts';
import { assemble } from './pieces.ts';

/** Starts a formalization, or takes it up again, with a change. */
function reopen(state: State, id: string, change: (row: Formalization) => Partial<Formalization>): void {
  const counts = { requests: 0, epoch: 0, drafts: 0, draftTries: 0, proofCalls: 0 };
  const fresh = { id, meaning: must(state.claims, id).statement, ...counts, notes: [], pieces: [], proofTries: [] };
  const row = state.formalizations.get(id) ?? { ...fresh, active: true };
  state.formalizations.put({ ...row, active: true, stopped: undefined, ...change(row) });
}

/** Lean that was written and approved for one answer to a question says nothing of another. */
export function outdateLean(state: State, { id, statement }: Claim): void {
  const row = state.formalizations.get(id);
  if (!row || row.meaning === statement) return;
  const reason = 'The claim is now certified with another answer.';
  update(state.formalizations, id, {
    meaning: statement,
    active: false,
    stopped: reason,
    returned: reason,
    drafts: row.drafts + 1,
    approvedHash: undefined,
    checked: undefined,
  });
}

function markedIds(state: State): string[] {
  return state.formalizations.all().flatMap((row) => (badgeOf(row) ? [row.id] : []));
}

export const leanHandlers: Handlers<LeanEvent> = {
  formalization_requested(state, { claimId }) {
    reopen(state, claimId, (row) => ({
      requests: row.requests + 1,
      epoch: row.epoch + 1,
      // The question is put again, where the person had declined.
      drafts: row.drafts + Number(row.statement !== undefined && !row.active),
      draftTries: 0,
      proofTries: [],
      // The person hands back a proof that they could not finish.
      ...(!row.active &&
        isPinned(row) && { proof: row.pieces.length > 0 ? leanFile(assemble(row.pieces).text, 'model') : undefined }),
    }));
    return { text: `${claimId} is to be formalized in Lean`, claimId };
  },
  formalization_stopped(state, { claimId, reason, alert }) {
    update(state.formalizations, claimId, { active: false, stopped: reason });
    return { text: `${claimId}: ${reason}`, claimId, alert: alert ? 'result' : undefined };
  },
  lean_found(state, { taskKey, toolchain }) {
    state.done.put({ id: taskKey });
    const before = markedIds(state);
    for (const row of state.formalizations.all())
      if (row.missing !== undefined || !isSameLean(row.toolchain, toolchain))
        state.formalizations.put({ ...row, toolchain, missing: undefined, epoch: row.epoch + 1 });
    const after = markedIds(state);
    const lost = before.filter((id) => !after.includes(id)).join(', ');
    return lost ? { text: `Lean or its libraries changed; no Lean badge for ${lost} until a new audit` } : undefined;
  },
  lean_missing(state, { taskKey, problem }) {
    state.done.put({ id: taskKey });
    const rows = state.formalizations.all();
    for (const row of rows) state.formalizations.put({ ...row, missing: problem });
    const waiting = rows.filter((row) => row.active && !badgeOf(row) && row.missing !== problem).map(({ id }) => id);
    if (waiting.length === 0) return undefined;
    const text = `The Lean check of ${waiting.join(', ')} was not run. ${problem}`;
    return campaignOf(state).replay ? { text } : { text: `${text} Then restart the orchestrator.`, alert: 'wait' };
  },
  lean_file_saved(state, { claimId, part, text }) {
    const hadBadge = badgeOf(state.formalizations.get(claimId));
    reopen(state, claimId, ({ drafts }) => ({
      [part]: leanFile(text, 'person'),
      ...(part === 'statement' && { drafts: drafts + 1, returned: undefined }),
    }));
    return {
      text: `You saved lean/${claimId}/${LEAN_FILES[part]}${hadBadge ? '; its Lean badge is gone' : ''}`,
      claimId,
    };
  },
  lean_statement_drafted(state, { claimId, text, editedAt }) {
    update(state.formalizations, claimId, ({ drafts, draftTries }) => ({
      statement: { ...leanFile(text, editedAt ? 'person' : 'model'), editedAt },
      drafts: drafts + 1,
      draftTries: editedAt ? 0 : draftTries + 1,
      returned: undefined,
    }));
  },
  lean_statement_returned(state, { claimId, reason, note }) {
    update(state.formalizations, claimId, ({ notes, requests }) => ({
      returned: reason,
      ...(note !== undefined && { notes: [...notes, note], draftTries: 0, requests: Math.max(requests, 1) }),
    }));
  },
  lean_statement_pinned(state, { claimId, hash }) {
    update(state.formalizations, claimId, { approvedHash: hash, proofTries: [] });
    return { text: `The Lean statement of ${claimId} is pinned (${hash.slice(0, 12)})`, claimId };
  },
  lean_proof_drafted(state, { claimId, pieces, owner }) {
    update(state.formalizations, claimId, ({ proofCalls, proofTries }) => ({
      pieces,
      proof: leanFile(assemble(pieces).text, 'model'),
      ...(owner !== undefined && { proofCalls: proofCalls + 1, proofTries: [...proofTries, owner] }),
    }));
  },
  lean_checked(state, { claimId, taskKey }) {
    const audit = must(state.tasks, taskKey).result?.data as AuditRun;
    const { statementHash, proofHash, toolchain, citedAxioms } = audit;
    const row = update(state.formalizations, claimId, {
      checked: { statementHash, proofHash, toolchain, citedAxioms },
    });
    return { text: `${claimId} is ${badgeOf(row)}`, claimId, alert: 'result' };
  },
};

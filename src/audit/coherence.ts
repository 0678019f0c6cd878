import { isIntact } from '../campaign/certification/bundle.ts';
import { foundationsOf } from '../campaign/certification/dependencies.ts';
import type { Proof } from '../campaign/certification/model.ts';
import { isCitable } from '../campaign/model/claim.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { roundUsd } from '../campaign/work/budget.ts';
import { messageOf } from '../errors.ts';
import type { Store } from '../store/store.ts';
import { brokenLink, CUT_OFF } from './chain.ts';

const RECENT_EVENTS = 50;

function recentHistory(store: Store): string[] {
  const head = store.head();
  const rows = [...store.rows(Math.max(0, head.seq - RECENT_EVENTS))];
  const links = rows.flatMap((row, index) => {
    const previous = rows[index - 1] ?? (row.seq === 1 ? { seq: 0, at: '', hash: '' } : undefined);
    return (previous && brokenLink(previous, row)?.message) ?? [];
  });
  // Worded as the audit's are, so that a problem that was accepted once is not raised again.
  return [...(head.hash === store.meta('head') ? [] : [CUT_OFF]), ...links].map((message) => `history: ${message}`);
}

function proofProblems(state: State, proof: Proof): string[] {
  const { id, claimId } = proof;
  const foundations = foundationsOf(state, proof);
  return [
    ...(isIntact(state, proof) ? [] : [`The bundle of ${id} is no longer the one that the referees were given.`]),
    ...(foundations.some((claim) => claim.id === claimId) ? [`${claimId} rests on itself.`] : []),
    ...foundations
      .filter((claim) => !isCitable(claim) || state.proofs.get(claim.proofId ?? '')?.status !== 'certified')
      .map((claim) => `${id} rests on ${claim.id}, which has no certified proof.`),
  ];
}

function workInFlight(store: Store): string[] {
  const { state } = store;
  const lost = (id: string | undefined, table: { get(id: string): unknown }, user: string): string[] =>
    id === undefined || table.get(id) ? [] : [`${user} refers to ${id}, which is missing.`];
  nextAction(state);
  return [
    ...state.jobs
      .open()
      .flatMap(({ label, claimId, proofId, runningCall }) => [
        ...lost(claimId, state.claims, label),
        ...lost(proofId, state.proofs, label),
        ...lost(runningCall, state.calls, label),
      ]),
    ...state.calls
      .open()
      .filter(({ id, startSeq }) => store.eventAt(startSeq, 'call_started')?.id !== id)
      .map(({ id }) => `The log has no prompt for the call ${id}.`),
    ...state.proofs.open().flatMap((proof) => (proof.status === 'in-review' ? proofProblems(state, proof) : [])),
  ];
}

function money({ state }: Store): string[] {
  const { spentUsd, reservedUsd } = campaignOf(state);
  const differs = (total: number, parts: number[]): boolean =>
    Math.abs(total - parts.reduce((sum, part) => roundUsd(sum + part), 0)) > 1e-6;
  const spent = state.spending.of('role').map(({ costUsd }) => costUsd);
  const reserved = state.calls.open().map((call) => call.reservedUsd);
  return differs(spentUsd, spent) || differs(reservedUsd, reserved) ? ['The totals of money do not add up.'] : [];
}

/** The check before a resume. It looks only at the end of the log and at the work in flight, so its cost does not grow. */
export function coherenceProblems(store: Store): string[] {
  return [recentHistory, workInFlight, money].flatMap((check) => {
    try {
      return check(store);
    } catch (error) {
      return [`The next action cannot be worked out: ${messageOf(error)}.`];
    }
  });
}

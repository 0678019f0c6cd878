import { oneLine } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { inheritedCore } from '../contract/core.ts';
import type { Event } from '../events.ts';
import { nextId } from '../ids.ts';
import { ATTEMPTS_PER_ROUND, GOAL_DEPTH, GOALS_PER_WAVE } from '../limits.ts';
import { attemptsThisRound, type Claim, type MissingLemma, type NewClaim } from '../model/claim.ts';
import { must, type State } from '../state.ts';
import { claimsSaying, lineageOf, wordingOf } from './family.ts';
import { unrefereedLemmas } from './lemmas.ts';
import { mayPursueGoals } from './progress.ts';

/** What the last wave of this round lacked, each once. */
function missingLemmasOf(claim: Claim): MissingLemma[] {
  const made = attemptsThisRound(claim);
  const named = made.filter(({ cycle }) => cycle === made.at(-1)?.cycle).flatMap(({ ended }) => ended?.missing ?? []);
  return [...new Map(named.map((lemma) => [wordingOf(lemma.statement), lemma])).values()];
}

function goalEvent(state: State, claim: Claim, { statement }: MissingLemma): Event | undefined {
  const equals = claimsSaying(state, statement, claim);
  if (equals.length > 0) {
    // A goal that failed is tried again only if the wave that still lacks it knew more.
    const knownTo = (one: Claim): number =>
      one.attempts.findLast(({ before }) => before)?.before?.known ?? Number.POSITIVE_INFINITY;
    const goal = equals.find(
      ({ kind, status, parentId }) => kind === 'goal' && status === 'set-aside' && parentId === claim.id,
    );
    return goal && knownTo(claim) > knownTo(goal)
      ? { type: 'claim_revived', id: goal.id, reason: 'it is still missing, and more is known' }
      : undefined;
  }
  if (unrefereedLemmas(state).some((lemma) => wordingOf(lemma.statement) === wordingOf(statement))) return undefined;
  const goal: NewClaim = {
    id: nextId(state, 'I'),
    kind: 'goal',
    title: oneLine(statement, 70),
    statement,
    core: inheritedCore(claim),
    pinned: true,
    parentId: claim.id,
    attemptLimit: ATTEMPTS_PER_ROUND,
  };
  return { type: 'claim_added', claim: goal };
}

/** Makes a goal of each lemma that the last wave lacked. It serves the same Contract, so there is no gate. Returns whether all are made. */
export function openGoals(agenda: Agenda, claim: Claim): boolean {
  const { state } = agenda;
  const missing = missingLemmasOf(claim).slice(0, GOALS_PER_WAVE);
  if (missing.length === 0 || lineageOf(state, claim).length > GOAL_DEPTH || !mayPursueGoals(state, claim)) return true;
  const event = missing.map((lemma) => goalEvent(state, claim, lemma)).find(Boolean);
  if (event) agenda.record(event);
  return !event;
}

/** A goal ends with the statement that it serves, unless the person has taken it up since or a finished proof is being heard. */
export function dropNeedlessGoal(agenda: Agenda, goal: Claim): void {
  const served = must(agenda.state.claims, goal.parentId ?? '');
  const isHandedIn = goal.attempts.some(({ cycle, ended }) => !cycle && !ended);
  if (served.status === 'open' || goal.changedAt > served.changedAt || isHandedIn) return;
  agenda.record({
    type: 'claim_closed',
    id: goal.id,
    status: 'set-aside',
    reason: `It served ${served.id}, which is ${served.status}`,
  });
}

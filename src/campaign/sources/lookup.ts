import type { Agenda } from '../agenda.ts';
import type { State } from '../state.ts';
import { IDENTIFIER, wordsOf } from './citations.ts';
import { documentEvents } from './documents.ts';
import type { SourceRequest } from './model.ts';

/** Fewer words than this name no title that a search could be sure of. */
const WORDS_FOR_A_SEARCH = 6;

const keyOf = ({ id }: SourceRequest): string => `fetch/${id}`;

function isWorthLookingUp({ assumed, misses, citation }: SourceRequest): boolean {
  return assumed === true && !misses && (IDENTIFIER.test(citation) || wordsOf(citation).size >= WORDS_FOR_A_SEARCH);
}

export function isBeingLookedUp(state: State, request: SourceRequest): boolean {
  return isWorthLookingUp(request) && state.tasks.get(keyOf(request))?.result?.ok !== false;
}

/** Whether some work is still being fetched or read. */
export function isReadingSources(state: State): boolean {
  return state.documents.open().length > 0 || state.requests.open().some((request) => isBeingLookedUp(state, request));
}

/** Fetches each work that a proof assumes. The reader then makes its cards, or says that it lacks the result. */
export function lookUpAssumed(agenda: Agenda): void {
  for (const request of agenda.state.requests.open().filter(isWorthLookingUp)) {
    const found = agenda.task(keyOf(request), request.claimId, 'fetch', request.citation);
    if (!found?.ok) continue;
    const document = { name: found.retrieved?.at(-1) ?? request.citation, text: found.text };
    agenda.record(...documentEvents(agenda.state, document, false, request.id));
  }
}

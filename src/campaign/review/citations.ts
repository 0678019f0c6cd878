import { BadInput } from '../../errors.ts';
import { oneLine } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Document } from '../commands/command.ts';
import type { Event } from '../events.ts';
import { documentEvents, documentKey } from '../sources/documents.ts';
import { isUsable } from '../sources/model.ts';
import type { State } from '../state.ts';
import type { Citation, Paper } from './model.ts';
import { textAt } from './request.ts';

export type CitationStatus = 'assumed' | 'read' | 'differs';

function needOf(paper: Paper, { key }: Citation, { passage }: Citation['mentions'][number]): string {
  return `The paper says, citing it as ${key}: ${oneLine(textAt(paper, passage))}`;
}

/** A work is read for what the paper says of it, so other words make another request. */
function requestFor(paper: Paper, citation: Citation): { id: string; citation: string; needs: string[] } {
  const needs = [...new Set(citation.mentions.map((mention) => needOf(paper, citation, mention)))];
  const work = oneLine(`[${citation.key}] ${citation.entry}`, 400);
  return { id: `Q${shortHash(work + needs.join()).slice(0, 6)}`, citation: work, needs };
}

/** The places at which the paper takes from a work what its reader did not find there. */
export function lacksIn(
  state: State,
  paper: Paper,
): (Citation['mentions'][number] & { key: string; reason: string })[] {
  const reasons = new Map(
    state.requests.all().flatMap(({ lacks = [] }) => lacks.map(({ need, reason }) => [need, reason])),
  );
  return (reasons.size > 0 ? paper.citations : []).flatMap((citation) =>
    citation.mentions.flatMap((mention) => {
      const reason = reasons.get(needOf(paper, citation, mention));
      return reason === undefined ? [] : [{ ...mention, key: citation.key, reason }];
    }),
  );
}

export function citationStatuses(state: State, paper: Paper): Map<string, CitationStatus> {
  const differing = new Set(lacksIn(state, paper).map(({ key }) => key));
  const carded = new Set(state.cards.all().flatMap((card) => (isUsable(card) && card.requestId) || []));
  return new Map(
    paper.citations.map((citation) => {
      const isRead = carded.size > 0 && carded.has(requestFor(paper, citation).id);
      return [citation.key, differing.has(citation.key) ? 'differs' : isRead ? 'read' : 'assumed'];
    }),
  );
}

function citationWith(paper: Paper, key: string): Citation | undefined {
  return paper.citations.find((citation) => citation.key.toLowerCase() === key.toLowerCase());
}

export function citationNamed(paper: Paper, key: string): Citation {
  const citation = citationWith(paper, key);
  if (!citation) throw new BadInput(`The paper cites no work with the key ${key}; --plan lists the keys.`);
  return citation;
}

/** Has a document read against the work with this key, or with its file's name, or else against all. */
export function citedWorkEvents(state: State, paper: Paper, document: Document, key?: string): Event[] {
  const named = key ? citationNamed(paper, key) : citationWith(paper, document.name.replace(/\.\w+$/, ''));
  const requests = (named ? [named] : paper.citations).map((citation) => requestFor(paper, citation));
  const reading = `${documentKey(document)}/${shortHash(requests.map(({ id }) => id).join())}`;
  if (state.done.get(reading)) return [];
  const asked = requests.map(
    (request): Event => ({
      type: 'source_requested',
      key: reading,
      request: { ...request, claimId: 'root', deciding: false },
    }),
  );
  // With no work named, the reader says which it is. An empty id lets the same text be read again.
  return [...asked, ...documentEvents(state, document, false, named ? requests[0]?.id : '')];
}

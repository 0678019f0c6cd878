import { oneLine } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Agenda } from '../agenda.ts';
import { SOURCE_RATION } from '../limits.ts';
import { field, isYes, type Job, stepText } from '../model/job.ts';
import { gateFor, type State } from '../state.ts';
import { readDocuments } from './cards.ts';
import { isSameWork } from './citations.ts';
import { isBeingLookedUp, lookUpAssumed } from './lookup.ts';
import type { SourceRequest } from './model.ts';

interface Wanted {
  citation: string;
  need: string;
  deciding?: boolean;
  assumed?: boolean;
}

/** The requests in a reply, within the ration. */
export function wantedIn(job: Job): Wanted[] {
  return job.steps
    .filter((step) => step.kind === 'blocked' && field(step, 'source'))
    .slice(0, SOURCE_RATION)
    .map((step) => ({ citation: field(step, 'source'), need: stepText(step), deciding: isYes(step, 'deciding') }));
}

/** Queues requests, merged with those already made. One that was declined stays declined. Returns whether all are in. */
export function requestSources(agenda: Agenda, origin: string, claimId: string, wanted: Wanted[]): boolean {
  const index = wanted.findIndex((_, place) => !agenda.isDone(`requested/${origin}/${place}`));
  const next = wanted[index];
  if (!next) return true;
  const citation = oneLine(next.citation, 400);
  const earlier = agenda.state.requests.all().find((request) => isSameWork(request.citation, citation));
  const id = earlier?.id ?? `Q${shortHash(citation).slice(0, 6)}`;
  const request = {
    id,
    claimId,
    citation,
    needs: [next.need],
    deciding: next.deciding === true,
    assumed: next.assumed,
  };
  agenda.record({ type: 'source_requested', key: `requested/${origin}/${index}`, request });
  return false;
}

export function sourceGateKey(request: SourceRequest): string {
  return `source/${request.id}${request.misses ? `/${request.misses + 1}` : ''}`;
}

function rankedRequests(state: State): SourceRequest[] {
  return state.requests
    .open()
    .toSorted((a, b) => Number(b.deciding) - Number(a.deciding) || b.needs.length - a.needs.length);
}

function heldUpBy(state: State, { deciding, claimId }: SourceRequest): string {
  const claim = state.claims.get(claimId);
  if (!deciding || claim?.status !== 'open') return 'Other work goes on meanwhile';
  return claim.kind === 'root' ? 'No ladder is planned until you answer' : `Work on ${claimId} waits for your answer`;
}

function askForSources(agenda: Agenda): void {
  const { state } = agenda;
  const ranked = rankedRequests(state);
  const asked = ranked.filter((request) => gateFor(state, sourceGateKey(request)));
  // Provers of one wave often want the same paper, so new requests wait for the wave to end.
  const inWave = state.jobs.open().some((job) => job.role === 'prover');
  const fresh = ranked.filter(
    (request) => !asked.includes(request) && !isBeingLookedUp(state, request) && (request.deciding || !inWave),
  );
  for (const request of [...asked, ...fresh].slice(0, Math.max(SOURCE_RATION, asked.length))) {
    const answer = agenda.gate(sourceGateKey(request), () => ({
      kind: 'source',
      claimId: request.claimId,
      question: `${request.deciding ? 'Deciding source' : 'Source'} wanted: ${request.citation}`,
      evidence: [
        ...request.needs.map((text) => ({ heading: 'What is needed, and why', text })),
        {
          heading: heldUpBy(state, request),
          text: "A PDF or text file that you drop into the campaign's inbox/ folder is read too.",
        },
      ],
      choices: [
        { id: 'provide', label: 'Provide it', needsNote: 'the path of a PDF or text file', leadsTo: ['reader'] },
        { id: 'decline', label: 'Go on without it; it is never asked for again' },
      ],
      recommended: request.deciding ? 'provide' : 'decline',
    }));
    if (answer?.choice === 'decline') agenda.record({ type: 'source_declined', id: request.id });
  }
}

export function manageSources(agenda: Agenda): void {
  lookUpAssumed(agenda);
  readDocuments(agenda);
  // `verify` and `prove` report what is missing and end; they do not wait for a library visit.
  if (agenda.campaign.mode === 'ladder') askForSources(agenda);
}

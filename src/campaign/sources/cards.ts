import { paragraphs, titled } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { locateQuote } from '../../text/quotation.ts';
import type { Agenda } from '../agenda.ts';
import type { Event } from '../events.ts';
import { nextId } from '../ids.ts';
import { field, type Job, type Material, partsOf, type ReplyStep, stepText } from '../model/job.ts';
import { rulesOf } from '../rules.ts';
import { campaignOf, type State } from '../state.ts';
import { type Card, isUsable, type SourceDocument, type SourceRequest } from './model.ts';

/** On each side of a quotation: at least a sentence or two, and then on to the end of a sentence. */
const AROUND = { least: 400, most: 1500 };

/** A quotation with the sentences around it, since "It is not the case that" may stand just before. */
function passageAround(text: string, quote: string): string | undefined {
  const span = locateQuote(text, quote);
  if (!span) return undefined;
  const before = text.slice(Math.max(0, span.start - AROUND.most), span.start);
  const after = text.slice(span.end, span.end + AROUND.most);
  const from = before.slice(0, -AROUND.least).lastIndexOf('. ') + 1;
  const to = after.indexOf('. ', AROUND.least) + 1 || after.length;
  return (before.slice(from) + text.slice(span.start, span.end) + after.slice(0, to)).trim();
}

/** A reader names a need as `Q1a2b3c.2`, or just its request. */
function needNamedBy(
  state: State,
  step: ReplyStep,
  document: Pick<SourceDocument, 'requestId'>,
): { request?: SourceRequest; need?: string } {
  const [id = '', number] = field(step, 'for').split('.');
  const request = state.requests.get(id) ?? state.requests.get(document.requestId ?? '');
  return { request, need: request?.needs[request.needs.length === 1 ? 0 : Number(number) - 1] };
}

/** Quoting a passage again must not bring back what the person has withdrawn or is questioning. */
function challengeTo(state: State, quote: string): Card['challenge'] {
  const earlier = state.cards.all().find((card) => !isUsable(card) && locateQuote(card.text, quote));
  const fate = earlier?.withdrawn ? 'withdrawn' : 'challenged';
  return earlier && { number: 0, reason: `It quotes the same passage as ${earlier.id}, which is ${fate}.` };
}

export function cardsFrom(state: State, document: Omit<SourceDocument, 'read'>, job: Pick<Job, 'steps'>): Card[] {
  const { keepsContext } = rulesOf(campaignOf(state));
  return partsOf(job, 'card').map((step, index) => {
    const [citation, quote] = [field(step, 'source') || document.name, field(step, 'quote')];
    return {
      id: nextId(state, 'S', index),
      citation,
      documentId: document.id,
      challenge: challengeTo(state, quote),
      requestId: needNamedBy(state, step, document).request?.id,
      text: paragraphs(
        citation,
        titled('Quotation, checked against the document:', quote),
        keepsContext &&
          titled('As it stands there, with the sentences around it:', passageAround(document.text, quote)),
        titled("Hypotheses, in the reader's words:", step.argument),
        titled("Conclusion, in the reader's words:", step.statement),
        titled('It does not say:', field(step, 'limit')),
      ),
    };
  });
}

function whatWasRead(state: State, document: SourceDocument, job: Job): Event {
  const lacks = partsOf(job, 'lack').flatMap((step) => {
    const { request, need } = needNamedBy(state, step, document);
    // A work that was supplied for one request says nothing of what another work lacks.
    const isThatWork = (document.requestId ?? request?.id) === request?.id;
    return request && need && isThatWork ? [{ requestId: request.id, need, reason: stepText(step) }] : [];
  });
  const cards = cardsFrom(state, document, job);
  const said = paragraphs(...job.steps.map(stepText));
  const reason = said
    ? `The reader says: ${said}`
    : `No reply could be used: ${job.turns.at(-1)?.complaint ?? 'it gave no reason'}.`;
  return { type: 'cards_added', documentId: document.id, cards, lacks, whyNone: cards.length > 0 ? undefined : reason };
}

function openNeeds(state: State, document: SourceDocument): Material {
  const requests = state.requests.all().filter(({ id, status }) => status === 'queued' || id === document.requestId);
  const entries = requests.flatMap(({ id, citation, needs }) =>
    needs.map((need, index) => `${id}.${index + 1}: ${citation}\n${need}`),
  );
  return { text: paragraphs(...entries) };
}

export function readDocuments(agenda: Agenda): void {
  const { state, campaign } = agenda;
  for (const document of state.documents.open()) {
    // The same work may come again for another need, or in a review after an edit.
    const mayBeRepeat = campaign.mode === 'review' || (rulesOf(campaign).readsAgain && document.requestId);
    const job = agenda.job({
      key: `reader/${shortHash(document.text)}${mayBeRepeat ? `/${document.id}` : ''}`,
      role: 'reader',
      label: `Make source cards from ${document.name}`,
      claimId: state.requests.get(document.requestId ?? '')?.claimId ?? campaign.rootId,
      given: () => ({ document: { text: document.text, ids: [document.id] }, requests: openNeeds(state, document) }),
    });
    if (job) agenda.record(whatWasRead(state, document, job));
  }
}

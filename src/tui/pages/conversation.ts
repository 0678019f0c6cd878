import {
  answerText,
  type Exchange,
  exchangeOf,
  proposalHeading,
  questionKey,
  questionsOf,
} from '../../campaign/ask/conversation.ts';
import { entryOf, type Reference, referencesIn, referenceTo } from '../../campaign/ask/look-up.ts';
import { paragraphs } from '../../text/format.ts';
import { span } from '../draw/lines.ts';
import type { Entry, Page, Route } from '../page.ts';
import type { Watch } from '../watch.ts';
import { document, GAP, gist, link, prose, remark, section } from './parts.ts';

const MOST_SHOWN = 50;
const PAGES = { claims: 'claim', proofs: 'proof', calls: 'call', cards: 'card', gates: 'gate' } as const;

function routeTo({ table, id }: Reference): Route {
  return { page: table in PAGES ? PAGES[table as keyof typeof PAGES] : 'entry', id };
}

/** On the relay, no answer comes until the person fetches it. */
function waitingRow({ state }: Watch, exchange: Exchange): Entry {
  const call = state.calls.get(state.jobs.get(questionKey(exchange))?.runningCall ?? '');
  if (call?.providerKind !== 'relay') return remark('The answer has not come yet.');
  const words = `Take the prompt of ${call.id} to a chat, and paste its reply`;
  return link({ page: 'call', id: call.id }, [span(words, 'urgent')], { relayId: call.id });
}

function exchangeRows(watch: Watch, exchange: Exchange): Entry[] {
  const { id, question, answer, proposals } = exchange;
  const cited = referencesIn(watch.state, answerText(exchange)).filter(({ table }) => table !== 'errands');
  return section(id, [
    { lead: [span('You: ', 'dim')], text: [gist(watch, question, 'bold')] },
    ...(answer ? prose(watch, answer) : [waitingRow(watch, exchange)]),
    ...cited.map((one) => link(routeTo(one), [gist(watch, entryOf(watch.state, one))], { key: `${id}/${one.id}` })),
    ...proposals.flatMap((proposal) => [
      GAP,
      {
        text: [span(proposalHeading(proposal), 'accent')],
        ...(!proposal.accepted && { key: proposal.id, form: `accept ${proposal.id}` }),
      },
      ...prose(watch, paragraphs(proposal.text, proposal.why)),
    ]),
  ]);
}

export function conversationPage(watch: Watch): Page {
  return document('Conversation', "Your questions, newest first; a model's answers, which no referee sees", () => [
    { key: 'ask', form: 'ask', text: [span('Ask a question', 'accent')] },
    ...questionsOf(watch.state)
      .slice(-MOST_SHOWN)
      .reverse()
      .flatMap((errand) => exchangeRows(watch, exchangeOf(watch.state, errand))),
  ]);
}

/** For what has an id and no page of its own, such as a kept lemma. */
export function entryPage(watch: Watch, id: string): Page {
  const reference = referenceTo(watch.state, id);
  const text = reference ? entryOf(watch.state, reference) : '';
  return document(id, id, () => prose(watch, text), { source: () => text });
}

import { originText } from '../../campaign/imports/cards.ts';
import { must } from '../../campaign/state.ts';
import { paragraphs, plural, withoutSpace } from '../../text/format.ts';
import { span } from '../draw/lines.ts';
import type { Entry, Page } from '../page.ts';
import type { Watch } from '../watch.ts';
import { document, gist, link, orElse, prose, remark, section } from './parts.ts';

const MOST_LEMMAS = 1000;

export function cardLink(watch: Watch, id: string): Entry {
  return link({ page: 'card', id }, [span(`${id} `, 'bold'), gist(watch, watch.state.cards.get(id)?.citation ?? '')]);
}

export function cardPage(watch: Watch, id: string): Page {
  const { citation, text } = must(watch.state.cards, id);
  return document(
    id,
    `${id}: ${citation}`,
    () => prose(watch, paragraphs(originText(must(watch.state.cards, id)), text)),
    { source: () => text },
  );
}

export function libraryPage(watch: Watch): Page {
  const { state } = watch;
  const lemmas = state.lemmas.last(MOST_LEMMAS);
  const item = (name: string, text: string): Entry => ({ lead: [span(`${name} `, 'bold')], text: [gist(watch, text)] });
  const onceEach = (rows: { id: string; statement: string }[]): Entry[] => {
    const equals = new Map<string, { ids: string[]; statement: string }>();
    for (const { id, statement } of rows) {
      const key = withoutSpace(statement);
      equals.set(key, { ids: [...(equals.get(key)?.ids ?? []), id], statement });
    }
    return [...equals.values()].map(({ ids: [first = '', ...rest], statement }) =>
      item(first, rest.length > 0 ? `${statement} (also ${rest.join(', ')})` : statement),
    );
  };
  const gateLinks = state.gates.all().map(({ id, question, answer, status }) =>
    link({ page: 'gate', id }, [span(`${id} `, 'bold'), gist(watch, question)], {
      right: [span(answer?.choice ?? status, 'dim')],
    }),
  );
  const sections = (): Entry[] => [
    ...section(
      'Source cards and imported results',
      state.cards.all().map(({ id }) => cardLink(watch, id)),
    ),
    ...section(
      'Your material, which scripts can read',
      state.material.all().map(({ name, files }) => item(name, plural(files.length, 'file'))),
    ),
    ...section(
      'Sources asked for',
      state.requests.all().map((request) => item(request.status, request.citation)),
    ),
    ...section('Lemmas kept from failed attempts; none is certified by being here', [
      ...onceEach(lemmas),
      ...(lemmas.length === MOST_LEMMAS ? [remark('Search finds earlier ones.')] : []),
    ]),
    ...section('Pool of weakenings', onceEach(state.weakenings.all())),
    ...section(
      'Your hints',
      state.hints.all().map((hint) => item(hint.claimId ?? 'all', hint.text)),
    ),
    ...section('Gates', gateLinks),
  ];
  return document('Library', 'Sources, lemmas, weakenings, hints and gates', () => orElse(sections(), 'Nothing yet.'));
}

import { SIGNS } from '../../record/signs.ts';
import { padded, type Span, span } from '../draw/lines.ts';
import { TERMS } from '../glossary.ts';
import { BINDINGS, keysText, SCOPES } from '../input/keys.ts';
import type { Entry, Page } from '../page.ts';
import { document, section } from './parts.ts';
import { CLAIM_SIGNS, PASS_SIGNS, signSpan } from './signs.ts';
import { stepSign } from './support.ts';

export function helpPage(width: number): Page {
  const column = width < 76 ? 13 : 23;
  const row = (name: Span, text: string, room = 5): Entry => ({
    lead: [...padded([name], room - 1), span(' ')],
    text: [span(text)],
  });
  const keys = Object.entries(SCOPES).flatMap(([scope, title]) =>
    section(
      title,
      BINDINGS.filter((binding) => binding.scope === scope).map((binding) =>
        row(
          span(
            keysText(binding)
              .slice(0, width < 76 ? 2 : undefined)
              .join(' '),
            'bold',
          ),
          binding.help,
          column,
        ),
      ),
    ),
  );
  const legend = (marks: typeof PASS_SIGNS | typeof CLAIM_SIGNS): Entry[] =>
    Object.values(marks).flatMap((look) => (look[2] ? [row(signSpan(look), look[2])] : []));
  return document('Help', 'Keys and marks', () => [
    ...keys,
    ...section('Statements', [
      ...legend(CLAIM_SIGNS),
      row(span('ext'), 'externally audited'),
      row(span('Lean'), 'checked in Lean'),
    ]),
    ...section('Passes; objected means that Triage upheld a finding', legend(PASS_SIGNS)),
    ...section(
      'Steps',
      Object.entries(SIGNS).map(([mark, { label, meaning }]) =>
        row(stepSign(mark as keyof typeof SIGNS), `${label}: ${meaning}`),
      ),
    ),
    ...section(
      'Words',
      TERMS.map(({ word, meaning }) => row(span(word, 'bold'), meaning, 10)),
    ),
    ...section('Other marks', [
      row(span('~$'), 'an estimated cost'),
      row(span('+', 'urgent'), 'changed since you last looked'),
    ]),
  ]);
}

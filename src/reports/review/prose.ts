import type { Paper } from '../../campaign/review/model.ts';
import { textAt } from '../../campaign/review/request.ts';
import { referencesIn, referenceText } from '../../latex/references.ts';
import type { Span } from '../../text/traced.ts';

const MARKUP =
  /\\(?:uses|proves|lean)\s*\{[^{}]*\}|\\(?:leanok|mathlibok|notready|qedhere|noindent)\b|\\(?:begin|end)\{(?:enumerate|itemize|description)\}(?:\[[^\]\n]*\])?/g;

/** A passage as Markdown with formulas, which the screen and the page can typeset. */
export function proseOf(paper: Paper, span: Span): string {
  const source = textAt(paper, span);
  let [text, copied] = ['', 0];
  for (const reference of referencesIn(source)) {
    text += source.slice(copied, reference.start).replace(/~$/, ' ');
    if (reference.kind !== 'label') text += referenceText('ref', reference);
    copied = reference.end;
  }
  return (text + source.slice(copied))
    .replace(MARKUP, '')
    .replace(/^[ \t]+/gm, '')
    .replace(/\\item\b\s*/g, '\n- ')
    .trim();
}

import { diffLines, diffWordsWithSpace } from 'diff';
import { must } from '../../campaign/state.ts';
import { type Line, span } from '../draw/lines.ts';
import type { Entry, Page } from '../page.ts';
import type { Watch } from '../watch.ts';
import { document, verbatim } from './parts.ts';
import { proofText, revisedFrom, subjectOf } from './proof.ts';

/** Past this, the two texts have little in common, and all of each is shown. */
const DIFF_LIMIT = { maxEditLength: 2000 };

function changedLines(sign: '-' | '+', text: string, other: string): Entry[] {
  const tone = sign === '-' ? 'bad' : 'good';
  const words = other ? diffWordsWithSpace(other, text, DIFF_LIMIT)?.filter(({ removed }) => !removed) : undefined;
  const lines: Line[] = [[]];
  for (const { value, added } of words ?? [{ value: text, added: true }]) {
    for (const [index, part] of value.split('\n').entries()) {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push(span(part, added ? tone : undefined));
    }
  }
  return lines.slice(0, -1).map((line) => ({ lead: [span(`${sign} `, tone)], text: line }));
}

export function diffPage(watch: Watch, id: string): Page {
  const proof = must(watch.state.proofs, id);
  const entries = (): Entry[] => {
    const [before = '', after = ''] = [revisedFrom(watch, proof) ?? proof, proof].map((one) =>
      watch.math(proofText(one)),
    );
    const changes = diffLines(before, after, DIFF_LIMIT);
    if (!changes) return [...changedLines('-', before, ''), ...changedLines('+', after, '')];
    return changes.flatMap(({ value, added, removed }, index) => {
      const [previous, next] = [changes[index - 1], changes[index + 1]];
      if (removed) return changedLines('-', value, next?.added ? next.value : '');
      if (added) return changedLines('+', value, previous?.removed ? previous.value : '');
      return verbatim(value.slice(0, -1), 'dim').map((entry) => ({ ...entry, lead: [span('  ')] }));
    });
  };
  return document('Diff', `What revision ${proof.revision} changed`, entries, { ...subjectOf(proof), still: true });
}

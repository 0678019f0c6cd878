import { kindOf } from '../latex/kinds.ts';
import { insideAny, type Span } from '../text/traced.ts';
import type { Part, Structure } from './manuscript.ts';

/** `**Conjecture 2.**`, `\textbf{Question:}`, `Problem 3 (Erdős).`, but not `Conjecture 2 implies`. */
const RUN_IN =
  /^[> \t]{0,8}(?:\\(?:noindent|medskip|bigskip)\s?){0,3}(\*\*|__|\*|_|\\text(?:bf|sc|it)\{|\\emph\{|\{\\(?:bf|sc|it) )?(Proof of (?:\\\w+\{[^{}\n]{1,80}\}|\.\d|[^\n.:*_{}]){1,80}|\p{Lu}\p{L}{2,14}(?: \p{L}{3,14})?(?:[ ~](?:[A-Z]?\d{1,4}(?:\.\d{1,3}){0,3}|[A-Z]))?)( ?\((?:[^()\n]|\([^()\n]{0,50}\)){0,200}\))?([.:]?)(\*\*|__|\*|_|\})?( ?\([^()\n]{0,200}\))?([.:]?)(?=\s)/gmu;
const END_OF_PROOF = /(?:[∎□■]|\\(?:qed|(?:black)?square|Box)|Q\.?E\.?D)[$.*} ]{0,5}$/m;
/** The level of `##` and of `\section`. */
const SECTION = 2;

interface Mark extends Span, Partial<Pick<Part, 'kind' | 'name'>> {
  form: Part['form'];
  level?: number;
  /** It may be only the end of a wrapped sentence: "… follows from / Theorem 2. Hence …". */
  isDoubtful?: boolean;
}

function runIns({ body: { text }, atoms }: Structure): Mark[] {
  const isInAtom = insideAny(atoms);
  return [...text.replaceAll('\u00a0', ' ').matchAll(RUN_IN)].flatMap((found): Mark[] => {
    const [whole, opener, name = '', title, stop, closer, lateTitle, lateStop] = found;
    const { index: start } = found;
    const kind = kindOf(name);
    if (!kind || !(opener ? closer || stop : stop || lateStop) || isInAtom(start)) return [];
    const isDoubtful = !opener && kind !== 'proof' && /[a-z,] *\n$/.test(text.slice(Math.max(0, start - 5), start));
    // Emphasis that closes later is part of the statement, which then keeps its mark.
    const end = opener && !closer ? start : start + whole.length;
    return [{ form: 'run-in', name: name + (title ?? lateTitle ?? ''), kind, start, end, isDoubtful }];
  });
}

/**
 * What follows a heading or a run-in mark. Where its end is in doubt, it is the longer stretch: a passage takes in its
 * subsections, and a run-in one goes on to the next sure mark.
 */
export function markedPassages(structure: Structure): Part[] {
  const { text } = structure.body;
  const marks: Mark[] = [
    ...structure.headings.map(
      ({ title, ...rest }): Mark => ({ ...rest, form: 'heading', name: title, kind: kindOf(title) }),
    ),
    ...structure.parts,
    ...runIns(structure),
  ].sort((a, b) => a.start - b.start);
  const passages: Part[] = [];
  let open: { part: Part; level: number }[] = [];
  let section = SECTION;
  for (const { form, kind, name = '', level, start, end, isDoubtful } of marks) {
    open = open.filter((each) => {
      const isOver = (level ?? Infinity) <= each.level || (each.part.form === 'run-in' && kind && !isDoubtful);
      if (isOver) each.part.end = each.part.content.end = start;
      return !isOver;
    });
    section = Math.max(SECTION, level ?? section);
    // Many doubtful marks in a row are a list, not one sentence.
    if (open.length > 20) for (const { part } of open.splice(10)) part.end = part.content.end = start;
    if (!kind || form === 'block') continue;
    const part = { kind, form, name, start, end: text.length, content: { start: end, end: text.length } };
    passages.push(part);
    open.push({ part, level: level ?? section });
  }
  for (const part of passages.filter(({ form }) => form === 'run-in')) {
    const written = text.slice(part.start, part.end);
    const stop = written.startsWith('>') ? /\n *\n/.exec(written) : part.kind === 'proof' && END_OF_PROOF.exec(written);
    if (stop) part.end = part.content.end = part.start + stop.index + stop[0].trimEnd().length;
  }
  return passages.filter(({ content }) => /\S/.test(text.slice(content.start, content.end)));
}

/** The paragraphs of a stretch. A display, a list or a lower-case word carries a paragraph on. */
export function paragraphsIn({ body: { text }, atoms }: Structure, span: Span, isInAtom = insideAny(atoms)): Span[] {
  const gaps = text.slice(span.start, span.end).matchAll(/\n\s*\n(?![ \t]*(?:\$\$|\\\[|\\begin|[a-z]|[-*] |Then\b))/g);
  const cuts = Array.from(gaps, ({ index }) => span.start + index).filter((at) => !isInAtom(at));
  return [span.start, ...cuts]
    .map((start, index) => ({ start, end: cuts[index] ?? span.end }))
    .filter(({ start, end }) => /\S/.test(text.slice(start, end)));
}

import { bestRanked, isSettingTitle, type Kind, kindOf } from '../latex/kinds.ts';
import { SHORT_DOCUMENT, WHOLE_SETTING } from './limits.ts';
import { refuseTooMany } from './problem.ts';

export interface Span {
  start: number;
  end: number;
}

export interface Heading extends Span {
  title: string;
  level: number;
}

/** A stretch that is never cut: an environment, or a block of code. */
interface Atom extends Span {
  kind?: Kind;
}

interface Passage extends Atom {
  name: string;
}

/** A passage under a heading, which has a level, or after a run-in mark. */
interface Marked extends Passage {
  markStart: number;
  level?: number;
}

interface ProseStatements {
  statements: Passage[];
  kind?: Kind;
  /** They were marked by section headings alone. */
  byHeading?: boolean;
  isWhole?: boolean;
  needsChoice: boolean;
}

const MAX_PARAGRAPHS_OFFERED = 40;
/** `**Conjecture 2.**`, `\textbf{Question:}`, `Problem 3 (Erdős).`, but not `Conjecture 2 implies`. */
const RUN_IN =
  /^[> \t]{0,8}(?:\\(?:noindent|medskip|bigskip)\s?){0,3}(\*\*|__|\*|\\text(?:bf|sc|it)\{|\\emph\{|\{\\(?:bf|sc|it) )?(\p{Lu}\p{L}{2,14}(?: \p{L}{3,14})?(?:[ ~](?:[A-Z]?\d{1,4}(?:\.\d{1,3}){0,3}|[A-Z]))?)( ?\([^()\n]{0,100}\))?([.:]?)(\*\*|__|\*|\})?( ?\([^()\n]{0,100}\))?([.:]?)(?=\s)/gmu;

/** A test of whether a place is inside one of some ordered spans, for places that come in order. */
function insideAny(spans: Span[]): (at: number) => boolean {
  let index = 0;
  return (at) => {
    while ((spans[index]?.end ?? Infinity) <= at) index++;
    return (spans[index]?.start ?? Infinity) < at;
  };
}

function runIns(text: string, atoms: Span[]): Passage[] {
  const isInAtom = insideAny(atoms);
  return [...text.matchAll(RUN_IN)].flatMap((found) => {
    const [whole, opener, name = '', title, stop, closer, lateTitle, lateStop] = found;
    const kind = kindOf(name);
    const isSetOff = opener
      ? closer || stop
      : (stop || lateStop) && !/[a-z,]\n$/.test(text.slice(found.index - 2, found.index));
    if (!kind || !isSetOff || isInAtom(found.index)) return [];
    // Emphasis that closes later is part of the statement, which then keeps its mark.
    const end = opener && !closer ? found.index : found.index + whole.length;
    return [{ name: name + (title ?? lateTitle ?? ''), kind, start: found.index, end }];
  });
}

/** Each marked passage runs to the next mark, heading or theorem environment; a quotation ends where its `>` does. */
function markedPassages(text: string, headings: Heading[], atoms: Atom[]): Marked[] {
  const titled = headings.map((heading) => ({ ...heading, name: heading.title, kind: kindOf(heading.title) }));
  const environments = atoms.filter((atom) => atom.kind).map(({ start, end }): Passage => ({ start, end, name: '' }));
  const marks = [...titled, ...environments, ...runIns(text, atoms)].sort((a, b) => a.start - b.start);
  const passages = marks.map((mark, index) => {
    const end = Math.max(mark.end, marks[index + 1]?.start ?? text.length);
    const quoteLength = text[mark.start] === '>' ? text.slice(mark.end, end).search(/\n\n/) : -1;
    return { ...mark, markStart: mark.start, start: mark.end, end: quoteLength < 0 ? end : mark.end + quoteLength };
  });
  return passages.filter((passage) => passage.kind && text.slice(passage.start, passage.end).trim());
}

function paragraphs(text: string, span: Span, name: string, isInAtom: (at: number) => boolean): Passage[] {
  const found: Passage[] = [];
  let start = span.start;
  // A display, a list or a lower-case word carries the paragraph on.
  for (const gap of text
    .slice(span.start, span.end)
    .matchAll(/\n\s*\n(?![ \t]*(?:\$\$|\\\[|\\begin|[a-z]|[-*] |Then\b))/g)) {
    const at = span.start + gap.index;
    if (isInAtom(at)) continue;
    found.push({ name, start, end: at });
    start = at;
  }
  return [...found, { name, start, end: span.end }].filter((each) => text.slice(each.start, each.end).trim());
}

function sections(text: string, headings: Heading[]): Passage[] {
  const opening = { name: '', start: 0, end: headings[0]?.start ?? text.length };
  const rest = headings.map((heading, index) => ({
    name: heading.title,
    start: heading.end,
    end: headings[index + 1]?.start ?? text.length,
  }));
  return [opening, ...rest].filter((section) => text.slice(section.start, section.end).trim());
}

/** The statements of a text that has no theorem environments. Nothing is cut inside one of the `atoms`. */
export function findStatements(text: string, headings: Heading[], atoms: Atom[]): ProseStatements {
  const passages = markedPassages(text, headings, atoms);
  const marked = bestRanked(passages);
  const kind = marked[0]?.kind;
  const isPartOfStatement = ({ title }: Heading): boolean =>
    isSettingTitle(title) || /open|claim/.test(kindOf(title) ?? '');
  const isProof = (part: Atom): boolean => part.kind === 'proof';
  const isOnePiece =
    (headings.length < 2 && !headings.some(({ title }) => kindOf(title) === 'aside')) ||
    headings.every(isPartOfStatement);
  if (
    text.length <= SHORT_DOCUMENT &&
    marked.length < 2 &&
    isOnePiece &&
    !(kind && (passages.some(isProof) || atoms.some((each) => isProof(each) || each.kind === 'claim')))
  ) {
    return { statements: [{ name: '', start: 0, end: text.length }], isWhole: true, needsChoice: false };
  }
  if (marked.length > 0) {
    const byHeading = marked.every((each) => each.level !== undefined);
    const [first] = marked;
    // Nothing says where a statement in running text ends, so the person confirms a long one.
    const isUnsure =
      !!first && (paragraphs(text, first, '', insideAny(atoms)).length > 1 || first.end - first.start > SHORT_DOCUMENT);
    return {
      statements: marked,
      kind,
      byHeading,
      needsChoice: isUnsure || (kind !== 'open' && text.length > SHORT_DOCUMENT),
    };
  }
  const parts = sections(text, headings);
  const isInAtom = insideAny(atoms);
  const pieces = parts.flatMap((part) => paragraphs(text, part, part.name, isInAtom));
  const statements = pieces.length > MAX_PARAGRAPHS_OFFERED && parts.length > 1 ? parts : pieces;
  return { statements, needsChoice: true };
}

/** What is no part of a setting: proofs, and the first paragraph of each statement, after which the text may move on. */
export function otherStatements(text: string, headings: Heading[], atoms: Span[]): Span[] {
  const isInAtom = insideAny(atoms);
  return markedPassages(text, headings, atoms)
    .filter(({ kind }) => kind !== 'setting' && kind !== 'aside')
    .map((passage) => ({
      start: passage.markStart,
      end: passage.kind === 'proof' ? passage.end : (paragraphs(text, passage, '', isInAtom)[0]?.end ?? passage.end),
    }));
}

/** Counted only once they are to be offered. */
export function offered(found: ProseStatements): Passage[] {
  refuseTooMany(found.statements.length);
  return found.statements;
}

/**
 * The stretches that set a statement up: all that precedes it or, in a long text, the end of that; sections on
 * notation; and a sentence after it that begins with "where" or "Here".
 */
export function settingSpans(text: string, statement: Span, headings: Heading[], atoms: Span[]): Span[] {
  let start = 0;
  if (statement.start > WHOLE_SETTING) {
    const earliest = statement.start - WHOLE_SETTING / 2;
    const heading = headings.find((each) => each.start >= earliest && each.start < statement.start);
    const gap = text.indexOf('\n\n', earliest);
    const cut = heading?.start ?? (gap < 0 ? earliest : gap);
    start = Math.min(statement.start, atoms.find((atom) => atom.start < cut && cut < atom.end)?.end ?? cut);
  }
  const sequel = /^\s*(?:where|Here)\b[\s\S]*?(?=\n\n|$)/.exec(
    text.slice(statement.end, statement.end + SHORT_DOCUMENT),
  );
  const end = statement.end + (sequel?.[0].length ?? 0);
  let room = WHOLE_SETTING;
  const notation = sections(text, headings).filter((section) => {
    if (!isSettingTitle(section.name) || (section.start < end && section.end > start)) return false;
    room -= section.end - section.start;
    return room >= 0;
  });
  return [...notation, { start, end: statement.start }, { start: statement.end, end }].sort(
    (a, b) => a.start - b.start,
  );
}

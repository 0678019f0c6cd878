import { basename } from 'node:path';
import { BadInput } from '../errors.ts';
import { clip, oneLine } from '../text/format.ts';
import { plain } from '../text/terminal.ts';
import { insideAny, offsetOf, placeAt, type Span } from '../text/traced.ts';
import { isStatement, lineage, type Manuscript, type Part } from './manuscript.ts';
import { paragraphsIn } from './marks.ts';

/** What can become the statement: a marked part, any other stretch, or the whole file. */
export type Choice = Part | Span | 'all';

/** Up to this length, a file in one piece is one statement even where a Contract gate follows. */
const SHORT_DOCUMENT = 6000;
const MAX_PARAGRAPHS_OFFERED = 40;
const PREVIEW_LENGTH = 90;
const RANKS = ['open', 'informal', 'claim', 'other'];

export interface Offer {
  /** `--statement N` counts these from 1. */
  choices: Choice[];
  /** What is taken unasked where the person will still approve a Contract. */
  beforeGate?: Choice;
  /** Whether the whole file can be pinned unasked: it marks no proof, and is short or marks no second statement. */
  isOneStatement: boolean;
}

export function isPart(choice: Choice): choice is Part {
  return choice !== 'all' && 'kind' in choice;
}

/** The paragraphs of a text that marks no statement or, if they are many, its sections. */
function passages(manuscript: Manuscript): Span[] {
  const { body, headings, atoms } = manuscript;
  const sections = [{ end: 0 }, ...headings]
    .map(({ end }, index) => ({ start: end, end: headings[index]?.start ?? body.text.length }))
    .filter(({ start, end }) => /\S/.test(body.text.slice(start, end)));
  const isInAtom = insideAny(atoms);
  const all = sections.flatMap((section) => paragraphsIn(manuscript, section, isInAtom));
  const front = manuscript.format === 'markdown' ? (atoms[0]?.end ?? 0) : 0;
  return (all.length > MAX_PARAGRAPHS_OFFERED && sections.length > 1 ? sections : all).filter(({ end }) => end > front);
}

/** Every marked statement: the open ones, then the claimed ones, then those that only frame or serve another. */
export function offerOf(manuscript: Manuscript): Offer {
  const { body, parts, headings, format, path } = manuscript;
  const marked = parts.filter(
    (part) => isStatement(part) && /\S/.test(body.text.slice(part.content.start, part.content.end)),
  );
  if (!/\S/.test(body.text)) throw new BadInput(`${path} holds no statement; write one in it, or name the main file.`);
  const hasBlocks = marked.some(({ form }) => form === 'block');
  const frames = new Set(marked.flatMap((part) => lineage(part.parent).filter(({ form }) => form !== 'run-in')));
  const isMinor = (part: Part): boolean =>
    frames.has(part) ||
    (hasBlocks && part.form === 'heading') ||
    lineage(part).some(({ kind, form }) => kind === 'proof' && form === 'block');
  const rank = (part: Part): number => RANKS.indexOf(part.kind) + (isMinor(part) ? RANKS.length : 0);
  const ranked = marked.map((part) => ({ part, rank: rank(part) })).sort((a, b) => a.rank - b.rank);
  const [best, next] = ranked;
  const isAlone = !next || next.rank !== best?.rank;

  const isShort = body.text.length <= SHORT_DOCUMENT && format !== 'pdf';
  const hasProof = marked.length > 0 && parts.some(({ kind }) => kind === 'proof');
  const choices = ranked.map(({ part }) => part);
  const sections = headings.filter(({ title }) => title !== manuscript.title);
  if (isShort && isAlone && !hasBlocks && !hasProof && sections.length < 2) {
    return { choices: ['all', ...choices], beforeGate: 'all', isOneStatement: true };
  }
  // One theorem in a long paper may be only a tool for what the person means.
  const isEvident = format !== 'pdf' && isAlone && (best?.part.kind === 'open' || (isShort && !next));
  return {
    choices: best ? choices : passages(manuscript),
    beforeGate: isEvident ? best?.part : undefined,
    isOneStatement: !hasProof && ((isShort && isAlone) || marked.filter((part) => !frames.has(part)).length < 2),
  };
}

function sharedLength(a: string, b = ''): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** A line for each choice. Of texts that begin alike, it shows where they part. */
export function choiceLines({ body }: Manuscript, choices: Choice[]): string[] {
  const texts = choices.map((choice) => {
    const { start, end } = choice === 'all' ? { start: 0, end: 0 } : isPart(choice) ? choice.content : choice;
    return oneLine(body.text.slice(start, Math.min(end, start + 5000)));
  });
  const shared = new Map(
    [...new Set(texts)]
      .sort()
      .map((text, at, all) => [text, Math.max(sharedLength(text, all[at - 1]), sharedLength(text, all[at + 1]))]),
  );
  return choices.map((choice, index) => {
    if (choice === 'all') return 'The whole file';
    const text = texts[index] ?? '';
    const parting = text.lastIndexOf(' ', shared.get(text));
    const words = parting > PREVIEW_LENGTH - 20 ? `${clip(text, PREVIEW_LENGTH / 3)}${text.slice(parting)}` : text;
    const place = placeAt(body, choice.start + body.text.slice(choice.start, choice.end).search(/\S/));
    const name = isPart(choice)
      ? ` ${oneLine(choice.name, PREVIEW_LENGTH)}${choice.label ? ` [${choice.label}]` : ''}`
      : '';
    return plain(`${place?.file}:${place?.line}${name}: ${clip(words, PREVIEW_LENGTH)}`);
  });
}

/** For `--statement`: a number from the list, a label, a name such as "Theorem 2", or `all`. */
export function choiceNamed({ parts, labels }: Manuscript, { choices }: Offer, name: string): Choice | undefined {
  if (/^\d+$/.test(name)) return choices[Number(name) - 1];
  const at = labels.get(name);
  const named = parts.filter((part) => part.label === name || part.name.split(' (')[0] === name);
  if (named.length > 0) return named.length === 1 ? named[0] : undefined;
  return at ? parts.find(({ start }) => start === at.start) : name === 'all' ? name : undefined;
}

/** For `--lines`: `12-20` or `12` of the main file, or `parts/one.tex:12-20` of a file that it reads. */
export function choiceOfLines({ body, path }: Manuscript, range: string): Span {
  const [, file = basename(path), first = '0', last = first] = /^(?:(.+):)?(\d+)(?:[-–](\d+))?$/.exec(range) ?? [];
  if (Number(first) < 1 || Number(last) < Number(first)) {
    throw new BadInput(`--lines cannot take "${range}"; give the first and the last line, as in 12-20.`);
  }
  const [start = 0, end = 0] = [Number(first), Number(last) + 1].map((line) => offsetOf(body, { file, line }));
  if (!/\S/.test(body.text.slice(start, end))) {
    throw new BadInput(`Lines ${first}-${last} of ${file} hold none of the document's text; check --lines.`);
  }
  return { start, end };
}

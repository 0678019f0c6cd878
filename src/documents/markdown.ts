import { BadInput } from '../errors.ts';
import { kindOf, kindOfAnyWord } from '../latex/kinds.ts';
import { readDefinitions } from '../latex/macros.ts';
import type { Heading } from '../latex/outline.ts';
import { neededDefinitions } from '../latex/preamble.ts';
import type { Files } from '../latex/project.ts';
import { referencesIn } from '../latex/references.ts';
import { capitalized } from '../text/format.ts';
import { insideAny, type Span, Splice, type Traced } from '../text/traced.ts';
import type { Part, Structure } from './manuscript.ts';

/** Lines in one paragraph or gap. Past about a million, the lexer's patterns overflow the stack. */
const MAX_BLOCK_LINES = 50_000;
const FRONT_MATTER = /^--- *\n\w[\w-]*:[\s\S]{0,20000}?\n--- *\n/;
/** Quarto's, MyST's and Obsidian's. */
const INCLUDE =
  /^\{\{< include (.{1,500}?) >\}\}|^(?:```|:::)\{include\} (.{1,500})\n(?::\w.*\n)*(?:```|:::)|^!\[\[([^\]#|.\n]{1,500})(?:\.md)?\]\]/gm;
/** A fence of colons, an Obsidian callout up to its blank line, or an Obsidian comment. */
const FENCE =
  /^ {0,3}:{3,}(?<info>.*)|^> ?\[!(?<type>[\w-]+)[^\]\n]*\][-+]?(?<title>.*)(?:\n *\S.*){0,5000}(?:\n *\n\^[\w-]+ *$)?|%%[^%]{1,20000}%%/gm;
const QUARTO_NAMES: Record<string, string> = {
  thm: 'theorem',
  lem: 'lemma',
  cor: 'corollary',
  prp: 'proposition',
  cnj: 'conjecture',
  def: 'definition',
  exm: 'example',
  exr: 'exercise',
  sol: 'solution',
  rem: 'remark',
};

function withIncludes(source: Traced, files: Files): Traced {
  const whole = new Splice();
  let copied = 0;
  for (const { 0: written, 1: quarto, 2: myst, 3: note, index } of source.text.matchAll(INCLUDE)) {
    const name = (quarto ?? myst ?? `${note}.md`).replaceAll('"', '').trim();
    const path = files.locate(name, ['']);
    if (!path) throw new BadInput(`${files.current} includes ${name}, which is missing; add it or remove that line.`);
    whole.add(source, copied, index);
    files.visit(path, (included) => whole.add(withIncludes(included, files)));
    copied = index + written.length;
  }
  return whole.add(source, copied).done();
}

function refuseEndlessBlock(text: string): void {
  let run = 0;
  let wasBlank = false;
  for (const line of text.split('\n')) {
    const isBlank = line.trim() === '';
    run = isBlank === wasBlank ? run + 1 : 1;
    wasBlank = isBlank;
    if (run > MAX_BLOCK_LINES) {
      throw new BadInput(`A paragraph or gap is over the limit of ${MAX_BLOCK_LINES} lines; give a part of the file.`);
    }
  }
}

/** The headings, and the code and comments, from an offset on. */
async function readBlocks(text: string, from: number): Promise<{ headings: Heading[]; literals: Span[] }> {
  const [headings, literals]: [Heading[], Span[]] = [[], []];
  if (!/^ {0,3}(#|===|---|```|~~~|<!--)/m.test(text)) return { headings, literals };
  refuseEndlessBlock(text);
  const { Lexer, Tokenizer } = await import('marked');
  // Only top-level blocks matter. Without the nesting ones, and without the inline pass, the time is linear.
  const tokenizer = new Tokenizer();
  const underlined = tokenizer.lheading.bind(tokenizer);
  const none = (): undefined => undefined;
  Object.assign(tokenizer, { blockquote: none, list: none, def: none, table: none, code: none });
  // A line of `=` or `-` in a displayed formula underlines nothing.
  tokenizer.lheading = (source) =>
    /^(?!\$\$|\\\[).{1,200}\n(={3,}|-{3,}) *(\n|$)/.test(source) ? underlined(source) : undefined;
  let at = from;
  for (const token of new Lexer({ tokenizer, gfm: false }).blockTokens(text.slice(from))) {
    const isLiteral = token.type === 'code' || (token.type === 'html' && token.raw.includes('<!--'));
    const raw = token.raw.trim();
    const start = text.indexOf(token.type === 'heading' || isLiteral ? raw : (raw.split('\n', 1)[0] ?? ''), at);
    if (start < 0) continue;
    at = start + (text.startsWith(raw, start) ? raw.length : 0);
    if (token.type === 'heading') headings.push({ title: token.text, level: token.depth, start, end: at });
    else if (isLiteral) literals.push({ start, end: at });
  }
  return { headings, literals };
}

function block(word: string, title: string, label: string | undefined, span: Span, content: Span): Part[] {
  const own = kindOf(word);
  // A `note` or `admonition` that is titled "Theorem" is one.
  const kind = own && own !== 'aside' ? own : (kindOfAnyWord(title) ?? own);
  const name = kind === own ? capitalized(word) + (title && ` (${title})`) : title;
  return kind ? [{ kind, form: 'block', name, label, ...span, content }] : [];
}

/** Quarto's `::: {#thm-main name="…"}`, or MyST's `{prf:theorem} Title` with its options. */
function fenced(text: string, span: Span): Part[] {
  const written = text.slice(span.start, span.end);
  const [head = '', info = '', options = ''] = /^ *[:`~]+ *(.*)((?:\n:\w+:.*)*)/.exec(written) ?? [];
  const [, directive, argument] = /^(?:\{(?:prf:)?|ad-)([\w-]+)\}?(.*)/.exec(info) ?? [];
  if (!directive && !written.trimStart().startsWith(':')) return [];
  const label = /#([\w:.-]+)/.exec(directive ? '' : info)?.[1] ?? /^:(?:label|name): *(\S+)/m.exec(options)?.[1];
  const classes = info.match(/(?<=^|[{ ]\.)[\w-]+/g) ?? [];
  const word = directive ?? QUARTO_NAMES[label?.split('-')[0] ?? ''] ?? classes.find(kindOf) ?? '';
  const title = argument ?? /\b(?:name|title)="([^"]*)"/.exec(info)?.[1] ?? '';
  const start = span.start + head.length;
  return block(word, title.trim(), label, span, {
    start,
    end: Math.max(start, span.start + written.lastIndexOf('\n')),
  });
}

/** Divs and callouts. Obsidian's comments join the literals. */
function fencedParts(text: string, literals: Span[]): Pick<Structure, 'parts' | 'unclosed'> & { comments: Span[] } {
  const isLiteral = insideAny(literals);
  const parts = literals.flatMap((span) => (/[`~]/.test(text.charAt(span.start)) ? fenced(text, span) : []));
  const comments: Span[] = [];
  const open: number[] = [];
  for (const { 0: written, index: start, groups: { info, type, title = '' } = {} } of text.matchAll(FENCE)) {
    const end = start + written.length;
    if (isLiteral(start)) continue;
    if (type) {
      const content = { start: start + written.search(/\n|$/), end };
      // A callout of one line has no title: that line is its text.
      if (content.start === end) content.start -= title.length;
      const label = /(?<=\s\^)[\w-]+(?= *$)/.exec(written)?.[0];
      parts.push(...block(type, written.includes('\n') ? title.trim() : '', label, { start, end }, content));
    } else if (info === undefined) comments.push({ start, end });
    else if (info.trim()) open.push(start);
    else if (open.length > 0) parts.push(...fenced(text, { start: open.pop() ?? 0, end }));
    if (open.length > 100)
      throw new BadInput('Blocks of ::: are nested past the limit of 100; look for unclosed ones.');
  }
  const [unclosed] = open.flatMap((start) => fenced(text, { start, end: text.length }));
  return { parts, comments, unclosed: unclosed && `The block "${unclosed.name}" has no closing :::` };
}

/** Markdown as Pandoc, Quarto, MyST and Obsidian extend it, or plain text. */
export async function readMarkdown(main: Traced, files: Files): Promise<Structure> {
  const body = withIncludes(main, files);
  const { text } = body;
  const front = FRONT_MATTER.exec(text)?.[0] ?? '';
  const { headings, literals } = await readBlocks(text, front.length);
  const { parts, comments, unclosed } = fencedParts(text, literals);
  const atoms = [{ start: 0, end: front.length }, ...literals, ...comments, ...parts].sort((a, b) => a.start - b.start);
  const isInAtom = insideAny(atoms);
  const [first] = headings;
  const leads = first && text.slice(front.length, first.start).trim() === '';
  return {
    title: /^title: *["']?(.*?)["']? *$/m.exec(front)?.[1] ?? (leads ? first.title : ''),
    body,
    parts,
    headings: headings.filter(({ start }) => !isInAtom(start)),
    atoms,
    unclosed,
    labels: new Map<string, Span>([
      ...referencesIn(text).flatMap((each) =>
        each.kind === 'label' ? each.keys.map((key) => [key, each] as const) : [],
      ),
      ...parts.flatMap((part) => (part.label ? [[part.label, part] as const] : [])),
    ]),
    bibliographies: front.match(/[^\s"'[,]+\.bib\b/g) ?? [],
    preamble: (used) => ({ macros: neededDefinitions(used, readDefinitions(text)), environments: [] }),
  };
}

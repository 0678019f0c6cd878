import { BadInput } from '../errors.ts';
import { kindOf } from '../latex/kinds.ts';
import { readDefinitions } from '../latex/macros.ts';
import { asPreamble, neededDefinitions } from '../latex/preamble.ts';
import { MAX_BLOCK_LINES } from './limits.ts';
import { candidate, type Found } from './problem.ts';
import { findStatements, type Heading, offered, otherStatements, type Span, settingSpans } from './prose.ts';

interface Blocks {
  headings: Heading[];
  /** Code and comments, in which nothing is a statement. */
  atoms: Span[];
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

async function readBlocks(text: string): Promise<Blocks> {
  const blocks: Blocks = { headings: [], atoms: [] };
  if (!/^ {0,3}(#|===|---|```|~~~|<!--)/m.test(text)) return blocks;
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
  let at = 0;
  for (const token of new Lexer({ tokenizer, gfm: false }).blockTokens(text)) {
    const isAtom = token.type === 'code' || (token.type === 'html' && token.raw.includes('<!--'));
    const raw = token.raw.trim();
    const start = text.indexOf(token.type === 'heading' || isAtom ? raw : (raw.split('\n', 1)[0] ?? ''), at);
    if (start < 0) continue;
    at = start + (text.startsWith(raw, start) ? raw.length : 0);
    if (token.type === 'heading') blocks.headings.push({ title: token.text, level: token.depth, start, end: at });
    else if (isAtom) blocks.atoms.push({ start, end: at });
  }
  return blocks;
}

function without(span: Span, holes: Span[]): Span[] {
  const inside = holes.filter((hole) => hole.start >= span.start && hole.start < span.end);
  const starts = [span.start, ...inside.map((hole) => hole.end)];
  return starts.map((start, index) => ({ start, end: inside[index]?.start ?? span.end }));
}

export function findInProse(text: string, { headings, atoms }: Blocks = { headings: [], atoms: [] }): Found {
  const found = findStatements(text, headings, atoms);
  const candidates = offered(found).map((span) => {
    const statement = text.slice(span.start, span.end).trim();
    return candidate(span.name, statement, () => {
      const others = otherStatements(text, headings, atoms);
      const setting = settingSpans(text, span, headings, atoms)
        .flatMap((part) => without(part, others))
        .map(({ start, end }) => text.slice(start, end).trim())
        .filter(Boolean)
        .join('\n\n');
      const macros = asPreamble(neededDefinitions(`${statement}\n${setting}`, readDefinitions(text)));
      return { macros, context: `${macros}\n\n${setting}`.trim() };
    });
  });
  return { candidates: candidates.filter((each) => each.statement), needsChoice: found.needsChoice };
}

export async function findInMarkdown(file: string): Promise<Found & { title?: string }> {
  const front = /^---\n(\w[\w-]*:[\s\S]{0,5000}?)\n---\n/.exec(file);
  const text = file.slice(front?.[0].length ?? 0);
  const blocks = await readBlocks(text);
  const [first, ...others] = blocks.headings;
  const leads =
    first &&
    text
      .slice(0, first.start)
      .replace(/^\s*<!--[\s\S]*?-->/, '')
      .trim() === '';
  if (!leads || others.some((heading) => heading.level <= first.level && (first.level > 1 || kindOf(first.title)))) {
    return { ...findInProse(text, blocks), title: /^title: *["']?(.*?)["']?$/m.exec(front?.[1] ?? '')?.[1] };
  }
  const body = text.slice(first.end);
  if (body.trim() === '') return { ...findInProse(first.title), title: first.title };
  const shift = <T extends Span>(span: T): T => ({ ...span, start: span.start - first.end, end: span.end - first.end });
  return { ...findInProse(body, { headings: others.map(shift), atoms: blocks.atoms.map(shift) }), title: first.title };
}

import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { isProduct, NOT_MARKUP } from '../../text/markdown.ts';
import { LINE_BREAK, LIST_DEPTH } from './characters.ts';
import type { Keep } from './islands.ts';

const MAX_COLUMNS = 20;
/** A longer line that stops in mid-sentence was wrapped by an editor. A shorter one was ended on purpose. */
const WRAPPED_LENGTH = 60;
/** A dash stays a dash and a plus a plus, in case the line continues a formula. */
const BULLETS: Record<string, string> = { '-': '--', '*': '$\\ast$' };

/** One line that opens no block and holds no emphasis. Most short texts are such, and need no parser. */
const UNMARKED = /^(?:[a-zA-Z\ue000]|\d+(?![\d.)]))[^\n*_]*$/;

// A line of `=` in a calculation underlines nothing.
const markdown = new Marked({ tokenizer: { ...NOT_MARKUP, lheading: () => undefined } });

/** Markdown whose islands are set aside, with its markup set aside too. Items keep their labels, which a proof cites. */
export function withMarkdownKept(source: string, keep: Keep, restore: (marked: string) => string): string {
  const words = (text: string): string =>
    text
      .replace(/(?<=[a-z]{2}|\.)~(?=\S)/g, () => keep('~'))
      .replace(/~/g, () => keep('$\\sim$'))
      .replace(/,(?=,)/g, () => keep('{,}'));

  if (UNMARKED.test(source)) return words(source).trim();

  const inline = (tokens: Token[]): string =>
    (tokens as MarkedToken[])
      .map((token, at) => {
        if ((token.type !== 'em' && token.type !== 'strong') || isProduct(token, tokens[at - 1]))
          return words(token.raw);
        return keep(token.type === 'em' ? '{\\itshape{}' : '{\\bfseries{}') + inline(token.tokens) + keep('}');
      })
      .join('');

  const withBreaks = (text: string): string =>
    text
      .split('\n')
      .map((line) => line.trim())
      .map((line, at, lines) => {
        const following = lines[at + 1];
        if (!following || !line || line.endsWith('b\ue001') || /^\ue000\d+b/.test(following)) return line;
        const written = restore(line);
        const wrapped =
          !/[.:]\}*$/.test(written) && (written.length >= WRAPPED_LENGTH || /^\p{Ll}{2}/u.test(following));
        return wrapped ? line : line + keep(LINE_BREAK);
      })
      .join('\n');

  function table({ header, rows, raw }: Tokens.Table): string {
    const lengths = raw.match(/.+/g)?.map((row) => row.replace(/^\s*\||\|\s*$/g, '').split('|').length);
    // Rows differ in length when a cell holds |x|, and `marked` would then drop the last cells.
    if (header.length > MAX_COLUMNS || new Set(lengths).size > 1) return withBreaks(words(raw.trim()));
    const column = `>{\\raggedright\\arraybackslash}p{\\dimexpr\\linewidth/${header.length}-2\\tabcolsep\\relax}`;
    const body = [header, ...rows].map(
      (row, at) =>
        row.map((cell) => inline(cell.tokens)).join(keep(' & ')) + keep(at ? '\\\\[0pt]\n' : '\\\\\\hline\n'),
    );
    const opening = keep(`\\begin{longtable}{*{${header.length}}{${column}}}\\hline\n`);
    return opening + body.join('') + keep('\\hline\\end{longtable}');
  }

  function block(token: MarkedToken, depth: number): string {
    const list = (items: [label: string, tokens: Token[]][]): string => {
      const [open, close] = depth < LIST_DEPTH ? ['\\item[{', '}] '] : ['\\par ', '~'];
      const body = items.map(
        ([label, tokens]) => keep(open + (BULLETS[label] ?? label) + close) + blocks(tokens, depth + 1),
      );
      return depth < LIST_DEPTH
        ? [keep('\\begin{itemize}'), ...body, keep('\\end{itemize}')].join('\n')
        : body.join('\n');
    };
    switch (token.type) {
      case 'heading':
        return keep('\\medskip\\noindent{\\bfseries ') + inline(token.tokens) + keep('}');
      case 'hr':
        return keep('\\medskip');
      case 'table':
        return table(token);
      case 'list':
        return list(token.items.map(({ raw, tokens }) => [/[-*+]|\d+[.)]/.exec(raw)?.[0] ?? '', tokens]));
      case 'blockquote':
        return list([['', token.tokens]]);
      default:
        return withBreaks('tokens' in token && token.tokens ? inline(token.tokens) : words(token.raw.trim()));
    }
  }

  function blocks(tokens: Token[], depth: number): string {
    return (tokens as MarkedToken[]).flatMap((token) => block(token, depth) || []).join('\n\n');
  }

  return blocks(markdown.lexer(source.replace(/^( *)• /gm, '$1- ')), 0);
}

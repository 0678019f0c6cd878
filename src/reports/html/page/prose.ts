import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { TexReader } from '../../../latex/reader.ts';
import { readReference, referenceText } from '../../../latex/references.ts';
import { isProduct, LONGEST_TYPESET, NOT_MARKUP } from '../../../text/markdown.ts';
import { type Content, html } from './dom.ts';
import { formula } from './formula.ts';

const PIECE = new RegExp(
  [
    /(?<code>```[\s\S]*?```|`[^`\n]+`|\\[\\$])/,
    /\$\$(?<dollars>[\s\S]{1,10000}?)\$\$/,
    /\\\[(?<brackets>[\s\S]{1,10000}?)\\\]/,
    /(?<environment>\\begin\{(?<name>(?:equation|align|alignat|gather|multline)\*?)\}[\s\S]{1,10000}?\\end\{\k<name>\})/,
    /\\\((?<parentheses>[\s\S]{1,10000}?)\\\)/,
    /\$(?<dollar>(?:\\[\s\S]|[^\\$\n]|\n(?!\s*\n)){1,10000})\$(?!\d)/,
    /(?<reference>~?\\(?<command>[A-Za-z]*ref|label|cite[a-z]*)\*?(?:\[[^\]]{0,200}\]){0,2}\{[^{}]{1,500}\})/,
    /\ue000/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const PLACEHOLDER = /\ue000(\d+)\ue001/;

const markdown = new Marked({
  tokenizer: NOT_MARKUP,
  extensions: [
    {
      name: 'latexEmphasis',
      level: 'inline',
      tokenizer(source) {
        const [raw, command, text = ''] = /^\\(emph|textit|textbf)\{([^{}]*)\}/.exec(source) ?? [];
        if (!raw) return undefined;
        return { type: command === 'textbf' ? 'strong' : 'em', raw, tokens: this.lexer.inlineTokens(text) };
      },
    },
  ],
});

/** By its label, as on the screen. */
function referenceShown(written: string, command: string): string {
  const rest = written.slice(written.indexOf(command) + command.length);
  const reference = readReference(command, new TexReader(rest));
  return reference ? `${written.startsWith('~') ? ' ' : ''}${referenceText(command, reference)}` : written;
}

/** Markdown with LaTeX, as nodes. With `oneLine`, only the formulas are set. */
export function prose(source: string, oneLine = false): Content[] {
  const asSource = (): Content[] => [html('span', { class: 'verbatim' }, source)];
  if (source.length > LONGEST_TYPESET) return asSource();

  // Formulas are lifted out first, or Markdown would read their underscores, stars and bars.
  const lifted: { source: string; tex?: string; display: boolean }[] = [];
  const masked = source.replace(PIECE, (piece, ...rest) => {
    const { code, reference, command, dollars, brackets, environment, parentheses, dollar } = rest.at(-1);
    if (code) return piece;
    const display = dollars ?? brackets ?? environment;
    lifted.push({
      source: reference ? referenceShown(piece, command) : piece,
      tex: display ?? parentheses ?? dollar,
      display: Boolean(display) && !oneLine,
    });
    return `\ue000${lifted.length - 1}\ue001`;
  });
  const restored = (text: string, typeset = true): Content[] =>
    text.split(PLACEHOLDER).map((part, index) => {
      const piece = index % 2 === 1 ? lifted[Number(part)] : undefined;
      if (!piece) return part;
      return typeset && piece.tex ? formula(piece.tex, piece.display, piece.source) : piece.source;
    });
  if (oneLine) return restored(masked);
  try {
    return nodesOf(markdown.lexer(masked), restored);
  } catch {
    // Nesting deeper than the stack.
    return asSource();
  }
}

function nodesOf(tokens: Token[], restored: (text: string, typeset?: boolean) => Content[]): Content[] {
  const inside = (parent: { tokens: Token[] }): Content[] => nodesOf(parent.tokens, restored);
  const row = (tag: 'th' | 'td', cells: Tokens.TableCell[]): Content =>
    html('tr', {}, ...cells.map((cell) => html(tag, {}, inside(cell))));
  return (tokens as MarkedToken[]).flatMap((token, index): Content | Content[] => {
    switch (token.type) {
      case 'paragraph':
        return html('p', {}, inside(token));
      case 'heading':
        return html('h4', {}, inside(token));
      case 'blockquote':
        return html('blockquote', {}, inside(token));
      case 'em':
      case 'strong':
        if (isProduct(token, tokens[index - 1])) return restored(token.raw);
        return html(token.type, {}, inside(token));
      case 'list': {
        // Each item keeps its own number, which the argument may cite.
        const items = token.items.map((item) => html('li', { value: Number.parseInt(item.raw, 10) }, inside(item)));
        return html(token.ordered ? 'ol' : 'ul', {}, items);
      }
      case 'table':
        return html('table', {}, [row('th', token.header), ...token.rows.map((cells) => row('td', cells))]);
      case 'code':
        return html('pre', {}, restored(token.text, false));
      case 'codespan':
        return html('code', {}, restored(token.text, false));
      case 'br':
      case 'hr':
        return html(token.type);
      case 'escape':
        return token.text;
      case 'text':
        return token.tokens ? nodesOf(token.tokens, restored) : restored(token.raw);
      default:
        return restored(token.raw);
    }
  });
}

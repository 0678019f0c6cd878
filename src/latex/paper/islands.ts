import { FORMULA_CLOSERS, TexReader } from '../reader.ts';
import { readReference, referenceText } from '../references.ts';
import { escaped, LINE_BREAK, LIST_DEPTH, typed, verbatimLatex } from './characters.ts';
import { DISPLAY_ENVIRONMENT, formula, INNER_ENVIRONMENT, isActing } from './formula.ts';
import { PLAIN_KEY } from './links.ts';

/** Sets finished LaTeX aside and returns the mark that holds its place. A block needs no line break beside it. */
export type Keep = (latex: string, block?: boolean) => string;

/** The text is nested too deeply, or leaves too much unclosed, to be worth reading as markup. */
export class NotMarkup extends Error {}

const MAX_DEPTH = 20;
const MAX_UNCLOSED = 200;
const OPENING =
  /^[ \t]*(?<fence>`{3,}|~{3,})[^`\n]*\n|(?<!`)`(?<code>[^`\n]+)`(?!`)|(?<url>https?:\/\/[^\s<>(){}$|*]+)|\\verb(?<bar>[^\w\s*])(?<verb>.{0,500}?)\k<bar>|\\begin\{(?<environment>[a-zA-Z]+\*?)\}|\{\\(?<font>bf|it|em|tt|sc)(?:series|shape)?\b ?|\\(?<command>[a-zA-Z]+)|\\\\(?:\[[\d.]+(?:pt|mm|em|ex)\])?\n?|\\['"^`~=.](?:\{[a-zA-Z]\}|[a-zA-Z])|\\[^\n]|\$\$?/gmu;
const STYLES = new Map(
  Object.entries({
    textbf: '\\bfseries',
    textit: '\\itshape',
    textsl: '\\slshape',
    emph: '\\em',
    texttt: '\\ttfamily',
    textsc: '\\scshape',
    textsf: '\\sffamily',
    textrm: '\\rmfamily',
    textup: '\\upshape',
    textnormal: '\\normalfont',
    underline: '\\em',
    text: '',
    mbox: '',
  }),
);
const TEXT_COMMAND =
  /^(q?quad|noindent|(small|med|big)skip|par|newline|hfill|l?dots|qed|La?TeX|TeX|ss|ae|oe|aa|[SPoOlLi]|text(backslash|asciitilde|asciicircum|e[mn]dash|bullet))$/;
const LAYOUT =
  /^([vh]space|centering|maketitle|newpage|clearpage|qedhere|newblock|small|large|Large|footnotesize|normalsize)$/;
const THEOREM =
  /^(proof|theorem|thm|lemma|lem|proposition|prop|corollary|cor|claim|conjecture|definition|defn|remark|example|fact|case|step|solution|problem|abstract)\*?$/;
const LIST = /^(itemize|enumerate|description)$/;
const WRAPPER =
  /^(itemize|enumerate|description|center|quote|quotation|flushleft|table|figure|document|subequations)\*?$/;

/** Finds the code, mathematics and LaTeX in a text, which Markdown's rules must not touch, and sets them aside. */
export function withIslandsKept(whole: string, keep: Keep): string {
  let unclosed = 0;

  function scan(text: string, depth: number, nextLabel?: () => string, isInList = false): string {
    if (depth > MAX_DEPTH) throw new NotMarkup();
    const reader = new TexReader(text);
    const inner = (part: string): string => scan(part, depth + 1);
    const upTo = (closer: string, opener?: string): string | undefined => {
      const body = reader.upTo(closer, opener);
      if (body === undefined && ++unclosed > MAX_UNCLOSED) throw new NotMarkup();
      return body;
    };
    // In running text, a bracket or brace after a space is no argument.
    const argument = (): string | undefined => (text[reader.at] === '{' ? reader.group() : undefined);
    const option = (): string | undefined => (text[reader.at] === '[' ? reader.option() : undefined);
    const styled = (style: string, body: string): string => keep(`{${style}{}`) + inner(body) + keep('}');

    function environment(name: string, token: string): string {
      const start = reader.at - token.length;
      const title = THEOREM.test(name) || WRAPPER.test(name) ? option() : undefined;
      const body = upTo(`\\end{${name}}`, token);
      const source = text.slice(start, reader.at);
      if (body === undefined) return keep(typed(source));
      if (DISPLAY_ENVIRONMENT.test(name) || INNER_ENVIRONMENT.test(name)) return keep(formula(source, true), true);
      if (name === 'tabular') return keep(formula(source, true), true);
      if (THEOREM.test(name)) {
        const heading = name.charAt(0).toUpperCase() + name.slice(1).replace('*', '') + (title ? ` (${title})` : '');
        return `\n\n${styled('\\bfseries', `${heading}.`)} ${inner(body.trim())}\n\n`;
      }
      if (name === 'thebibliography')
        return `\n\n# References\n\n${inner(body.replace(/^\s*\{[^{}]*\}/, '').trim())}\n\n`;
      if (!WRAPPER.test(name)) return keep(verbatimLatex(name === 'verbatim' ? body : source), true);
      let count = 0;
      // The text may refer to "(b)" or "(ii)", so the labels are the ones that the list asked for.
      const label = (): string => {
        const shape = (title ?? '').replace(/^label=|,.*/g, '').replace(/\\(a|A)lph\*/, '$1');
        const pattern = shape.replace('\\roman*', 'i').replace('\\arabic*', '1');
        const counter = { a: '@alph', A: '@Alph', i: '@roman', I: '@Roman', 1: '@arabic' };
        const [, left = '', kind = '1', right = '.'] = /^([([]?)([aAiI1])([).\]]?)$/.exec(pattern) ?? [];
        count++;
        if (kind === '1' || count > 26) return `${left}${count}${right}`;
        return `${left}\\csname ${counter[kind as keyof typeof counter]}\\endcsname{${count}}${right}`;
      };
      const isList = LIST.test(name) && /^\s*\\item\b/.test(body) && depth < LIST_DEPTH;
      const content = scan(body.trim(), depth + 1, name === 'enumerate' ? label : undefined, isList);
      if (name === 'document' || name === 'subequations') return content;
      const [open, close] = isList ? ['\\begin{itemize}', '\\end{itemize}'] : ['\\par{}', '\\par{}'];
      return keep(open, true) + content + keep(close, true);
    }

    function command(name: string, token: string): string {
      const start = reader.at - token.length;
      if (name === 'item') {
        const own = option();
        const label = own === undefined ? keep(nextLabel?.() ?? '\\textbullet') : inner(own);
        return keep(isInList ? '\\item[{' : '\\par{', true) + label + keep(isInList ? '}]' : '}~', true);
      }
      if (TEXT_COMMAND.test(name)) {
        reader.take(/^(ss|ae|oe|aa|[oOlLi])$/.test(name) ? /\{\}| /y : /\{\}/y);
        return keep(name === 'newline' ? LINE_BREAK : `${token}{}`, name === 'newline');
      }
      reader.take(/\*(?=\{)/y);
      const found = name === 'hyperref' ? undefined : readReference(name, reader);
      if (found?.kind === 'bibitem') return keep(`\\par{${escaped(referenceText(name, found))}}~`, true);
      // A key goes to TeX as it stands, and `^^5c` in it would be a backslash.
      if (found && (found.kind === 'label' || !found.keys.every((key) => PLAIN_KEY.test(key))))
        return keep(`{${escaped(referenceText(name, found))}}`);
      if (found?.note) return keep(`\\${name}[{`) + inner(found.note) + keep(`}]{${found.keys.join()}}`);
      if (found) return keep(`\\${name}{${found.keys.join()}}`);
      if (name === 'sqrt') option();
      const first = argument();
      if (LAYOUT.test(name) && (first === undefined || name.endsWith('space'))) return '';
      if (first !== undefined) {
        const style = STYLES.get(name);
        if (style !== undefined) return styled(style, first);
        if (/^((sub)*section|paragraph|caption|title)$/.test(name)) return `\n\n# ${inner(first)}\n\n`;
        if (/^[Hvucdkr]$/.test(name) && /^[a-zA-Z]$/.test(first)) return keep(`${token}{${first}}`);
        if (name === 'footnote') return ` (${inner(first)})`;
        if (name === 'url') return keep(typed(first));
        if (name === 'href') return `${inner(argument() ?? '')} (${keep(typed(first))})`;
        if (/^bibliography(style)?$/.test(name)) return '';
        while (argument() !== undefined);
      }
      const source = text.slice(start, reader.at);
      // Anything else is mathematics without its dollars, or one of the user's macros. Math mode would eat prose's spaces.
      const unfit =
        /^(begin|end|left|right|[bB]igg?[lr]?|[dt]?frac|binom|sqrt|math[a-z]+|hat|bar|tilde|vec|overline|pmod|hline|tag)$/;
      if (
        isActing(name) ||
        (first === undefined && (unfit.test(name) || STYLES.has(name))) ||
        /[a-z]{2} [a-z]{2}/.test(source)
      )
        return keep(typed(source));
      return keep(formula(source, false));
    }

    function island({ 0: token, groups = {} }: RegExpExecArray): string {
      const { fence, code, url, verb, font } = groups;
      if (fence) {
        const start = reader.at;
        const end = reader.find(new RegExp(`^[ \\t]*${fence}+[ \\t]*$|$(?![^])`, 'gm'));
        return keep(verbatimLatex(text.slice(start, end?.index)), true);
      }
      const literal = code ?? url ?? verb;
      if (literal !== undefined) return keep(typed(literal));
      if (groups.environment) return environment(groups.environment, token);
      if (groups.command) return command(groups.command, token);
      if (font) {
        const body = upTo('}');
        return body === undefined ? keep(escaped(token)) : styled(STYLES.get(`text${font}`) ?? '\\em', body);
      }
      const closer = FORMULA_CLOSERS[token];
      if (closer) {
        const price =
          token === '$' && /^\d[\d.,]*( [a-z]{2}[^$\\]*\s|,? )\$\d/.test(text.slice(reader.at, reader.at + 200));
        const body = price ? undefined : upTo(closer);
        const display = token === '$$' || token === '\\[';
        return body === undefined ? keep(escaped(token)) : keep(formula(body, display), display);
      }
      if (token.startsWith('\\\\')) return keep(LINE_BREAK, true);
      if (/^\\([,;! ]|['"^`~=.]\{?[a-zA-Z])/.test(token)) return keep(token);
      return keep(escaped(/[$%&#_{}*`]/.test(token) ? token.slice(1) : token));
    }

    let result = '';
    let copied = 0;
    for (let match = reader.find(OPENING); match; match = reader.find(OPENING)) {
      result += text.slice(copied, match.index) + island(match);
      copied = reader.at;
    }
    return result + text.slice(copied);
  }

  return scan(whole, 0);
}

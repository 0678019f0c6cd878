import { SCRIPTS, SYMBOLS } from '../symbols.ts';

const ACCENTS = new Map(
  Array.from(
    '\u0300\u0301\u0302\u0303\u0304\u0305\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328',
    (mark, at) => [mark, '`\'^~==u."rHvdck'.charAt(at)],
  ),
);
/** What LaTeX itself reads from UTF-8 in the T1 encoding. */
const NATIVE = /^[ßæÆœŒøØłŁđĐðÐþÞı–—‘’“”„«»§¶©®£€¡¿]$/;
/** Unicode's mathematical alphabets of 52 letters, in order from U+1D400. */
const ALPHABETS = 'mathbf mathnormal boldsymbol mathcal mathcal mathfrak mathbb mathfrak mathsf'.split(' ');
const UNUSUAL = new RegExp(`([${SCRIPTS['^']}]+)|([${SCRIPTS._}]+)|\\P{M}\\p{M}+|[^ -~\\n\\t\\ue000\\ue001]`, 'gu');

function asMath(character: string): string | undefined {
  const known = SYMBOLS.get(character);
  if (known) return known;
  const [base = '', ...marks] = character.normalize('NFD');
  if (marks.join('') === '\u0338' && /[<>]/.test(base)) return `\\not${base}`;
  if (marks.join('') === '\u0338' && SYMBOLS.has(base)) return `\\not${SYMBOLS.get(base)}`;
  const plain = character.normalize('NFKC');
  const fraction = /^(\d+)⁄(\d+)$/.exec(plain);
  if (fraction) return `\\tfrac{${fraction[1]}}{${fraction[2]}}`;
  const alphabet = ALPHABETS[Math.floor(((character.codePointAt(0) ?? 0) - 0x1d400) / 52)];
  // The calligraphic and blackboard fonts have capitals only, and draw something else for a small letter.
  const drawable = /^(mathcal|mathbb)$/.test(alphabet ?? '') ? /^[A-Z]$/ : /^[A-Za-z]$/;
  return alphabet && drawable.test(plain) ? `\\${alphabet}{${plain}}` : undefined;
}

function asText(character: string): string {
  if (NATIVE.test(character)) return character;
  if (/^[\u00ad\u200b\ufeff]$/.test(character)) return '';
  if (/^\p{Zs}$/u.test(character)) return '\\ ';
  if (/^[‐‑]$/.test(character)) return '-';
  if (/^[ﬀ-ﬆ]$/.test(character)) return character.normalize('NFKC');
  const [base = '', ...marks] = character.normalize('NFD');
  if (/[A-Za-z]/.test(base) && marks.length === 1 && ACCENTS.has(marks[0] ?? ''))
    return `\\${ACCENTS.get(marks[0] ?? '')}{${base}}`;
  // What cannot be drawn is named, never dropped.
  const name = (one: string): string => `[U+${one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}]`;
  return Array.from(character, (one) => (one < '\x7f' && one >= ' ' ? one : `{${name(one)}}`)).join('');
}

/** Replaces what pdfLaTeX cannot read. ASCII is left as it is. */
export function withoutUnicode(source: string, inMath: boolean): string {
  if (!/[^ -~\n\ue000\ue001]/.test(source)) return source;
  return source.replace(UNUSUAL, (found: string, raised?: string, lowered?: string, at = 0) => {
    const script = found.normalize('NFKC').replaceAll('−', '-');
    const math = raised || lowered ? `${raised ? '^' : '_'}{${script}}` : asMath(found);
    if (!inMath) return math ? `\\ensuremath{${math}}` : asText(found);
    // \ensuremath also serves inside \text{…}, but is not one token, as a script or an accent would need.
    const drawn = math ? `\\ensuremath{${math}}` : `\\text{${asText(found)}}`;
    const before = source.slice(Math.max(0, at - 12), at);
    if (math && /\\(left|right|middle|[bB]igg?[lr]?) ?$/.test(before)) return `${math} `;
    return /([_^]|\\(hat|bar|tilde|vec|dot|sqrt|overline)) ?$/.test(before) ? `{${drawn}}` : drawn;
  });
}

const ESCAPES: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '^': '\\textasciicircum{}',
  '~': '\\textasciitilde{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '"': '\\textquotedbl{}',
};

/** Text in which no character is special. */
export function escaped(text: string): string {
  return withoutUnicode(
    text.replace(/[\\^~<>"{}$%&#_]/g, (special) => ESCAPES[special] ?? `\\${special}`),
    false,
  );
}

const TYPED: Record<string, string> = {
  ' ': '\\ ',
  '\n': '\\ ',
  "'": '\\textquotesingle{}',
  '`': '\\textasciigrave{}',
  '-': '{-}',
  ',': '{,}',
};

/** Typewriter text, character for character, which may break at a space or after any long run without one. */
export function typed(text: string): string {
  const runs = (text.replaceAll('\t', '    ').match(/\S{1,12}|\s{1,12}/gu) ?? []).map((run, at, all) => {
    const drawn = Array.from(run, (one) => TYPED[one] ?? escaped(one)).join('');
    // The comment keeps source lines within TeX's buffer.
    return `${drawn}${/\S{12}/u.test(run) ? '\\allowbreak{}' : ''}${at % 40 === 39 && at < all.length - 1 ? '%\n' : ''}`;
  });
  return `\\texttt{${runs.join('')}}`;
}

/** Marks the place of finished LaTeX in text that is still being converted, so the input may not hold it. */
const RESERVED = /[\ue000\ue001]/g;

export function tidied(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(RESERVED, '\ufffd').normalize('NFC');
}

/** Ends a line, and is harmless where no line has begun. */
export const LINE_BREAK = '\\ifhmode\\newline\\fi{}';
/** LaTeX allows four levels of one kind of list, and six in all. */
export const LIST_DEPTH = 2;

/** Any text, line for line in typewriter type. It always compiles. */
export function verbatimLatex(text: string): string {
  const lines = tidied(text).trimEnd().split('\n');
  return `\\begin{flushleft}\\small\\parskip0pt\\frenchspacing\n${lines.map((line) => `\\mbox{}${typed(line)}\\par\n`).join('')}\\end{flushleft}`;
}

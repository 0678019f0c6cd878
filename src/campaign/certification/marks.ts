import type { Rules } from '../rules.ts';

/** What an author admits: a gap, or a result that is taken on trust. */
export interface Mark {
  kind: 'gap' | 'assumed';
  reference: string;
  /** The text around it. */
  passage: string;
  /** The words just before it, which tell it from another with the same reference. */
  follows?: string;
}

/** Long enough for any statement, short enough that many marks in one long step stay cheap. */
const CONTEXT = 3000;
const LANDMARK = 200;

// In version 1, `\[` always opens a displayed formula.
const PLAIN =
  /(?<!\\)\[\s*(?:(?<gap>GAP)(?![a-z])(?![^\]\n]{0,12}\]\()|(?:SOURCE[-_ ]BLOCKED|MEMORY)(?![a-z])\s*:?(?<reference>[^\]]{0,500})\]?)/gi;

const DASH = String.raw`[-\s‐-―−]{0,3}`;
/** Small capitals, and the Greek and Cyrillic letters that look the same. */
const ALIKE: Record<string, string> = {
  A: 'ᴀΑА',
  B: 'ʙΒВ',
  C: 'ᴄС',
  D: 'ᴅ',
  E: 'ᴇΕЕ',
  G: 'ɢ',
  K: 'ᴋΚК',
  L: 'ʟ',
  M: 'ᴍΜМ',
  O: 'ᴏΟО',
  P: 'ᴘΡР',
  R: 'ʀ',
  S: 'ꜱЅ',
  U: 'ᴜ',
  Y: 'ʏΥУ',
};
const anyCase = (word: string): string =>
  word.replace(/[A-Z]/g, (letter) => `[${letter}${letter.toLowerCase()}${ALIKE[letter] ?? ''}]`);
const GAP = new RegExp(anyCase('GAP'));
const WORD = `(?:${anyCase('GAP')}[Ss]?|(?:${anyCase('FROM')}${DASH})?${anyCase('MEMORY')}|${anyCase('SOURCE')}${DASH}${anyCase('BLOCKED')})`;
const CAPITALS = `(?:GAP|(?:FROM${DASH})?MEMORY)`;

/** Each is matched in text that has lost its typesetting. `gap(n)` in a formula, or a link to GAP, is no mark. */
const SPELLINGS = [
  String.raw`(?<!\\)\[[\s!"“'‘⚠]{0,9}(?![Gg]ap\(\w\))${WORD}(?![A-Za-z])(?![^\]\n]{0,12}\]\(https?:)`,
  String.raw`(?:MEMORY|[Ff]rom memory)(?=\s?\\?\])(?<=\[(?<lead>[^[\]\n]{1,200}?)[\s,;:]{1,9}(?:MEMORY|[Ff]rom memory))`,
  String.raw`GAP(?=\s?(?::|\\?\]))(?<=\[[A-Z ]{1,30} GAP)`,
  String.raw`\\\[\s{0,9}(?:${WORD}\s{0,9}(?=:|\\?\])|${CAPITALS}(?![A-Za-z(]))`,
  String.raw`[(<]\s{0,9}(?:${WORD}\s{0,9}(?=:)|${CAPITALS}\s{0,9}(?=[)>,;—–-])|${anyCase('FROM MEMORY')})`,
  String.raw`(?<=^\s{0,9}|[.;]\s{1,9})GAP\s?(?=:)`,
  String.raw`\bMEMORY\s?(?=:)|\bSOURCE${DASH}BLOCKED\b`,
];
const TYPESET = new RegExp(String.raw`(?<head>${SPELLINGS.join('|')})\s?:?(?=(?<reference>[^\]]{0,500}))`, 'gm');

/** Any other command that is put around a mark's word. A key in `\cite{GAP}` or `\ref{gap}` is not set at all. */
const STYLING = new RegExp(
  String.raw`(?:\\(?![A-Za-z]{0,9}(?:cite|ref|label))[A-Za-z]{1,20}[\s{]{1,3}){1,4}(?=${WORD})`,
  'g',
);

/** In a list of known results, plain words are admission enough. */
const DOUBT = /\b(?:from memory|recalled|as I recall|unverified|unchecked|not (?:been )?(?:read|checked|verified))\b/i;

function withoutTypesetting(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\p{Cf}\p{VS}]/gu, '')
    .replace(/&(?:#0*91|#x5b|lbrack|lsqb);|\\(?:lbrack|llbracket)\b|[【⟦〔〖⁅]/gi, '[')
    .replace(/&(?:#0*93|#x5d|rbrack|rsqb);|\\(?:rbrack|rrbracket)\b|[】⟧〕〗⁆]/gi, ']')
    .replace(
      /\\(?:text)?color(?:box)?(?:\[\w{1,9}\])?\{[^{}]{0,30}\}|<\/?(?:b|i|u|tt|kbd|ins|sub|big|em|strong|mark|span|code|font|sup|small)\b[^<>]{0,99}>/g,
      '',
    )
    .replace(/\\(?:text[a-z]{0,7}|math[a-z]{0,4}|emph|underline|[mf]box|boxed|bf|it|em|sc|tt|rm|left|right)\b\s?/g, '')
    .replace(STYLING, '')
    .replace(/\\?_|\\[ ,;!]|~|&nbsp;/g, ' ')
    .replace(/\\?[{}*`$]|==/g, '');
}

function typesetMarks(text: string): Mark[] {
  const plain = withoutTypesetting(text);
  return Array.from(plain.matchAll(TYPESET), ({ index, groups: { head = '', reference = '', lead } = {} }) => {
    const place = Math.round((index * text.length) / plain.length);
    const [named = ''] = lead ? [lead] : head.includes('[') ? [reference] : reference.split(/[)\n]/);
    return {
      kind: GAP.test(head) ? 'gap' : 'assumed',
      reference: named.replace(/\\$/, '').trim(),
      // As it was typeset, since formulas need their braces. Its place there is known only roughly.
      passage: text.slice(Math.max(0, place - 2 * CONTEXT), place + 2 * CONTEXT),
      follows: plain.slice(Math.max(0, index - LANDMARK), index),
    };
  });
}

export function marksIn(text: string, { marksAnywhere }: Rules): Mark[] {
  if (marksAnywhere) return typesetMarks(text);
  return Array.from(text.matchAll(PLAIN), ({ index, groups: { gap, reference = '' } = {} }) => ({
    kind: gap ? 'gap' : 'assumed',
    reference: reference.trim(),
    passage: text.slice(Math.max(0, index - CONTEXT), index + CONTEXT),
  }));
}

export function hasMark(text: string): boolean {
  return typesetMarks(text).length > 0;
}

export function admitsGap(text: string): boolean {
  return typesetMarks(text).some(({ kind }) => kind === 'gap');
}

/** The entries of a Contract's known results that their author did not stand behind. */
export function doubtedIn(known: string): Mark[] {
  return known
    .split(/\n\s*\n|\n(?=\s*(?:[-*•]|\d+[.)])\s)/)
    .filter((entry) => DOUBT.test(entry) && !hasMark(entry))
    .map((passage) => ({ kind: 'assumed', reference: passage, passage }));
}

import { renderLatex } from '@earendil-works/pi-tui/dist/latex.js';

/** Common symbols that `renderLatex` lacks, or draws like a different one. */
const EXTRA = new Map(
  `nmid∤ lesssim≲ gtrsim≳ subsetneq⊊ supsetneq⊋ nsubseteq⊈ nleq≰ ngeq≱ coloneqq≔ triangleq≜ lnot¬ lt< gt> dotsc… dotsb⋯
   smallsetminus∖ impliedby⇐ sharp♯ flat♭ Box□ blacksquare■ diamond⋄ trianglelefteq⊴ upharpoonright↾ lbrack[ rbrack]`
    .split(/\s+/)
    .map((entry) => [`\\${entry.slice(0, -1)}`, entry.slice(-1)]),
);

const known = new Map<string, string>(EXTRA);

/** What a command with no arguments draws. */
export function symbolFor(command: string): string | undefined {
  // The library looks names up in plain objects, where `\constructor` would be found.
  if (command.slice(1) in Object.prototype) return undefined;
  const symbol = known.get(command) ?? renderLatex(command);
  if (symbol) known.set(command, symbol);
  return symbol || undefined;
}

/** In raised or lowered characters, if Unicode has them all. */
export function smallScript(sign: string, text: string): string | undefined {
  if (!/^[a-z0-9+=() -]+$/.test(text)) return undefined;
  const small = renderLatex(`${sign}{${text}}`);
  return small?.startsWith(sign) ? undefined : small;
}

export function negated(relation: string): string | undefined {
  return renderLatex(`\\not{${relation}}`);
}

/** The combining mark of an accent command. A bar stays short, so that two bars do not read as one overline. */
export function accentFor(command: string): string | undefined {
  if (command === '\\bar') return '\u0304';
  return /^\\((wide)?(hat|tilde)|d?dot|vec|check|breve|acute|grave|mathring|(over|under)line)$/.test(command)
    ? renderLatex(`${command}{x}`)?.slice(1)
    : undefined;
}

interface Alphabet {
  capitalA: number;
  zero?: number;
  /** Letters that Unicode encoded earlier, elsewhere. */
  elsewhere?: string;
}

const BLACKBOARD: Alphabet = { capitalA: 0x1d538, zero: 0x1d7d8, elsewhere: 'ℂℍℕℙℚℝℤ' };
const ALPHABETS = new Map<string, Alphabet>([
  ['\\mathbb', BLACKBOARD],
  ['\\mathbbm', BLACKBOARD],
  ['\\mathds', BLACKBOARD],
  ['\\mathbf', { capitalA: 0x1d400, zero: 0x1d7ce }],
  ['\\bm', { capitalA: 0x1d468, zero: 0x1d7ce }],
  ['\\boldsymbol', { capitalA: 0x1d468, zero: 0x1d7ce }],
  ['\\mathcal', { capitalA: 0x1d49c, elsewhere: 'ℬℰℱℋℐℒℳℛℯℊℴ' }],
  // Bold script, because papers use both script fonts for different things.
  ['\\mathscr', { capitalA: 0x1d4d0 }],
  ['\\mathfrak', { capitalA: 0x1d504, elsewhere: 'ℭℌℑℜℨ' }],
  ['\\mathsf', { capitalA: 0x1d5a0, zero: 0x1d7e2 }],
  ['\\mathtt', { capitalA: 0x1d670, zero: 0x1d7f6 }],
]);

export function isFont(command: string): boolean {
  return ALPHABETS.has(command);
}

export function inFont(command: string, text: string): string | undefined {
  const alphabet = ALPHABETS.get(command);
  if (!alphabet || !(alphabet.zero ? /^[A-Za-z0-9]+$/ : /^[A-Za-z]+$/).test(text)) return undefined;
  return text.replace(/./g, (letter) => {
    const early = [...(alphabet.elsewhere ?? '')].find((each) => each.normalize('NFKC') === letter);
    if (/\d/.test(letter)) return String.fromCodePoint((alphabet.zero ?? 0) + Number(letter));
    return early ?? String.fromCodePoint(alphabet.capitalA + letter.charCodeAt(0) - (letter < 'a' ? 65 : 71));
  });
}

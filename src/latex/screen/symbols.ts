import { OPERATOR_NAMES, SCRIPTS, SYMBOLS } from '../symbols.ts';

/** Second names, and the commands whose own character is too wide for a terminal's cell. */
const ALIASES = `le≤ ge≥ leqslant≤ geqslant≥ ne≠ lt< gt> coloneqq≔ land∧ lor∨ lnot¬ rightarrow→ gets← implies⇒ impliedby⇐ iff⇔
  Longrightarrow⇒ Longleftarrow⇐ Longleftrightarrow⇔ longrightarrow→ longleftarrow← longleftrightarrow↔ longmapsto↦
  leadsto⇝ preceq≼ succeq≽ perp⊥ bullet• varnothing∅ smallsetminus∖ trianglelefteq⊴ Box□ prime′ dots… dotsc… dotsb⋯
  vert| lvert| rvert| Vert‖ lVert‖ rVert‖ lbrace{ rbrace} lbrack[ rbrack] backslash\\ colon: {{ }} ## $$ %% && __`;

const DRAWN = new Map<string, string>([
  // Of two characters for one command, the first counts.
  ...Array.from(SYMBOLS, ([character, command]) => [command, character] as const).reverse(),
  ...[...OPERATOR_NAMES, 'argmax', 'argmin', 'mod'].map((name) => [`\\${name}`, name] as const),
  ...ALIASES.split(/\s+/).map((entry) => [`\\${entry.slice(0, -1)}`, entry.slice(-1)] as const),
  ['\\bmod', 'mod'],
]);

/** What a command with no arguments draws. */
export function symbolFor(command: string): string | undefined {
  return DRAWN.get(command);
}

/** In raised or lowered characters, if Unicode has them all. */
export function smallScript(sign: string, text: string): string | undefined {
  const small = [...(sign === '^' ? SCRIPTS['^'] : SCRIPTS._)];
  const found = Array.from(text.replace(/ ?([-+=]) ?/g, '$1').replaceAll('-', '−'), (character) =>
    /[A-Z]/.test(character) ? undefined : small.find((each) => each.normalize('NFKC') === character),
  );
  return found.length > 0 && found.every(Boolean) ? found.join('') : undefined;
}

export function negated(relation: string): string {
  return `${relation}\u0338`.normalize('NFC');
}

/** A bar stays short, so that two bars do not read as one overline. */
const ACCENTS = new Map(
  `hat\u0302 widehat\u0302 tilde\u0303 widetilde\u0303 bar\u0304 overline\u0305 underline\u0332 dot\u0307 ddot\u0308
  vec\u20d7 check\u030c breve\u0306 acute\u0301 grave\u0300 mathring\u030a`
    .split(/\s+/)
    .map((entry) => [`\\${entry.slice(0, -1)}`, entry.slice(-1)]),
);

/** The combining mark of an accent command. */
export function accentFor(command: string): string | undefined {
  return ACCENTS.get(command);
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

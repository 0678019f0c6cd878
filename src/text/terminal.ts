// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the job
const COLOUR = /\x1b\[[0-9;:]*m/g;
const UNSAFE = /(?!\n)[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\u{e0000}-\u{e007f}]/gu;

function codeFor(character: string): string {
  return `<U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}>`;
}

/**
 * Text that a terminal can only display. Colour codes vanish; any other control leaves a mark, and the rest of
 * its sequence stays as ordinary text, so that nothing can hide in one.
 */
export function plain(text: string): string {
  return text
    .replace(COLOUR, '')
    .replaceAll('\r\n', '\n')
    .replace(UNSAFE, (character) => {
      if (character === '\t') return '    ';
      if (character === '\u2028' || character === '\u2029') return '\n';
      return character < ' ' ? String.fromCharCode(0x2400 + character.charCodeAt(0)) : codeFor(character);
    });
}

/** JSON with the same value, in which what could steer a terminal is escaped. */
export function plainJson(value: unknown): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 2).replace(UNSAFE, (character) => character.split('').map(escaped).join(''));
}

/** Skin tones, joiners, keycaps and the choice of a picture form, which one terminal counts as cells and another does not. */
const EMOJI_TRIMMINGS = /\p{Emoji_Modifier}|\ufe0e|\ufe0f|\u20e3|\u200d(?=\p{Extended_Pictographic})/gu;

/** Each emoji as the single characters that it is made of, on whose widths terminals agree. */
export function withSimpleEmoji(text: string): string {
  return text.replace(EMOJI_TRIMMINGS, '');
}

function table(entries: string): Map<string, string> {
  return new Map(
    entries
      .trim()
      .split(/\s+/)
      .map((entry) => [entry.slice(0, 1), entry.slice(1)]),
  );
}

const SPELLINGS = table(String.raw`
  αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu µmu νnu ξxi
  πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda
  ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ℓell ℏhbar ℵaleph ℘wp ℜRe ℑIm ∞infinity ∂partial ∇nabla ∅emptyset
  ∑sum ∏prod ∐coprod ∫int ∬iint ∮oint √sqrt ∛cbrt ∀forall ∃exists ∄\nexists ¬not ∧\wedge ∨\vee
  ≤<= ⩽<= ≥>= ⩾>= ≠!= ≡\equiv ≢\not\equiv ≈\approx ∼~ ≃\simeq ≅\cong ≍\asymp ≪<< ≫>> ≲\lesssim ≳\gtrsim ≔:=
  ∈in ∉notin ∋\ni ⊂subset ⊆subseteq ⊊subsetneq ⊃supset ⊇supseteq ∪cup ∩cap ⋃bigcup ⋂bigcap ∖setminus
  ∣| ∤\nmid ∥\parallel ‖|| ⊥\perp ⊕\oplus ⊗\otimes ∘\circ ±+/- ∓-/+ ×\times ÷\div ·* ⋅* ∗\ast −- ′' ″'' °deg
  →-> ←<- ↔<-> ⇒==> ⟹==> ⇐<== ⇔<==> ⟺<==> ↦|-> ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ⟨\langle ⟩\rangle
  …... ⋯... ‘' ’' “" ”" ‐- ‑- –- —-- •* §S. ßss øo ØO łl ŁL æae œoe ıi ─- │| ✓ok
`);
const ACCENTS = table('\u0302hat \u0303tilde \u0304bar \u0305bar \u0307dot \u0308ddot \u030ccheck \u20d7vec \u0338not');
const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ';
const LOWERED = '₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ';
const BLACKBOARD = /[ℂℍℕℙℚℝℤ\u{1d538}-\u{1d56b}\u{1d7d8}-\u{1d7e1}]/u;
const NAME_LETTER = /^[À-ÖØ-öø-ɏ]$/;
const NOT_ASCII = new RegExp(`[${RAISED}]+|[${LOWERED}]+|\\P{M}\\p{M}+|\\P{ASCII}`, 'gu');

function spellScript(sign: string, run: string, next: string): string {
  const body = run.normalize('NFKC').replaceAll('−', '-');
  return /^\w$/.test(body) && !/[\p{L}\p{N}.]/u.test(next) ? sign + body : `${sign}(${body})`;
}

function spell(piece: string, inWord: boolean): string {
  if (/^\p{ASCII}$/u.test(piece)) return piece;
  const known = SPELLINGS.get(piece);
  if (known !== undefined) return known;
  if (/^\p{Zs}$/u.test(piece)) return ' ';
  const [base = '', ...marks] = piece.normalize('NFD');
  if (marks.length === 0) return BLACKBOARD.test(piece) ? `bb(${piece.normalize('NFKC')})` : codeFor(piece);
  // An accent in a name is spelling; on a lone letter it makes another symbol.
  if (inWord && NAME_LETTER.test(piece.normalize('NFC'))) return base;
  return marks.reduce(
    (inner, mark) => (ACCENTS.has(mark) ? `${ACCENTS.get(mark)}(${inner})` : inner + codeFor(mark)),
    spell(base, false),
  );
}

/** The same meaning in ASCII. A character with no known spelling shows its code. */
export function toAscii(text: string): string {
  return text.replace(NOT_ASCII, (piece: string, at: number) => {
    const before = text.slice(Math.max(0, at - 2), at);
    const after = text.slice(at + piece.length, at + piece.length + 2);
    if (RAISED.includes(piece.charAt(0)) && !/\p{M}/u.test(piece)) return spellScript('^', piece, after.charAt(0));
    if (LOWERED.includes(piece.charAt(0)) && !/\p{M}/u.test(piece)) return spellScript('_', piece, after.charAt(0));
    const inWord = /[a-z]{2}/i.test(before + after);
    const spelling = spell(piece, inWord);
    if (inWord && NAME_LETTER.test(piece.normalize('NFC'))) return spelling;
    // Spaces keep a spelling from fusing with its neighbours: αβ is not one name, x←1 is not x < -1, n≠1 is not n! = 1.
    const opensWord = /^\w/.test(spelling) && /(\w|\P{ASCII})$/u.test(before) && !/\s$/.test(before);
    const closesWord = /\w$/.test(spelling) && /^[\w]/.test(after) && !after.startsWith('_');
    const isSign = /^[←→↔↦≠±∓]$/.test(piece);
    const left = opensWord || (isSign && /\S$/.test(before));
    const right = closesWord || (isSign && /^\S/.test(after));
    return `${left ? ' ' : ''}${spelling}${right ? ' ' : ''}`;
  });
}

/** Whether there is somewhere to draw a screen and someone to press its keys. */
export function hasTerminal(): boolean {
  return !!process.stdin.isTTY && !!process.stdout.isTTY && process.env.TERM !== 'dumb';
}

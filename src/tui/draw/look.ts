const locale = process.env.LC_ALL || process.env.LC_CTYPE || process.env.LANG;

/** With no locale at all, as in most containers, the terminal is taken to speak UTF-8. */
export const isAscii: boolean = !!locale && !/utf-?8/i.test(locale);
const hasColour: boolean = !process.env.NO_COLOR;

/** Attributes, then colours. Only the terminal's own palette is used, so that its theme keeps them readable. */
const TONES = {
  bold: ['1', ''],
  dim: ['2', ''],
  accent: ['', '36'],
  heading: ['1', '36'],
  good: ['', '32'],
  bad: ['', '31'],
  urgent: ['1', '35'],
  quoted: ['4', '31'],
  inverse: ['7', ''],
  found: ['7', '33'],
  alarm: ['1;7', '31'],
  call: ['1;7', '35'],
  badge: ['1;7', '36'],
} as const;
export type Tone = keyof typeof TONES;

export function toned(text: string, tone: Tone | undefined): string {
  if (!tone) return text;
  const [attributes, colour] = TONES[tone];
  const codes = [...attributes.split(';'), hasColour && colour].filter(Boolean);
  return codes.length > 0 ? `${codes.map((code) => `\x1b[${code}m`).join('')}${text}\x1b[0m` : text;
}

const GLYPHS = {
  pointer: '▌>',
  link: '›>',
  dot: '·-',
  more: '…~',
  rule: '─-',
  strongRule: '━=',
  bar: '│|',
  topLeft: '╭+',
  topRight: '╮+',
  bottomLeft: '╰+',
  bottomRight: '╯+',
  full: '●*',
  half: '◐o',
  empty: '○.',
  square: '■#',
  hollow: '□%',
  cross: '×x',
  tick: '✓+',
  up: '▲^',
  down: '▼v',
  spent: '▰#',
  reserved: '▱+',
  free: '▱.',
} as const;

export const glyph = Object.fromEntries(
  Object.entries(GLYPHS).map(([name, pair]) => [name, pair.charAt(isAscii ? 1 : 0)]),
) as Record<keyof typeof GLYPHS, string>;

import { stripVTControlCharacters } from 'node:util';
import type { Layer } from './draw/frame.ts';
import { blank, type Line, padded, span, wrap } from './draw/lines.ts';

interface Term {
  word: string;
  meaning: string;
  /** How it is known on the screen. */
  sign: RegExp;
}

/** Each meaning fits one row of 80 columns. */
export const TERMS: Term[] = [
  { word: 'root', sign: /\broot\b/, meaning: 'the conjecture itself. All other statements serve it.' },
  { word: 'GREEN', sign: /\bGREEN\b/, meaning: 'under 70% of the cap is spent. Then come AMBER and RED.' },
  { word: 'Contract', sign: /\bContract\b/, meaning: 'the exact statement and its definitions. Referees hold to it.' },
  {
    word: 'gate',
    sign: /\bG\d+\b|\bgates?\b/,
    meaning: 'a question that only you decide, such as G1. Press g to open it.',
  },
  { word: 'rung', sign: /\brungs?\b/, meaning: 'a special case to prove on the way. The rungs make a ladder.' },
  { word: 'goal', sign: /\bgoals?\b/, meaning: 'a lemma that an attempt lacked. A fresh Prover tries it alone.' },
  { word: 'Triage', sign: /\bTriage\b/, meaning: "a model that rules whether a referee's objection stands." },
  {
    word: 'frozen',
    sign: /(?<!\b0 )\bfrozen\b/,
    meaning: 'passed by five blind model referees: evidence, not a guarantee.',
  },
  { word: 'old rules', sign: /\bold rules\b/, meaning: 'refereed by an earlier version of Belay, under its rules.' },
];

const WORD_COLUMN = 10;

/** In a replay, says what each of Belay's words means once it has come onto the screen. The newest come first. */
export class Guide {
  private met: Term[] = [];

  /** Says whether the layers showed a word for the first time. */
  notice(layers: Layer[]): boolean {
    if (this.met.length === TERMS.length) return false;
    const text = stripVTControlCharacters(layers.flatMap(({ rows }) => rows).join('\n'));
    const fresh = TERMS.filter((term) => !this.met.includes(term) && term.sign.test(text));
    this.met = [...fresh, ...this.met];
    return fresh.length > 0;
  }

  /** Whole meanings only, in at most `height` rows. */
  lines(width: number, height: number): Line[] {
    const lines: Line[] = [];
    for (const { word, meaning } of this.met) {
      const rows = wrap([span(meaning)], width - WORD_COLUMN - 1);
      if (lines.length + rows.length > height) break;
      const name = padded([span(word, 'heading')], WORD_COLUMN);
      lines.push(...rows.map((row, index) => [blank(1), ...(index === 0 ? name : [blank(WORD_COLUMN)]), ...row]));
    }
    return lines;
  }
}

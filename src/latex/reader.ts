const COMMAND = /\\(?:[A-Za-z]+|[\s\S])/y;
const DEFINED_NAME = /\\(?:[A-Za-z@]+|[\s\S])/y;
const NEXT_COMMAND = new RegExp(COMMAND, 'g');
const NEXT_INTERNAL = new RegExp(DEFINED_NAME, 'g');
const SPACE = /[ \t]*(?:\n[ \t]*)?/y;
const MAX_OPTION_LENGTH = 2000;

/** What ends a formula, by what begins it. */
export const FORMULA_CLOSERS: Record<string, string> = { $: '$', $$: '$$', '\\(': '\\)', '\\[': '\\]' };

/**
 * The one LaTeX reader, for input, screen and paper. It takes commands and arguments as TeX does, on demand, and builds
 * no tree. A method that finds nothing returns undefined and does not move.
 */
export class TexReader {
  readonly text: string;
  at: number;
  /** Remembered so that many stray braces cost one scan of the text, not one each. */
  private unclosed: Set<number> | undefined;

  constructor(text: string, at = 0) {
    this.text = text;
    this.at = at;
  }

  /** `pattern` must be sticky. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  /** Moves past the next match of a global pattern. */
  find(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = found.index + found[0].length;
    return found;
  }

  /** Each command from here on, with the reader just past its name. In a package, `@` is a letter. */
  *commands(inPackage = false): Generator<{ name: string; start: number }> {
    const pattern = inPackage ? NEXT_INTERNAL : NEXT_COMMAND;
    for (let found = this.find(pattern); found; found = this.find(pattern)) {
      yield { name: found[0].slice(1), start: found.index };
    }
  }

  /** What comes before `closer`, passing over escaped characters and what `opener` nests. */
  upTo(closer: string, opener = '{'): string | undefined {
    const { text } = this;
    for (let at = this.at, depth = 0; at < text.length; at++) {
      if (text.startsWith(closer, at) && (depth === 0 || (opener === '{' && closer.startsWith('\\')))) {
        const passed = text.slice(this.at, at);
        this.at = at + closer.length;
        return passed;
      }
      if (closer === '$' && text.startsWith('\n\n', at)) break;
      // A title may hold an interval.
      if (closer === ']' && text[at] === '$') at = Math.max(at, text.indexOf('$', at + 1));
      else if (text.startsWith(opener, at)) depth++;
      else if (depth > 0 && text.startsWith(opener === '{' ? '}' : closer, at)) depth--;
      if (text[at] === '\\') at++;
    }
    return undefined;
  }

  star(): boolean {
    return this.afterSpace(() => this.take(/\*/y)) !== undefined;
  }

  group(): string | undefined {
    return this.afterSpace(() => {
      const start = this.at;
      if (this.text[start] !== '{' || this.unclosed?.has(start)) return undefined;
      const open: number[] = [];
      for (let at = start; at < this.text.length; at++) {
        const character = this.text[at];
        if (character === '\\') at++;
        else if (character === '{') open.push(at);
        else if (character === '}' && open.pop() === start) {
          this.at = at + 1;
          return this.text.slice(start + 1, at);
        }
      }
      this.unclosed = new Set(open);
      return undefined;
    });
  }

  option(): string | undefined {
    return this.afterSpace(() => {
      if (this.text[this.at] !== '[') return undefined;
      const ahead = this.text.slice(this.at + 1, this.at + MAX_OPTION_LENGTH);
      const option = ahead.includes(']') ? new TexReader(ahead).upTo(']') : undefined;
      if (option !== undefined) this.at += option.length + 2;
      return option;
    });
  }

  /** A group's content, or one token. */
  argument(): string | undefined {
    return this.group() ?? this.afterSpace(() => this.take(COMMAND) ?? this.take(/[^{}\s\\]/uy));
  }

  /** The `name` of `\name` or `{\name}`, where `@` is a letter. */
  name(): string | undefined {
    return this.afterSpace(() => {
      const written = (this.group() ?? this.take(DEFINED_NAME))?.trim();
      return written?.startsWith('\\') ? written.slice(1) : undefined;
    });
  }

  private afterSpace(read: () => string | undefined): string | undefined {
    const start = this.at;
    this.take(SPACE);
    const found = read();
    if (found === undefined) this.at = start;
    return found;
  }
}

/** TeX sets a space after a comma. Without it, the list `1,121,169` would read as one number. */
export function spaceNumberLists(formula: string): string {
  return formula.replace(/\d[\d,]*/g, (run) =>
    /,\d{3}(?!\d)/.test(run) && !/,0\d/.test(run) ? run.replace(/,(?=\d)/g, ', ') : run,
  );
}

import type { TexReader } from './reader.ts';

const PRIMITIVE =
  /^if(|x|cat|num|dim|odd|case|[vhm]mode|inner|void|[hv]box|eof|defined|csname|pdf|xetex|luatex|@[A-Za-z@]+)$/;

/** Follows `\iffalse`, `\iftrue`, `\if0` and switches made by `\newif`. Any other test keeps both of its branches. */
export class Conditionals {
  private readonly switches = new Map<string, boolean | undefined>([
    ['iftrue', true],
    ['iffalse', false],
  ]);
  /** For each open conditional, whether its value was known, and how many were met before it. */
  private open: { isKnown: boolean; index: number }[] = [];
  private met = 0;

  /** Acts on the command just read. True means: drop it, and all that the reader has now passed. */
  follow(command: string, reader: TexReader): boolean | 'unclosed' {
    if (command === 'newif') {
      this.switches.set(reader.name() ?? '', false);
      return true;
    }
    const [, name, setting] = /^(.+)(true|false)$/.exec(command) ?? [];
    if (this.switches.has(`if${name}`) && !this.switches.has(command)) {
      // Set under a test that is not followed, its value is not known either.
      this.switches.set(`if${name}`, this.open.at(-1)?.isKnown === false ? undefined : setting === 'true');
      return true;
    }
    if (command === 'fi') return this.open.pop()?.isKnown ?? false;
    if (command === 'else') return this.open.at(-1)?.isKnown ? this.skipBranch(reader) : false;
    const value = command === 'if' && reader.take(/ ?0(?!0)/y) ? false : this.switches.get(command);
    if (value === undefined && !this.switches.has(command) && !PRIMITIVE.test(command)) return false;
    this.open.push({ isKnown: value !== undefined, index: this.met++ });
    return value === false ? this.skipBranch(reader) : value === true;
  }

  /** The present point of the reading, for `maySkip` and `closeSince`. */
  mark(): number {
    return this.met;
  }

  /** Whether TeX, having come to the mark, might pass over the command just read. */
  maySkip(mark: number, reader: TexReader): boolean {
    const open = this.open.filter(({ index }) => index >= mark);
    // A package's test, such as `\ifdraft` or `\ifthenelse`, shows only by the end of its branch.
    const [, branchEnd] = /^\s*(\}|\\(?:fi|else)\b)/.exec(reader.text.slice(reader.at, reader.at + 100)) ?? [];
    return open.some(({ isKnown }) => !isKnown) || branchEnd === '}' || (branchEnd !== undefined && open.length === 0);
  }

  /** For a text that ends before its `\fi`. */
  closeSince(mark: number): void {
    this.open = this.open.filter(({ index }) => index < mark);
  }

  /** A package's tests end with it, even those whose `\fi` was hidden in a macro. */
  within(read: () => void): void {
    const outer = this.open;
    this.open = [];
    read();
    this.open = outer;
  }

  private skipBranch(reader: TexReader): true | 'unclosed' {
    let depth = 0;
    for (const { name: command } of reader.commands(true)) {
      if (command === 'newif') reader.name();
      else if (this.switches.has(command) || PRIMITIVE.test(command)) depth++;
      else if (command === 'else' && depth === 0) return true;
      else if (command === 'fi' && depth-- === 0) {
        this.open.pop();
        return true;
      }
    }
    return 'unclosed';
  }
}

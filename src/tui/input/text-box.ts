import type { Size } from '../draw/frame.ts';
import { blank, graphemes, type Line, rowStarts, span, widthOf, wrap } from '../draw/lines.ts';
import { completePath } from './complete-path.ts';
import type { Dialog } from './dialogs.ts';
import type { Action, Scope } from './keys.ts';

export interface TextBoxOptions {
  title: string;
  text?: string;
  /** Enter then makes a new line. */
  long?: boolean;
  /** Tab then completes it. */
  isPath?: boolean;
  /** Shown above the text. */
  question?: string;
  close(text: string, accepted: boolean): void;
  editOutside(text: string, done: (text: string) => void): void;
}

/** Characters on each side of the cursor that are laid out: more than a screen, however long the text. */
const REACH = 12_000;
const MOST_COMPLETIONS = 100;
const drawnWidth = (text: string): number => widthOf(span(text).text);

export class TextBox implements Dialog {
  readonly title: string;
  readonly scopes: Scope[];
  private text: string;
  private at: number;
  private width = 80;
  private completions = '';

  constructor(private readonly options: TextBoxOptions) {
    this.title = options.title;
    this.scopes = [options.long ? 'text' : 'line', ...(options.isPath ? ['path' as const] : []), 'typing'];
    this.text = options.text ?? '';
    this.at = options.long ? 0 : this.text.length;
  }

  type(text: string): void {
    this.replace(this.at, this.at, text.replace(/\r\n?/g, '\n'));
  }

  private replace(start: number, end: number, text = ''): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
    this.at = start + text.length;
    this.completions = '';
  }

  private complete(): void {
    const { path, names } = completePath(this.text.slice(0, this.at));
    this.replace(0, this.at, path);
    if (names.length !== 1) this.completions = names.slice(0, MOST_COMPLETIONS).join('  ') || 'No file begins so.';
  }

  private lineStart(at: number): number {
    return at <= 0 ? 0 : this.text.lastIndexOf('\n', at - 1) + 1;
  }

  private lineEnd(): number {
    const end = this.text.indexOf('\n', this.at);
    return end < 0 ? this.text.length : end;
  }

  /** Where the rows near the cursor start and end, and which of them holds it. */
  private rows(): { rows: [number, number][]; current: number } {
    let offset = Math.max(this.lineStart(this.at - REACH), this.at - 2 * REACH);
    const rows: [number, number][] = [];
    for (const line of this.text.slice(offset, this.at + REACH).split('\n')) {
      const starts = rowStarts(line, this.width, drawnWidth);
      for (const [index, start] of starts.entries())
        rows.push([offset + start, offset + (starts[index + 1] ?? line.length)]);
      offset += line.length + 1;
    }
    return { rows, current: rows.findLastIndex(([start]) => start <= this.at) };
  }

  private rowAway(step: number): number {
    const { rows, current } = this.rows();
    const [start, end] = rows[current + step] ?? [this.at, this.at];
    const column = graphemes(this.text.slice(rows[current]?.[0], this.at)).length;
    return start + graphemes(this.text.slice(start, end).trimEnd()).slice(0, column).join('').length;
  }

  private next(): string {
    return graphemes(this.text.slice(this.at, this.at + 32))[0] ?? '';
  }

  act(action: Action): void {
    const { at, text, options } = this;
    const recent = text.slice(Math.max(0, at - 200), at);
    const before = at - (graphemes(recent).at(-1)?.length ?? 0);
    const after = at + this.next().length;
    const moves: Partial<Record<Action, () => number>> = {
      left: () => before,
      right: () => after,
      up: () => this.rowAway(-1),
      down: () => this.rowAway(1),
      'line-start': () => this.lineStart(at),
      'line-end': () => this.lineEnd(),
    };
    const edits: Partial<Record<Action, () => void>> = {
      erase: () => this.replace(before, at),
      delete: () => this.replace(at, after),
      'erase-word': () => this.replace(at - (/\S*\s*$/.exec(recent)?.[0].length ?? 0), at),
      'erase-start': () => this.replace(this.lineStart(at), at),
      'erase-end': () => this.replace(at, Math.max(after, this.lineEnd())),
      complete: () => this.complete(),
      'new-line': () => this.type('\n'),
      editor: () =>
        options.editOutside(text, (edited) => this.replace(0, this.text.length, options.long ? edited : edited.trim())),
      accept: () => options.close(text, true),
      cancel: () => options.close(text, false),
    };
    this.at = moves[action]?.() ?? at;
    edits[action]?.();
  }

  lines({ width, height }: Size): Line[] {
    this.width = width - 3;
    const { question, long } = this.options;
    const asked = question ? [...wrap([span(question, 'bold')], this.width), []] : [];
    const { rows, current } = this.rows();
    const count = Math.max(1, Math.min(height - asked.length, Math.max(rows.length, long ? 5 : 1)));
    const top = Math.max(0, Math.min(current - Math.floor(count / 2), rows.length - count));
    const body = Array.from({ length: count }, (_, index): Line => {
      const [start, end] = rows[top + index] ?? [0, 0];
      if (top + index !== current) return [span(this.text.slice(start, end).trimEnd())];
      const under = this.at < end ? this.next() : '';
      const rest = this.text.slice(this.at + under.length, end).trimEnd();
      return [span(this.text.slice(start, this.at)), span(under || ' ', 'inverse'), span(rest)];
    });
    const offered = this.completions ? wrap([span(this.completions, 'dim')], this.width) : [];
    return [...asked, ...body, ...offered].map((line) => [blank(1), ...line]);
  }
}

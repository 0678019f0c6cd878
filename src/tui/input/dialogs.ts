import { oneLine } from '../../text/format.ts';
import type { Size } from '../draw/frame.ts';
import { blank, type Line, padded, retone, span, widthOf, wrap } from '../draw/lines.ts';
import { glyph } from '../draw/look.ts';
import type { Action, Scope } from './keys.ts';

/** A question at the foot of the screen. While one is open it gets every key. */
export interface Dialog {
  title: string;
  scopes: Scope[];
  lines(room: Size): Line[];
  act(action: Action): void;
  type?(text: string): void;
}

export interface Option {
  id: string;
  label: string;
  detail?: string;
}

export function selected(line: Line, width: number, isSelected: boolean): Line {
  return isSelected
    ? [span(glyph.pointer, 'accent'), ...retone(padded(line, width - 1), 'inverse')]
    : [blank(1), ...line];
}

export function around<Item>(items: Item[], index: number, count: number): Item[] {
  const top = Math.max(0, Math.min(index - Math.floor(count / 2), items.length - count));
  return items.slice(top, top + count);
}

abstract class Picker {
  protected index = 0;

  constructor(
    readonly title: string,
    protected readonly options: Option[],
    private readonly done: (id: string | undefined) => void,
  ) {}

  protected offered(): Option[] {
    return this.options;
  }

  act(action: Action): void {
    const offered = this.offered();
    const step = action === 'down' ? 1 : action === 'up' ? -1 : 0;
    this.index = (this.index + step + offered.length) % offered.length || 0;
    if (action === 'cancel') this.done(undefined);
    if (action === 'accept' && offered.length > 0) this.done(offered[this.index]?.id);
  }
}

/** One row an option, narrowed by typing. */
export class Menu extends Picker implements Dialog {
  readonly scopes: Scope[] = ['menu'];
  private filter = '';

  protected override offered(): Option[] {
    const wanted = this.filter.trim().toLowerCase();
    const rank = ({ id, label }: Option): number => {
      const name = id.toLowerCase();
      return [name === wanted, name.startsWith(wanted), `${name} ${label.toLowerCase()}`.includes(wanted)].indexOf(
        true,
      );
    };
    return this.options.filter((option) => rank(option) >= 0).sort((a, b) => rank(a) - rank(b));
  }

  type(text: string): void {
    this.filter += oneLine(text) || ' ';
    this.index = 0;
  }

  override act(action: Action): void {
    if (action === 'erase') this.filter = this.filter.slice(0, -1);
    if (action === 'erase-start') this.filter = '';
    super.act(action);
  }

  lines({ width, height }: Size): Line[] {
    const column = Math.max(...this.options.map(({ id }) => widthOf(id))) + 2;
    const rows = this.offered().map(({ id, label }, index) =>
      selected([...padded([span(id, 'bold')], column), span(label)], width, index === this.index),
    );
    const count = Math.min(height - 1, 12, Math.max(1, this.options.length));
    const shown = rows.length > 0 ? around(rows, this.index, count) : [[span(' Nothing matches.', 'dim')]];
    const tally = span(`  ${rows.length} of ${this.options.length}; type to narrow`, 'dim');
    const filler = Array.from({ length: count - shown.length }, (): Line => []);
    return [[span(` ${this.filter}`), span(' ', 'inverse'), tally], ...shown, ...filler];
  }
}

/** A few options, each with its detail. The selected one is shown as fully as there is room for. */
export class List extends Picker implements Dialog {
  readonly scopes: Scope[] = ['list'];

  lines({ width, height }: Size): Line[] {
    const blocks = this.options.map(({ label, detail }, index) => {
      const isSelected = index === this.index;
      const details = detail ? wrap([span(oneLine(detail), isSelected ? undefined : 'dim')], width - 4) : [];
      return [
        ...wrap([span(label, 'bold')], width - 2).map((line) => selected(line, width, isSelected)),
        ...details.slice(0, isSelected ? height : 2).map((line) => [blank(3), ...line]),
        [],
      ];
    });
    const start = blocks.slice(0, this.index).flat().length;
    const end = start + (blocks[this.index]?.length ?? 0);
    return blocks.flat().slice(Math.min(start, Math.max(0, end - height)));
  }
}

export function confirmation(title: string, text: Line[], handlers: Partial<Record<Action, () => void>>): Dialog {
  return {
    title,
    scopes: ['confirm', ...(handlers.edit ? ['revise' as const] : []), ...(handlers.note ? ['annotate' as const] : [])],
    lines: ({ width }) => text.flatMap((line) => wrap(line, width - 2)).map((line) => [blank(1), ...line]),
    act: (action) => handlers[action]?.(),
  };
}

import { edges, type Heading, type Layer, type Place, paneLayers, type Size } from './draw/frame.ts';
import { blank, type Line, lineWidth, padded, retone, span, spread, textOf, wrap } from './draw/lines.ts';
import { glyph } from './draw/look.ts';
import type { Entry, Pane } from './page.ts';

interface Row {
  /** Of a clipped entry, missing until it is first needed. */
  line?: Line;
  entry: Entry;
}

/** Longer rows of prose are hard to read. */
const WIDEST_PROSE = 130;

export function linesOf(entry: Entry, width: number): Line[] {
  const { text, lead = [], right = [], clip } = { ...entry, ...entry.late?.() };
  if (clip) return [spread([...lead, ...text], right, width)];
  const indent = lineWidth(lead);
  const room = Math.max(4, Math.min(width, WIDEST_PROSE) - indent);
  const all = right.length > 0 ? [...text, blank(2), ...right] : text;
  return wrap(all, room).map((line, index) => [...(index === 0 ? lead : [blank(indent)]), ...line]);
}

function matchesIn(text: string, query: string): RegExpExecArray[] {
  return query ? [...text.matchAll(new RegExp(query.replace(/[^\w\s]/g, '\\$&'), 'gi'))] : [];
}

/** A pane's rows, its selection and how far it is scrolled. Rows are laid out again only when their stamp changes. */
export class PaneView {
  rows: Row[] = [];
  height = 1;
  private top = 0;
  /** The first row of each entry that can be selected. */
  private stops: number[] = [];
  private cursor?: number;
  private found = -1;
  private stamp?: { pane: Pane; rest: string; width: number };
  private isScrolledAway = false;
  /** Until the person moves it, the selection goes where the work is. */
  private isTouched = false;
  private mustReveal = false;
  private painted?: { rows: Row[]; look: string; layers: Layer[] };

  get selected(): Entry | undefined {
    return this.rows[this.cursor ?? -1]?.entry;
  }

  /** A selection that has scrolled out of sight is not acted on. */
  get selectedInSight(): Entry | undefined {
    return this.cursor !== undefined && this.inSight(this.cursor) ? this.selected : undefined;
  }

  update(pane: Pane, { width, height }: Size): void {
    const rest = `${width}/${pane.stamp?.()}`;
    if (this.stamp?.pane === pane && this.stamp.rest === rest) return;
    const [key, place] = [this.selected?.key, this.stops.indexOf(this.cursor ?? -1)];
    const offset = this.selectedInSight && this.top > 0 ? (this.cursor ?? 0) - this.top : undefined;
    const wasInSight = !!this.selectedInSight;
    this.stamp = { pane, rest, width: width - 2 };
    [this.rows, this.stops] = [[], []];
    for (const entry of pane.entries({ width: width - 2, height })) {
      if (entry.key !== undefined) this.stops.push(this.rows.length);
      if (entry.clip) this.rows.push({ entry });
      else for (const line of linesOf(entry, width - 2)) this.rows.push({ line, entry });
    }
    const stopWhere = (test: (entry: Entry) => unknown): number | undefined =>
      this.stops.find((stop) => test((this.rows[stop] as Row).entry));
    if (this.isTouched) {
      this.cursor = stopWhere((entry) => entry.key === key) ?? this.stops[Math.max(0, place)] ?? this.stops.at(-1);
      if (offset !== undefined) this.top = (this.cursor ?? 0) - offset;
      this.mustReveal = wasInSight;
    } else {
      const first = stopWhere((entry) => entry.first);
      this.cursor = first ?? this.stops[0];
      this.mustReveal = first !== undefined;
    }
  }

  private lineOf(row: Row | undefined): Line {
    if (!row) return [];
    row.line ??= linesOf(row.entry, this.stamp?.width ?? 0)[0];
    return row.line ?? [];
  }

  private inSight(row: number): boolean {
    return row >= this.top && row < this.top + this.height;
  }

  private get lastTop(): number {
    return Math.max(0, this.rows.length - this.height);
  }

  private setTop(top: number): void {
    this.top = Math.max(0, Math.min(top, this.lastTop));
  }

  private reveal(row: number): void {
    let end = row;
    while (this.rows[end + 1]?.entry === this.rows[row]?.entry && end + 1 < this.rows.length) end++;
    this.setTop(Math.min(row, Math.max(this.top, end - this.height + 1)));
  }

  select(place: number): void {
    this.isTouched = true;
    this.cursor = this.stops.at(place) ?? this.cursor;
    if (this.cursor !== undefined) this.reveal(this.cursor);
  }

  /** To the next link, however far, and round again from the last. */
  jump(step: number): void {
    if (this.stops.length > 0) this.select((this.stops.indexOf(this.cursor ?? -1) + step) % this.stops.length);
  }

  scroll(rows: number): void {
    this.isTouched = true;
    this.setTop(this.top + rows);
    this.isScrolledAway = this.top < this.lastTop;
    if (this.selectedInSight) return;
    const seen = this.stops.filter((stop) => this.inSight(stop));
    this.cursor = seen.at(rows > 0 ? 0 : -1) ?? this.cursor;
  }

  /** To the next link if it is near; otherwise the text moves, so that nothing between two links is skipped. */
  move(step: 1 | -1): void {
    const from = this.selectedInSight ? (this.cursor ?? 0) : step > 0 ? this.top - 1 : this.top + this.height;
    const next = step > 0 ? this.stops.find((stop) => stop > from) : this.stops.findLast((stop) => stop < from);
    if (next !== undefined && (this.inSight(next) || this.inSight(next - step))) this.select(this.stops.indexOf(next));
    else this.scroll(step);
  }

  toEnd(step: 1 | -1): void {
    this.select(step > 0 ? -1 : 0);
    this.scroll(step * this.rows.length);
  }

  /** Goes to the next match, round the end if need be. With step 0, to the first from the top of the pane. */
  find(query: string, step: 0 | 1 | -1): string {
    const textAt = (index: number): string => textOf(this.lineOf(this.rows[index])).trim();
    const hits = this.rows.flatMap(({ entry }, index) => {
      const own = textAt(index);
      const wrapped = this.rows[index + 1]?.entry === entry ? `${own} ${textAt(index + 1)}` : own;
      return (matchesIn(wrapped, query)[0]?.index ?? own.length) < own.length ? [index] : [];
    });
    const from = step === 0 ? this.top - 1 : this.found;
    const hit =
      step < 0 ? (hits.findLast((row) => row < from) ?? hits.at(-1)) : (hits.find((row) => row > from) ?? hits[0]);
    if (hit === undefined) return `No "${query}" in this pane.`;
    [this.found, this.isTouched] = [hit, true];
    if (!this.inSight(hit)) this.scroll(hit - Math.floor(this.height / 3) - this.top);
    this.cursor = this.stops.find((stop) => this.rows[stop]?.entry === this.rows[hit]?.entry) ?? this.cursor;
    return `Match ${hits.indexOf(hit) + 1} of ${hits.length}`;
  }

  /** Where the rows in sight stand among all, unless they are all. */
  private position(): string {
    const { top, height, rows } = this;
    if (rows.length <= height || (this.stamp?.pane.follows && !this.isScrolledAway)) return '';
    const arrows = (top > 0 ? glyph.up : '') + (top < this.lastTop ? glyph.down : '');
    return `${arrows} ${top + height}/${rows.length}`;
  }

  /** Painted again only when something that shows has changed. */
  layers(place: Place, heading: Heading, query: string): Layer[] {
    const look = (): string => JSON.stringify([place, heading, query, this.top, this.cursor, this.isScrolledAway]);
    if (this.painted?.rows === this.rows && this.painted.look === look()) return this.painted.layers;
    const edge = edges(heading.boxed);
    const lines = this.lines(
      { width: place.width - edge.width, height: place.height - edge.height },
      heading.focused,
      query,
    );
    const [position, { note = [] }] = [this.position(), heading];
    const noted = position ? [...note, span(`${note.length > 0 ? '  ' : ''}${position}`, 'dim')] : note;
    const layers = paneLayers(this.stamp?.pane.id ?? '', place, { ...heading, note: noted }, lines);
    this.painted = { rows: this.rows, look: look(), layers };
    return layers;
  }

  private lines({ width, height }: Size, focused: boolean, query: string): Line[] {
    const keepsCursor = this.mustReveal || (height !== this.height && this.isTouched && this.selectedInSight);
    [this.height, this.mustReveal] = [height, false];
    // A stream moves up by a few rows at a time, which is easier to read and leaves most rows unchanged.
    const leap = Math.ceil(height / 3);
    if (this.stamp?.pane.follows && !this.isScrolledAway) this.top = Math.ceil(this.lastTop / leap) * leap;
    else this.setTop(this.top);
    if (keepsCursor && this.cursor !== undefined) this.reveal(this.cursor);
    return this.rows.slice(this.top, this.top + height).map((row) => {
      const [line, { entry }] = [this.lineOf(row), row];
      const isSelected = entry === this.selected && (focused || !!this.stamp?.pane.leads);
      let shown = isSelected && focused ? retone(padded(line, width - 2), 'inverse') : line;
      for (const { index, 0: match } of matchesIn(textOf(shown), query)) {
        shown = retone(shown, isSelected && focused ? 'bold' : 'found', index, index + match.length);
      }
      return [isSelected ? span(glyph.pointer, focused ? 'accent' : 'dim') : blank(1), ...shown];
    });
  }
}

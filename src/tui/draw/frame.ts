import { fit, type Line, lineWidth, paint, span } from './lines.ts';
import { glyph } from './look.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Place extends Size {
  left: number;
  top: number;
}

/** A rectangle of finished rows. A boxed one has its top edge as its first row, and Ink draws the other three. */
export interface Panel extends Place {
  id: string;
  rows: string[];
  box?: 'focused' | 'plain';
}

export interface Frame extends Size {
  panels: Panel[];
}

/** A small terminal cannot spare the cells that boxes take, so its panes have only a rule on top. */
export function hasBoxes({ width, height }: Size): boolean {
  return width >= 100 && height >= 30;
}

export function edges(boxed: boolean): Size {
  return boxed ? { width: 2, height: 2 } : { width: 0, height: 1 };
}

export interface Heading {
  title: string;
  note?: Line;
  focused: boolean;
  boxed: boolean;
}

function topEdge({ title, note = [], focused, boxed }: Heading, width: number): Line {
  const tone = focused ? 'accent' : 'dim';
  const rule = focused ? glyph.strongRule : glyph.rule;
  const [open, close] = boxed ? [glyph.topLeft + rule, rule + glyph.topRight] : [rule, rule];
  const room = width - open.length - close.length;
  const name = fit([span(` ${title} `, focused ? 'heading' : 'bold')], room);
  const left = room - lineWidth(name);
  // Whole parts only, since half a figure would mislead.
  const kept = note.filter((_, index) => lineWidth(note.slice(0, index + 1)) <= left - 2);
  const aside = kept.length > 0 ? [span(' '), ...kept, span(' ')] : [];
  const between = rule.repeat(Math.max(0, left - lineWidth(aside)));
  return [span(open, tone), ...name, span(between, tone), ...aside, span(close, tone)];
}

export function titledPanel(id: string, place: Place, heading: Heading, lines: Line[]): Panel {
  const edge = edges(heading.boxed);
  const body = lines
    .slice(0, Math.max(0, place.height - edge.height))
    .map((line) => fit(line, place.width - edge.width));
  const box = heading.boxed ? (heading.focused ? 'focused' : 'plain') : undefined;
  return { id, ...place, box, rows: [topEdge(heading, place.width), ...body].map(paint) };
}

export function barePanel(id: string, top: number, width: number, lines: Line[]): Panel {
  return { id, left: 0, top, width, height: lines.length, rows: lines.map((line) => paint(fit(line, width))) };
}

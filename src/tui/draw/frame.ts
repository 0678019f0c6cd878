import { blank, fit, type Line, lineWidth, paint, span, widthOf } from './lines.ts';
import { glyph, toned } from './look.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Place extends Size {
  left: number;
  top: number;
}

/** Finished rows at a place on the screen. A later layer covers an earlier one, except where its row is empty. */
export interface Layer {
  id: string;
  left: number;
  top: number;
  rows: string[];
}

export interface Frame extends Size {
  layers: Layer[];
}

export function isSameLayer(a: Layer, b: Layer | undefined): boolean {
  if (a === b) return true;
  const isThere = a.id === b?.id && a.left === b.left && a.top === b.top && a.rows.length === b.rows.length;
  return isThere && a.rows.every((row, index) => row === b.rows[index]);
}

export function isSameFrame(a: Frame, b: Frame): boolean {
  const isAlike = a.width === b.width && a.height === b.height && a.layers.length === b.layers.length;
  return isAlike && a.layers.every((layer, index) => isSameLayer(layer, b.layers[index]));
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

/**
 * Most of a frame's time goes on Ink's parsing of each different string, character by character. So each span goes
 * into the layer of the column where it starts: padding is never parsed, and a word that repeats is parsed once.
 */
export function textLayers(id: string, { left, top, width }: Omit<Place, 'height'>, lines: Line[]): Layer[] {
  const layers = new Map<number, Layer>();
  for (const [row, line] of lines.entries()) {
    let column = left;
    for (const { text, tone } of fit(line, width)) {
      const shown = tone ? text : text.replace(/^ +| +$/g, '');
      const start = column + text.indexOf(shown);
      column += widthOf(text);
      if (!shown) continue;
      const layer = layers.get(start) ?? { id: `${id}/${start}`, left: start, top: top + row, rows: [] };
      layers.set(start, layer);
      while (layer.top + layer.rows.length <= top + row) layer.rows.push('');
      layer.rows[top + row - layer.top] += toned(shown, tone);
    }
  }
  return [...layers.values()];
}

export function paneLayers(id: string, { left, top, width, height }: Place, heading: Heading, lines: Line[]): Layer[] {
  const { title, note = [], focused, boxed } = heading;
  const edge = edges(boxed);
  const inset = edge.width / 2;
  const drawn = (text: string): string => toned(text, focused ? 'accent' : 'dim');
  const between = (first: string, middle: string, last: string): string[] =>
    boxed ? [first, ...Array<string>(Math.max(0, height - 2)).fill(middle), last] : [first];
  const rule = (character: string): string => drawn(character.repeat(width - edge.width));
  const side = (upper: string, lower: string): string[] => between(drawn(upper), drawn(glyph.bar), drawn(lower));
  const layer = (part: string, across: number, down: number, rows: string[]): Layer => ({
    id: `${id}/${part}`,
    left: left + across,
    top: top + down,
    rows,
  });

  const room = width - edge.width - 2;
  const name = fit([span(` ${title} `, focused ? 'heading' : 'bold')], room);
  // Whole parts only, since half a figure would mislead.
  const kept = note.filter((_, index) => lineWidth(note.slice(0, index + 1)) <= room - lineWidth(name) - 2);
  const aside = kept.length > 0 ? [blank(1), ...kept, blank(1)] : [];
  const body = lines.slice(0, Math.max(0, height - edge.height));
  return [
    layer('rules', inset, 0, between(rule(focused ? glyph.strongRule : glyph.rule), '', rule(glyph.rule))),
    layer('title', inset + 1, 0, [paint(name)]),
    layer('note', width - inset - 1 - lineWidth(aside), 0, [paint(aside)]),
    ...textLayers(id, { left: left + inset, top: top + 1, width: width - edge.width }, body),
    ...(boxed
      ? [
          layer('left', 0, 0, side(glyph.topLeft, glyph.bottomLeft)),
          layer('right', width - 1, 0, side(glyph.topRight, glyph.bottomRight)),
        ]
      : []),
  ];
}

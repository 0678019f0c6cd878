import { dollars, oneLine } from '../../text/format.ts';
import { type Line, type Span, span } from '../draw/lines.ts';
import { glyph, type Tone } from '../draw/look.ts';
import type { Entry, Page, Pane, Route } from '../page.ts';
import type { Watch } from '../watch.ts';

export const GAP: Entry = { text: [] };
export const DOT = ` ${glyph.dot} `;

export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(DOT);
}

export function remark(text: string, tone: Tone = 'dim'): Entry {
  return { text: [span(text, tone)] };
}

/** A line too long for the pane goes on under its own indentation, which in Lean carries meaning. */
export function code(text: string): Entry[] {
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => {
      const [indent = ''] = /^ {0,16}/.exec(line) ?? [];
      return { lead: [span(indent)], text: [span(line.slice(indent.length))] };
    });
}

export function verbatim(text: string, tone?: Tone): Entry[] {
  return text.split(/\r?\n/).map((line) => ({ text: [span(line, tone)] }));
}

/** Not the `**` of a power, which never follows a space. */
const STRONG = /(?<=^|\s)\*\*(?=\S)([^*]{1,200})\*\*(?![\w(])/;

/** Text with its mathematics rendered, and its headings and bold words set off. */
export function prose(watch: Watch, text: string): Entry[] {
  if (watch.showsSource) return verbatim(text);
  return watch
    .math(text.trim())
    .split(/\r?\n/)
    .map((line) => {
      const title = /^#{2,4} (.+)/.exec(line)?.[1];
      if (title) return remark(title, 'bold');
      const [bullet = ''] = /^ {0,8}(?:[-*]|\d{1,3}\.) /.exec(line) ?? [];
      const parts = line.slice(bullet.length).split(STRONG);
      return { lead: [span(bullet)], text: parts.map((part, index) => span(part, index % 2 ? 'bold' : undefined)) };
    });
}

/** Enough of a text for one row. */
export function gist(watch: Watch, text: string, tone?: Tone): Span {
  return span(oneLine(watch.math(text.slice(0, 1500)), 400), tone);
}

export function heading(text: string, right?: Line): Entry {
  return { text: [span(text, 'heading')], right };
}

/** Nothing, when there is nothing to put under the heading. */
export function section(title: string, body: Entry[]): Entry[] {
  return body.length > 0 ? [GAP, heading(title), ...body] : [];
}

export function proseSection(watch: Watch, title: string, text: string | undefined): Entry[] {
  return section(title, text ? prose(watch, text) : []);
}

const LINK_LEAD = [span(`${glyph.link} `, 'accent')];

export function link(open: Route, text: Line, more: Partial<Entry> = {}): Entry {
  return { key: JSON.stringify(open), open, lead: LINK_LEAD, text, clip: true, ...more };
}

export function orElse(entries: Entry[], words: string): Entry[] {
  return entries.length > 0 ? entries : [remark(words)];
}

/** A page of one pane. */
export function document(name: string, title: string, entries: () => Entry[], more: Partial<Page & Pane> = {}): Page {
  const body = (): Entry[] => entries().filter((entry, index) => index > 0 || entry !== GAP);
  return { name, ...more, columns: [[{ id: 'body', title, entries: body, ...more }]] };
}

/** A tilde marks what no provider has counted. */
export function cost(watch: Watch, usd: number, isEstimate = false): string {
  return `${isEstimate || watch.campaign.replay ? '~' : ''}${dollars(usd)}`;
}

/** To the minute, so that a screen on which nothing runs stays still. */
export function ago(since: string, now: number): string {
  const minutes = Math.max(0, Math.floor(now / 60_000) - Math.floor(Date.parse(since) / 60_000));
  if (minutes < 60) return minutes === 0 ? 'just now' : `${minutes}m ago`;
  return minutes < 48 * 60
    ? `${Math.floor(minutes / 60)}h${two(minutes % 60)}m ago`
    : `${Math.floor(minutes / 1440)}d ago`;
}

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m${two(seconds % 60)}s`;
}

function two(number: number): string {
  return String(number).padStart(2, '0');
}

/** The local time, with the day when it is not today. */
export function clock(time: string | number, now: number): string {
  const date = new Date(time);
  const day = date.toDateString() === new Date(now).toDateString() ? '' : `${date.toDateString().slice(4, 10)} `;
  return `${day}${two(date.getHours())}:${two(date.getMinutes())}`;
}

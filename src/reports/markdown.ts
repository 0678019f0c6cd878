import { oneLine } from '../text/format.ts';
import { plain } from '../text/terminal.ts';

/** Someone else's text, set off so that no line of it can pass for a heading or an entry of ours. */
export function quoted(text: string): string {
  return text.trim() && plain(text.trim()).replace(/^/gm, '> ');
}

export function inline(text: string, length?: number): string {
  return oneLine(plain(text), length);
}

export function bullets(lines: (string | false | undefined)[]): string {
  return lines.flatMap((line) => (line ? [`- ${line}`] : [])).join('\n');
}

export function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => inline(cell).replaceAll('|', '&#124;')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

export function section(heading: string, body: string): string {
  return `## ${heading}\n\n${body || 'None.'}`;
}

export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${plain(text).trimEnd()}\n${fence}`;
}

/** `2027-03-01 09:05 UTC` */
export function minute(at: string): string {
  return `${at.slice(0, 10)} ${at.slice(11, 16)} UTC`;
}

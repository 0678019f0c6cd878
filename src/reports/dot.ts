import { forEachEdge, indexRecord } from '../record/graph.ts';
import { signOf } from '../record/signs.ts';
import { reviewer } from '../record/support.ts';
import type { RunRecord } from '../record/types.ts';
import { plain } from '../text/terminal.ts';

const FILLS = {
  rejected: '#f4b6b6',
  contested: '#fbcfa8',
  'not-proved': '#e2d5f5',
  unchecked: '#fdeea6',
  confirmed: '#cdebd6',
  other: '#f1f1f1',
};
const EXCERPT = { columns: 44, lines: 4 };

/** The step graph for Graphviz. Nodes are named by position, so that no text of the record is ever syntax. */
export function toDot(record: RunRecord): string {
  const graph = indexRecord(record);
  const review = reviewer(graph);
  const lines = [
    'digraph run {',
    'rankdir=LR; fontname="Helvetica"; label="Solid arrow: is used by. Dashed arrow: is examined by.";',
    'node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=10];',
  ];
  graph.steps.forEach((step, position) => {
    const mark = signOf(step, review(step).standing);
    const heading = `${step.id} · ${step.kind} · ${mark === 'other' ? `says ${step.status}` : mark.replace('-', ' ')}`;
    lines.push(`s${position} [label=${label([heading, ...excerpt(step.statement)])}, fillcolor="${FILLS[mark]}"];`);
    forEachEdge(graph.parents, position, (parent, examines) => {
      lines.push(`s${parent} -> s${position}${examines ? ' [style=dashed]' : ''};`);
    });
    [...new Set(graph.missing.get(step))].forEach((id, index) => {
      const node = `missing${position}_${index}`;
      lines.push(`${node} [label=${label([`${id} · not a step`])}, style=dotted];`, `${node} -> s${position};`);
    });
  });
  return `${lines.join('\n  ')}\n}\n`;
}

function excerpt(statement: string): string[] {
  const line = new RegExp(`\\S.{0,${EXCERPT.columns - 1}}(?= |$)|\\S{${EXCERPT.columns}}`, 'gu');
  const lines = plain(statement).replace(/\s+/g, ' ').trim().match(line) ?? [];
  return lines.length > EXCERPT.lines ? [...lines.slice(0, EXCERPT.lines), '…'] : lines;
}

/** Graphviz reads backslash escapes and HTML entities even inside quotes. */
function label(lines: string[]): string {
  const escaped = lines.map((line) => plain(line).replaceAll('&', '&amp;').replace(/["\\]/g, '\\$&'));
  return `"${escaped.join('\\l')}\\l"`;
}

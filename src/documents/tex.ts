import type { Node } from '@unified-latex/unified-latex-types';
import { BadInput } from '../errors.ts';
import { titleOption } from '../latex/declarations.ts';
import { bestRanked } from '../latex/kinds.ts';
import { type Environment, type Outline, outline } from '../latex/outline.ts';
import type { TexProject } from '../latex/project.ts';
import { SHORT_DOCUMENT } from './limits.ts';
import { candidate, type Found, refuseTooMany } from './problem.ts';
import { findStatements, offered, type Span } from './prose.ts';
import { texContext, withoutDecoration } from './tex-context.ts';

const MAX_HEAD_LENGTH = 1000;
const ACCENTS: Record<string, string> = { H: '\u030b', '"': '\u0308', "'": '\u0301', '`': '\u0300', v: '\u030c' };

/** A title for a list or a folder name. */
export function readableTitle(latex: string): string {
  return latex
    .slice(0, MAX_HEAD_LENGTH)
    .replace(/\\(["'`]|[Hv](?![a-z])) ?(?:\{(\w)\}|(\w))/g, (_, mark: string, a, b) => (a ?? b) + ACCENTS[mark])
    .replace(/\\thanks\{[^{}]*\}|\\\\|~/g, ' ')
    .replace(/\s+/g, ' ')
    .normalize('NFC')
    .trim();
}

/** Parts an environment's arguments and label from its content. */
async function splitHead(inner: string, arity: number): Promise<{ title: string; content: string }> {
  const head = inner.slice(0, MAX_HEAD_LENGTH);
  let title = '';
  let end = 0;
  if (arity > 0 || /^[ \t]*\n?[ \t]*\[/.test(head)) {
    const { parseMinimal } = await import('@unified-latex/unified-latex-util-parse');
    let nodes: Node[];
    try {
      nodes = parseMinimal(head.replaceAll('%', ' ')).content;
    } catch {
      throw new BadInput(
        `Cannot parse the statement that begins "${readableTitle(head).slice(0, 40)}"; check its braces.`,
      );
    }
    let optionStart: number | undefined;
    let groups = 0;
    for (const node of nodes) {
      const [from, to] = [node.position?.start.offset ?? 0, node.position?.end.offset ?? 0];
      const text = head.slice(from, to);
      if (optionStart !== undefined) {
        if (text !== ']') continue;
        const option = head.slice(optionStart, from);
        title = titleOption(option) ?? option;
        [optionStart, end] = [undefined, to];
      } else if (text === '[' && end === 0) {
        optionStart = to;
      } else if (node.type === 'group' && groups++ < arity) {
        title ||= text.slice(1, -1);
        end = to;
      } else if (node.type !== 'whitespace') break;
    }
  }
  const content = inner
    .slice(end)
    .trim()
    .replace(/^(\\label\{[^{}]*\}\s*)+/, '');
  return { title: readableTitle(title), content: content.replace(/\\label\{[^{}]*\}$/, '').trim() };
}

/** A box around a statement is not a second statement; a question inside a proof or a statement is not one at all. */
function statementsOf(map: Outline): Environment[] {
  const ranked = bestRanked(map.environments.filter((each) => each.parent?.kind !== 'proof'));
  const wrappers = new Set(ranked.map((each) => each.parent).filter((each) => each && /box|frame/.test(each.name)));
  const chosen = new Set(ranked.filter((each) => !wrappers.has(each)));
  return [...chosen].filter((each) => !each.parent || !chosen.has(each.parent));
}

export async function findInTex(project: TexProject): Promise<Found> {
  const { body } = project;
  const map = outline(project);
  const environments = statementsOf(map);
  const make = (label: string, statement: string, span: Span): ReturnType<typeof candidate> =>
    candidate(label, statement, () => texContext(span, project, map));

  const atoms = map.environments.filter((each) => !each.parent);
  const prose = findStatements(body, map.headings, atoms);
  const proseOutranks = prose.kind === 'open' && !prose.byHeading && environments[0]?.kind !== 'open';
  if (environments.length > 0 && !proseOutranks) {
    refuseTooMany(environments.length);
    const candidates = [];
    for (const each of environments) {
      const { title, content } = await splitHead(body.slice(each.inner.start, each.inner.end), each.arity);
      if (content) candidates.push(make(title ? `${each.printed} (${title})` : each.printed, content, each));
    }
    // One theorem in a long paper may be only a tool for what the person means.
    return { candidates, needsChoice: environments[0]?.kind !== 'open' && body.length > SHORT_DOCUMENT };
  }

  const macros = project.definitions.map(({ macro }) => macro);
  const candidates = offered(prose).flatMap((span) => {
    const start = prose.isWhole ? afterLeadingDefinitions(project) : span.start;
    const written = body.slice(start, span.end);
    const statement = (prose.isWhole ? withoutDecoration(written, macros) : written).trim();
    return statement ? [make(readableTitle(span.name), statement, { start, end: span.end })] : [];
  });
  return { candidates, needsChoice: prose.needsChoice };
}

/** A fragment has no preamble, so its macros stand at the head of its text. */
function afterLeadingDefinitions({ body, definitions }: TexProject): number {
  let start = 0;
  for (const { macro, at } of definitions) {
    if (at >= start && body.slice(start, at).trim() === '') start = at + macro.source.length;
  }
  return start;
}

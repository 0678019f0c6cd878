import { titleOption } from '../latex/declarations.ts';
import { bestRanked } from '../latex/kinds.ts';
import { type Environment, type Outline, outline } from '../latex/outline.ts';
import type { TexProject } from '../latex/project.ts';
import { TexReader } from '../latex/reader.ts';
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
function splitHead(inner: string, arity: number): { title: string; content: string } {
  const reader = new TexReader(inner);
  const option = reader.option();
  const [first] = Array.from({ length: arity }, () => reader.group());
  const title = titleOption(option) ?? option ?? first ?? '';
  const content = inner
    .slice(reader.at)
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

export function findInTex(project: TexProject): Found {
  const body = project.body.text;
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
      const { title, content } = splitHead(body.slice(each.inner.start, each.inner.end), each.arity);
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
    if (at >= start && body.text.slice(start, at).trim() === '') start = at + macro.source.length;
  }
  return start;
}

import type { Macro } from '../latex/macros.ts';
import type { Environment, Outline } from '../latex/outline.ts';
import { asPreamble, neededDefinitions } from '../latex/preamble.ts';
import type { TexProject } from '../latex/project.ts';
import { TexReader } from '../latex/reader.ts';
import type { Candidate } from './problem.ts';
import { type Span, settingSpans } from './prose.ts';

const EQUATION = /^(equation|align|alignat|flalign|gather|multline|eqnarray|subequations)\*?$/;
const PICTURE = /^(figure|wrapfigure|tikzpicture|picture)\*?$/;
const LAYOUT_LINE =
  /^[ \t]*\\(maketitle|tableofcontents|(new|clear)page|(small|med|big)skip|noindent|(vspace\*?|(this)?pagestyle|author|date|bibliography(style)?)\{[^{}\n]*\})[ \t]*$/gm;
const MAX_DEFINITIONS_LENGTH = 40_000;

function referencesIn(text: string): string[] {
  const found = text.matchAll(
    /\\(?:eq|auto|name|[cCvV]|labelc)?ref(?:range)?\*?((?:\{[^{}]*\}){1,2})|\\hyperref\[([^\]\\]*)\]/g,
  );
  return [...found].flatMap(([, braced, bracketed]) => (braced ?? bracketed ?? '').match(/[^{},\s][^{},]*/g) ?? []);
}

function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** What a label names: the whole equation, not its `split`; the whole definition, not its list. */
function labelled(innermost: Environment | undefined): Environment | undefined {
  for (let each = innermost; each; each = each.parent) {
    if (each.kind === 'proof') break;
    if (each.kind || EQUATION.test(each.name)) return each;
  }
  return innermost;
}

/** Lines that only draw, such as a difficulty rating, would bring their drawing code along. */
export function withoutDecoration(text: string, macros: Macro[]): string {
  const draws = new Map<string, boolean>();
  return text.replace(LAYOUT_LINE, '').replace(/^[ \t]*(\\[A-Za-z]+)(\{\w*\})*[ \t]*$/gm, (line, command: string) => {
    if (!draws.has(command) && draws.size < 100) {
      draws.set(command, /tikzpicture|includegraphics/.test(asPreamble(neededDefinitions(command, macros))));
    }
    return draws.get(command) ? '' : line;
  });
}

/** The text of a stretch without its proofs, remarks and other statements. A picture leaves its caption. */
function settingText(span: Span, body: string, map: Outline, shown: Set<Environment>): string {
  let text = '';
  let copied = span.start;
  for (const environment of map.environments) {
    if (environment.start < copied || !contains(span, environment)) continue;
    const isPicture = PICTURE.test(environment.name);
    if (!isPicture && (!environment.kind || environment.kind === 'setting')) {
      shown.add(environment);
      continue;
    }
    text += body.slice(copied, environment.start);
    copied = environment.end;
    const reader = new TexReader(body.slice(environment.start, environment.end));
    if (isPicture && reader.find(/\\caption\b(\[[^\]]*\])?/g)) text += `(Figure: ${reader.group()?.trim() ?? ''})`;
  }
  return text + body.slice(copied, span.end);
}

/** Definitions from afar whose emphasised term or title the statement uses come first, then the nearest before it. */
function distantDefinitions(statement: Span, body: string, definitions: Environment[]): Environment[] {
  const wording = body.slice(statement.start, statement.end).toLowerCase().replace(/\s+/g, ' ');
  const isUsed = ({ inner }: Environment): boolean =>
    [
      ...body
        .slice(inner.start, inner.end)
        .matchAll(/(?:^\[|\\(?:emph|textbf|textit|defn?)\{|\{\\(?:em|it|bf) )([^{}\]]{3,80})/g),
    ].some(([, term = '']) => wording.includes(term.toLowerCase().replace(/\s+/g, ' ').trim().replace(/s$/, '')));
  const earlier = definitions.filter((each) => each.end <= statement.start).reverse();
  let room = MAX_DEFINITIONS_LENGTH;
  return [...new Set([...definitions.filter(isUsed), ...earlier])].filter((each) => {
    room -= each.end - each.start;
    return room >= 0;
  });
}

export function texContext(statement: Span, project: TexProject, map: Outline): Pick<Candidate, 'context' | 'macros'> {
  const body = project.body.text;
  const source = (span: Span): string => body.slice(span.start, span.end);
  const inScope = project.definitions.filter(({ at }) => (map.scopes.get(at)?.end ?? Infinity) > statement.start);
  const defined = new Set(inScope.filter(({ at }) => at < statement.end).map(({ macro }) => macro.name));
  const macros = inScope
    .filter(({ macro, at }) => at < statement.end || !defined.has(macro.name))
    .map(({ macro }) => macro);

  const shown = new Set(map.environments.filter((each) => contains(statement, each)));
  const spans = settingSpans(body, statement, map.headings, map.environments);
  const parts = spans.map((span) => ({
    at: span.start,
    text: withoutDecoration(settingText(span, body, map, shown), macros),
  }));
  const isShown = (environment: Environment): boolean => shown.has(environment);
  const wanted = new Set(referencesIn(source(statement)));
  const essential = new Set(wanted);
  const added = new Set<Environment>();
  function add(environment: Environment): void {
    for (let each: Environment | undefined = environment; each; each = each.parent) {
      if (isShown(each) && (each === environment || added.has(each))) return;
    }
    shown.add(environment);
    added.add(environment);
    parts.push({ at: environment.start, text: source(environment) });
    for (const label of referencesIn(source(environment))) wanted.add(label);
  }

  const definitions = map.environments.filter((each) => each.kind === 'setting');
  for (const each of definitions.filter(isShown)) for (const label of referencesIn(source(each))) wanted.add(label);
  for (const label of parts.flatMap((part) => referencesIn(part.text))) {
    if (EQUATION.test(labelled(map.labels.get(label)?.environment)?.name ?? '')) wanted.add(label);
  }
  distantDefinitions(
    statement,
    body,
    definitions.filter((each) => !isShown(each)),
  ).forEach(add);
  if (/\b(previous|preceding|above|converse)\b/i.test(source(statement))) {
    const previous = map.environments.findLast(
      (each) => each.end <= statement.start && /open|claim/.test(each.kind ?? ''),
    );
    if (previous) add(previous);
  }
  for (const label of wanted) {
    const place = map.labels.get(label.trim());
    const environment = labelled(place?.environment);
    if (environment) add(environment);
    else if (!essential.has(label)) continue;
    else if (!place) parts.push({ at: body.length, text: `(The label ${label} is not in the files that were read.)` });
    else {
      const heading = map.headings.findLast((each) => each.start <= place.at);
      parts.push({ at: body.length, text: `(The label ${label} is in the section "${heading?.title ?? ''}".)` });
    }
  }

  const setting = parts
    .sort((a, b) => a.at - b.at)
    .map((part) => part.text.trim())
    .join('\n\n');
  const used = new Set([...shown].map((each) => project.declarations.get(each.name)?.source ?? ''));
  const declarations = [...used].join('\n');
  const preamble = asPreamble(neededDefinitions(`${source(statement)}\n${setting}\n${declarations}`, macros));
  const context = [preamble, declarations, setting]
    .join('\n\n')
    .replace(/\n\s*\n/g, '\n\n')
    .trim();
  return { context, macros: preamble };
}

import { BadInput } from '../errors.ts';
import { capitalized } from '../text/format.ts';
import type { Span } from '../text/traced.ts';
import { skipVerbatim } from './comments.ts';
import { titleOption } from './declarations.ts';
import { type Kind, kindOf, kindOfAnyWord } from './kinds.ts';
import { readDefinition } from './macros.ts';
import type { TexProject } from './project.ts';
import { TexReader } from './reader.ts';
import { readReference } from './references.ts';

const MAX_NESTING = 100;

export interface Heading extends Span {
  title: string;
  level: number;
}

export interface Environment extends Span {
  name: string;
  /** With its title, as in `Conjecture (for odd $n$)`. */
  printed: string;
  label?: string;
  kind?: Kind;
  /** After its arguments and a label that follows them, and before `\end{name}`. */
  content: Span;
  parent?: Environment;
}

interface Outline {
  /** In the order in which they begin. */
  environments: Environment[];
  headings: Heading[];
  /** The environment that each label is directly in, or else the label itself. */
  labels: Map<string, Span>;
  /** For a definition at a place in the body, the group or environment with which it ends. */
  scopes: Map<number, { end: number }>;
  /** Says which statement or proof has no end, if one has none. */
  unclosed?: string;
}

const LEVELS = ['part', 'chapter', 'section', 'subsection', 'subsubsection', 'paragraph'];

/** Reads the arguments that follow `\begin{name}`. */
function describe(name: string, reader: TexReader, project: TexProject): Pick<Environment, 'printed' | 'kind'> {
  const option = reader.option();
  const [restated] = name === 'restatable' ? [reader.group(), reader.group()] : [];
  const actual = restated ?? name;
  const declared = project.declarations.get(actual) ?? project.declarations.get(actual.replace(/\*$/, ''));
  const written = Array.from({ length: restated ? 0 : Math.min(9, declared?.arity ?? 0) }, () => reader.group());
  const title = [titleOption(option) ?? option, ...written].filter(Boolean).join(', ');
  const kind = declared?.kind ?? (declared?.printed ? undefined : kindOf(actual));
  // A box is what its title calls it.
  if (!kind) return { printed: title, kind: kindOfAnyWord(titleOption(option) ?? written[0] ?? '') };
  const printed = declared?.printed ?? capitalized(actual).replace(/\*$/, '');
  return { printed: title ? `${printed} (${title})` : printed, kind };
}

/** Short forms such as `\be` for `\begin{equation}`. */
function shorthands(project: TexProject): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const { macro } of project.definitions) {
    const edge = /^\s*\\(begin|end)\s*\{([^{}#]+)\}\s*$/.exec(macro.body);
    if (edge) found.set(macro.name, edge.slice(1));
  }
  return found;
}

/** One pass that finds where everything is. */
export function outline(project: TexProject): Outline {
  const body = project.body.text;
  const result: Outline = { environments: [], headings: [], labels: new Map(), scopes: new Map() };
  const short = shorthands(project);
  const reader = new TexReader(body);
  const tokens = /\\([A-Za-z]+|[\s\S])|[{}]/g;
  const environments: Environment[] = [];
  const groups: (Span & { isArgument: boolean })[] = [];

  function begin(name: string, start: number): void {
    const after = reader.at;
    const described = describe(name, reader, project);
    if (!described.kind) reader.at = after;
    const content = { start: reader.at, end: body.length };
    const environment = { name, start, end: body.length, content, parent: environments.at(-1), ...described };
    environments.push(environment);
    result.environments.push(environment);
  }

  function end(name: string, start: number): void {
    const index = environments.findLastIndex((environment) => environment.name === name);
    if (index < 0) return;
    const closed = environments.splice(index);
    for (const environment of closed) {
      environment.content.end = start;
      environment.end = reader.at;
    }
    result.unclosed ??= unclosedAmong(closed.slice(1));
  }

  function label(start: number, key: string | undefined): void {
    if (!key) return;
    const environment = environments.at(-1);
    result.labels.set(key, environment ?? { start, end: reader.at });
    if (!environment || environment.label) return;
    environment.label = key;
    if (body.slice(environment.content.start, start).trim() === '') environment.content.start = reader.at;
  }

  for (let found = reader.find(tokens); found; found = reader.find(tokens)) {
    const [token, command = ''] = found;
    const [edge, shortName] = short.get(command) ?? [command];
    if (token === '{') {
      groups.push({ start: found.index, end: body.length, isArgument: /[\w}\]]/.test(body.charAt(found.index - 1)) });
    } else if (token === '}') {
      const group = groups.pop();
      if (group) group.end = reader.at;
    } else if (skipVerbatim(command, reader)) {
      continue;
    } else if (edge === 'begin' || edge === 'end') {
      (edge === 'begin' ? begin : end)(shortName ?? reader.group() ?? '', found.index);
    } else if (command === 'label') {
      label(found.index, readReference(command, reader)?.keys[0]);
    } else if (LEVELS.includes(command)) {
      reader.star();
      reader.option();
      const title = reader.group();
      if (title) result.headings.push({ title, level: LEVELS.indexOf(command), start: found.index, end: reader.at });
    } else if (readDefinition(command, reader) && !/^[gx]def$/.test(command)) {
      const [group, environment] = [groups.findLast((each) => !each.isArgument), environments.at(-1)];
      const scope = group && group.start > (environment?.start ?? -1) ? group : environment;
      if (scope) result.scopes.set(found.index, scope);
    }
    if (groups.length + environments.length > MAX_NESTING) {
      throw new BadInput(
        `Braces and environments are nested past the limit of ${MAX_NESTING}; look for unclosed ones.`,
      );
    }
  }
  result.unclosed ??= unclosedAmong(environments);
  return result;
}

function unclosedAmong(environments: Environment[]): string | undefined {
  const name = environments.find(({ kind }) => kind && kind !== 'aside')?.name;
  return name && `\\begin{${name}} has no \\end{${name}}`;
}

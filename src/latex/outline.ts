import { BadInput } from '../errors.ts';
import type { Span } from '../text/traced.ts';
import { skipVerbatim } from './comments.ts';
import { titleOption } from './declarations.ts';
import { type Kind, kindOf, kindOfAnyWord } from './kinds.ts';
import { readDefinition } from './macros.ts';
import type { TexProject } from './project.ts';
import { TexReader } from './reader.ts';

const MAX_NESTING = 100;

export interface Heading extends Span {
  title: string;
  level: number;
}

export interface Environment extends Span {
  name: string;
  printed: string;
  kind?: Kind;
  /** Arguments in braces, which come before the content. */
  arity: number;
  /** Between `\begin{name}` and `\end{name}`. */
  inner: Span;
  parent?: Environment;
}

export interface Outline {
  /** In the order in which they begin. */
  environments: Environment[];
  headings: Heading[];
  /** Where each label is, and the environment that it is directly in. */
  labels: Map<string, { at: number; environment?: Environment }>;
  /** For a definition at a place in the body, the group or environment with which it ends. */
  scopes: Map<number, { end: number }>;
}

const LEVELS = ['part', 'chapter', 'section', 'subsection', 'subsubsection', 'paragraph'];

function describe(
  name: string,
  reader: TexReader,
  project: TexProject,
): Pick<Environment, 'printed' | 'kind' | 'arity'> {
  const start = reader.at;
  const option = reader.option();
  const firstArgument = reader.group();
  reader.at = start;
  const actual = name === 'restatable' ? (firstArgument ?? name) : name;
  const declared = project.declarations.get(actual) ?? project.declarations.get(actual.replace(/\*$/, ''));
  const title = titleOption(option) ?? (declared?.arity ? firstArgument : undefined);
  return {
    printed: declared?.printed ?? actual.charAt(0).toUpperCase() + actual.slice(1).replace(/\*$/, ''),
    kind: (declared ? declared.kind : kindOf(actual)) ?? kindOfAnyWord(title ?? ''),
    arity: name === 'restatable' ? 2 : (declared?.arity ?? 0),
  };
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
    const inner = { start: reader.at, end: body.length };
    const parent = environments.at(-1);
    const environment = { name, start, end: body.length, inner, parent, ...describe(name, reader, project) };
    environments.push(environment);
    result.environments.push(environment);
  }

  function end(name: string, start: number): void {
    const index = environments.findLastIndex((environment) => environment.name === name);
    if (index < 0) return;
    const closed = environments.splice(index);
    for (const environment of closed) {
      environment.inner.end = start;
      environment.end = reader.at;
    }
    refuseUnclosed(closed.slice(1));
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
      reader.option();
      result.labels.set(reader.group()?.trim() ?? '', { at: found.index, environment: environments.at(-1) });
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
  refuseUnclosed(environments);
  return result;
}

/** Where a statement ends is never guessed. */
function refuseUnclosed(environments: Environment[]): void {
  const name = environments.find(({ kind }) => kind && kind !== 'aside')?.name;
  if (name) throw new BadInput(`\\begin{${name}} has no \\end{${name}}; close it.`);
}

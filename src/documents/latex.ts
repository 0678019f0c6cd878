import { outline } from '../latex/outline.ts';
import { neededDefinitions } from '../latex/preamble.ts';
import { type Files, readTexProject } from '../latex/project.ts';
import { oneLine } from '../text/format.ts';
import type { Traced } from '../text/traced.ts';
import type { Part, Structure } from './manuscript.ts';

const ACCENTS: Record<string, string> = { H: '\u030b', '"': '\u0308', "'": '\u0301', '`': '\u0300', v: '\u030c' };

/** A title for a list or a folder name. */
function readableTitle(latex: string): string {
  return oneLine(
    latex
      .replace(/\\(["'`]|[Hv](?![a-z])) ?(?:\{(\w)\}|(\w))/g, (_, mark: string, a, b) => (a ?? b) + ACCENTS[mark])
      .replace(/\\thanks\{[^{}]*\}|\\\\|~/g, ' ')
      .normalize('NFC'),
  );
}

export function readLatex(main: Traced, files: Files): Structure {
  const project = readTexProject(main, files);
  const { body, bibliographies, definitions, declarations } = project;
  const { environments, headings, labels, scopes, unclosed } = outline(project);
  return {
    title: readableTitle(project.title ?? ''),
    body,
    headings,
    labels,
    unclosed,
    bibliographies,
    atoms: environments.filter(({ parent }) => !parent),
    parts: environments.flatMap(({ kind, printed, label, start, end, content }): Part[] =>
      kind ? [{ kind, form: 'block', name: printed, label, start, end, content }] : [],
    ),
    preamble(text, offset) {
      const inScope = definitions.filter(({ at }) => (scopes.get(at)?.end ?? Infinity) > offset);
      const defined = new Set(inScope.filter(({ at }) => at < offset).map(({ macro }) => macro.name));
      const inForce = inScope.filter(({ macro, at }) => at < offset || !defined.has(macro.name));
      const used = [...declarations.values()].flatMap(({ name, source }) =>
        source && text.includes(`\\begin{${name}}`) ? [source] : [],
      );
      const macros = inForce.map(({ macro }) => macro);
      return { macros: neededDefinitions([text, ...used].join('\n'), macros), environments: used };
    },
  };
}

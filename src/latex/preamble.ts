import type { Macro } from './macros.ts';
import { TexReader } from './reader.ts';

/** A class's own version of these is layout, and would drag its internals along. */
const LAYOUT = /^((sub)*(section|paragraph)|chapter|part|item|label|(eq)?ref|cite|caption|footnote|emph|maketitle|\W)$/;

function namesIn(text: string): string[] {
  return Array.from(new TexReader(text).commands(true), ({ name }) => name);
}

/** Of definitions in order, those that `text` needs, directly or through others. */
export function neededDefinitions(text: string, definitions: Macro[]): Macro[] {
  if (definitions.length === 0) return [];
  // `\let` copies a meaning as it then was, so the earlier definitions of its names still matter.
  const copied = new Set(
    definitions.filter((macro) => macro.definer === 'let').flatMap((macro) => [macro.name, macro.body.slice(1)]),
  );
  const byName = new Map<string, Macro[]>();
  for (const macro of definitions) {
    if (LAYOUT.test(macro.name) && /\\@|@[a-z]/.test(macro.body)) continue;
    const earlier = (copied.has(macro.name) && byName.get(macro.name)) || [];
    earlier.push(macro);
    byName.set(macro.name, earlier);
  }
  const names = new Set(namesIn(text));
  const needed = new Set<Macro>();
  for (const name of names) {
    for (const macro of byName.get(name) ?? []) {
      needed.add(macro);
      for (const inner of namesIn(macro.body + (macro.fallback ?? ''))) names.add(inner);
    }
  }
  return definitions.filter((macro) => needed.has(macro));
}

/** Each definition as written, with what it needs to compile away from its own paper. */
export function asPreamble(macros: Macro[]): string {
  const lines = macros.map(({ definer, name, source }) => {
    const line = /^renew/i.test(definer) ? `\\providecommand{\\${name}}{}${source}` : source;
    return /\\[A-Za-z]*@[A-Za-z]/.test(line) ? `\\makeatletter${line}\\makeatother` : line;
  });
  return lines.join('\n');
}

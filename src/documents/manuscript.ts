import type { Kind } from '../latex/kinds.ts';
import type { Macro } from '../latex/macros.ts';
import type { Heading } from '../latex/outline.ts';
import { referencesIn } from '../latex/references.ts';
import { contains, excerpt, type Span, Splice, type Traced } from '../text/traced.ts';
import type { ProjectFiles } from './project-files.ts';

/** A statement, proof, definition or remark that the author marked as one. */
export interface Part extends Span {
  kind: Kind;
  /** A block has its end marked. What follows a heading or a run-in mark, such as `**Lemma 2.**`, has not. */
  form: 'block' | 'heading' | 'run-in';
  /** Such as `Lemma 2 (for odd $n$)`. */
  name: string;
  label?: string;
  content: Span;
  parent?: Part;
}

/** What the reader of one format finds. */
export interface Structure {
  title: string;
  /** With its inputs in place. Files are named from the main file's folder. */
  body: Traced;
  parts: Part[];
  headings: Heading[];
  /** Stretches in which no run-in mark counts, in order: environments, code. */
  atoms: Span[];
  /** The equation, item or part that each label is directly in. */
  labels: Map<string, Span>;
  /** Says which statement or proof has no end, if one has none. */
  unclosed?: string;
  /** The `.bib` files that it names. */
  bibliographies: string[];
  /** The definitions of macros and environments that `text` needs, as they stand at an offset. */
  preamble(text: string, at: number): { macros: Macro[]; environments: string[] };
}

/** A user's file, whatever its format. Its parts are in order, the outer before the inner. */
export interface Manuscript extends Structure {
  path: string;
  format: 'latex' | 'markdown' | 'pdf';
  files: ProjectFiles;
}

export function isStatement({ kind }: Part): boolean {
  return kind !== 'proof' && kind !== 'setting' && kind !== 'aside';
}

/** In order, each with its parent. */
export function nested(parts: Part[]): Part[] {
  const open: Part[] = [];
  return parts
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .map((part) => {
      while (!contains(open.at(-1) ?? part, part)) open.pop();
      part.parent = open.at(-1);
      open.push(part);
      return part;
    });
}

/** The part, and those that it is in, from the inside out. */
export function lineage(part: Part | undefined): Part[] {
  return part ? [part, ...lineage(part.parent)] : [];
}

/** A stretch with a note in place of each hole. The holes are in order of their starts. */
export function without(body: Traced, { start, end }: Span, holes: Span[], note: string): Traced {
  const kept = new Splice();
  let copied = start;
  for (const hole of holes) {
    if (hole.end <= copied || hole.start >= end) continue;
    kept.add(body, copied, hole.start).add(note);
    copied = hole.end;
  }
  return excerpt(kept.add(body, copied, end).done());
}

/** The proofs of each statement: those that name it, wherever they stand, and one that follows it and names no other. */
export function proofsOf({ parts }: Manuscript, statements: Part[] = parts.filter(isStatement)): Map<Part, Part[]> {
  const proofs = new Map(statements.map((part) => [part, [] as Part[]]));
  const called = new Map(
    statements.flatMap((part) => [part.name.split(' (')[0], part.label].map((key) => [key, part])),
  );
  const previous = new Map<Part | undefined, Part>();
  for (const part of parts) {
    if (part.kind === 'proof') {
      const words = /^[^(]*\((.*)\)$|\bof (.*)/s.exec(part.name)?.slice(1).join('') ?? '';
      const keys = [...referencesIn(words).flatMap((reference) => reference.keys), ...words.split(', ')];
      const named = keys.map((key) => called.get(key)).find(Boolean);
      const before = part.parent && proofs.has(part.parent) ? part.parent : undefined;
      const statement = named ?? previous.get(part.parent) ?? before;
      if (statement) proofs.get(statement)?.push(part);
    }
    // A remark may stand between a statement and its proof.
    if (!/^rem/i.test(part.name)) previous.set(part.parent, part);
  }
  return proofs;
}

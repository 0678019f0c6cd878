import { type Kind, kindOf, kindOfAnyWord } from './kinds.ts';
import type { TexReader } from './reader.ts';

/** An environment that the project declares. */
export interface Declaration {
  name: string;
  /** What the reader of the paper sees, such as `Conjecture`. */
  printed?: string;
  kind?: Kind;
  /** How many arguments in braces follow `\begin{name}`. */
  arity: number;
  /** Kept for an environment that is neither a theorem nor a box. */
  source?: string;
}

export function titleOption(options: string | undefined): string | undefined {
  return /(?:^|[,\s])(?:name|title|frametitle|heading)\s*=\s*(\{[^}]*\}|[^,]*)/
    .exec(options ?? '')?.[1]
    ?.replace(/^\{|\}$/g, '');
}

function theorem(name: string | undefined, printed: string | undefined, arity = 0): Declaration | undefined {
  if (!name) return undefined;
  // The printed name decides: `prob` may well print as `Probability`.
  const isSpelledOut = printed && /^[^\\#]+$/.test(printed);
  const kind = kindOfAnyWord(printed ?? '') ?? kindOf(isSpelledOut ? '' : name) ?? kindOf(name.length > 6 ? name : '');
  return { name, printed: isSpelledOut ? printed : undefined, kind, arity };
}

function readArity(reader: TexReader, hasSignature: boolean): number {
  if (hasSignature)
    return (
      reader
        .group()
        ?.replace(/\{[^{}]*\}/g, '')
        .match(/m/g)?.length ?? 0
    );
  const count = Number(reader.option() ?? 0) || 0;
  return reader.option() === undefined ? count : count - 1;
}

/** Reads the declaration that the command just passed begins, if it begins one. */
export function readDeclaration(command: string, reader: TexReader): Declaration | undefined {
  const start = reader.at;
  if (/^(sp)?newtheorem$|^new(md|tcb|shaded|framed|boxed)theorem(env)?$|^NewTcbTheorem$/.test(command)) {
    reader.star();
    reader.option();
    const name = reader.group();
    reader.option();
    const declared = theorem(name, reader.group(), /tcb/i.test(command) ? 2 : 0);
    if (declared) declared.kind ??= 'other';
    if (declared?.arity) for (let unused = 0; unused < 2; unused++) reader.group();
    else reader.option();
    return declared;
  }
  if (/^(declaretheorem|newmdenv)$/.test(command)) {
    const before = reader.option();
    const declared = theorem(reader.group(), titleOption(before ?? reader.option()));
    if (declared && command === 'declaretheorem') declared.kind ??= 'other';
    return declared;
  }
  if (/^(re)?newtcolorbox$|^(New|Declare)TColorBox$/.test(command)) {
    reader.option();
    const name = reader.group();
    const arity = readArity(reader, command.endsWith('Box'));
    return theorem(name, titleOption(reader.group()), arity);
  }
  if (/^(re)?newenvironment$|^(New|Renew|Declare)DocumentEnvironment$/.test(command)) {
    reader.star();
    const name = reader.group();
    const arity = readArity(reader, command.endsWith('Environment'));
    const opening = reader.group() ?? '';
    reader.group();
    if (!name) return undefined;
    const kind = kindOf(name) ?? kindOfAnyWord(opening);
    return { name, kind, arity, source: kind ? undefined : `\\${command}${reader.text.slice(start, reader.at)}` };
  }
  return undefined;
}

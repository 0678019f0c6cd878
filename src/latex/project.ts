import { BadInput } from '../errors.ts';
import { placeAt, Splice, type Traced, traced } from '../text/traced.ts';
import { skipVerbatim, stripComments } from './comments.ts';
import { Conditionals } from './conditionals.ts';
import { type Declaration, readDeclaration } from './declarations.ts';
import { applyMacro, define, type Macro, readDefinition } from './macros.ts';
import { TexReader } from './reader.ts';

export const MAX_INPUT_DEPTH = 32;

/** How the reader reaches the files of a project. */
export interface Files {
  /** The file being read, as a message names it. */
  readonly current: string;
  locate(name: string, extensions: string[]): string | undefined;
  /** Hands the file's text to `use`, during which it is the current file. */
  visit<Result>(path: string, use: (source: Traced) => Result): Result;
  /** Counts a text toward the limit of size. */
  count(text: string): void;
}

export interface TexProject {
  title?: string;
  /** The document's body, with inputs in place and without what TeX would ignore. */
  body: Traced;
  /** In order. `at` is a place in the body, or -1 for the preamble. */
  definitions: { macro: Macro; at: number }[];
  declarations: Map<string, Declaration>;
  bibliographies: string[];
}

/** Files of the TeX distribution that papers load with `\input`. */
const DISTRIBUTED = /^(glyphtounicode|xy|xypic|epsf|amssym|amstex|psfig|pictex|epsfig|pstricks|diagrams)(\.\w+)?$/;
const PACKAGE_COMMAND = /^(usepackage|RequirePackage|documentclass|LoadClass)(WithOptions)?$/;
const INPUT_COMMAND = /^(input|include|subfile|InputIfFileExists|(sub)?import|(sub)?(input|include)from)$/;

/** Whether the text is a whole document, which TeX has read, rather than a fragment that someone typed. */
export function hasPreamble(text: string): boolean {
  return /^(?:[^%\n]{0,200}\\(?:documentclass|documentstyle|begin ?\{document\}))/m.test(text);
}

/** Reads a project once, in TeX's order. */
class Flattener {
  readonly project: Omit<TexProject, 'body'> = { definitions: [], declarations: new Map(), bibliographies: [] };
  body = new Splice();
  private readonly files: Files;
  private readonly isFragment: boolean;
  private readonly macros = new Map<string, Macro>();
  private readonly conditionals = new Conditionals();
  private readonly packages = new Set<string>();
  private readonly hiddenEnvironments = new Set(['comment']);
  private includeOnly: string[] | undefined;
  private packageDepth = 0;
  private macroDepth = 0;
  /** Where, among the conditionals, each open document began; a subfile is one inside another. */
  private readonly documents: number[] = [];
  /** The same for the file being read. */
  private fileMark = 0;
  private inSubfilePreamble = false;
  private finished = false;

  constructor(files: Files, isFragment: boolean) {
    this.files = files;
    this.isFragment = isFragment;
  }

  readFile(source: Traced): void {
    const outer = this.fileMark;
    this.fileMark = this.conditionals.mark();
    this.read(stripComments(source, this.isFragment && this.packageDepth === 0));
    this.fileMark = outer;
  }

  private emit(source: Traced, start: number, end?: number): void {
    if (this.packageDepth === 0 && !this.inSubfilePreamble) this.body.add(source, start, end);
  }

  private read(source: Traced): void {
    const reader = new TexReader(source.text);
    let copied = 0;
    for (const { name, start } of reader.commands(this.packageDepth > 0)) {
      if (skipVerbatim(name, reader)) continue;
      const action =
        this.actionFor(name, reader, this.body.text.length + start - copied) ?? this.macroAction(name, reader, source);
      if (!action) continue;
      this.emit(source, copied, start);
      action();
      if (this.finished) return;
      copied = reader.at;
    }
    this.emit(source, copied);
  }

  /** A command with an action leaves the text, along with all that the reader passed; the action takes its place. */
  private actionFor(command: string, reader: TexReader, at: number): (() => void) | undefined {
    const drop = (): void => {};
    const macro = readDefinition(command, reader);
    if (macro) {
      if (define(this.macros, macro)) this.project.definitions.push({ macro, at: this.packageDepth > 0 ? -1 : at });
      return undefined;
    }
    const declaration = readDeclaration(command, reader);
    if (declaration) {
      this.project.declarations.set(declaration.name, declaration);
      return drop;
    }
    const followed = this.conditionals.follow(command, reader);
    if (followed === 'unclosed' && this.packageDepth === 0) {
      throw new BadInput(`\\${command} in ${this.files.current} has no \\fi; close it.`);
    }
    if (followed) return drop;
    if (command === 'begin' || command === 'end') return this.environmentAction(command, reader);
    if (INPUT_COMMAND.test(command)) return this.inputAction(command, reader);
    if (PACKAGE_COMMAND.test(command)) return () => this.loadPackages(command, reader);
    if (command === 'endinput') return () => this.endText(this.fileMark, reader);
    if (command === 'includeonly') this.includeOnly = (reader.group() ?? '').split(',').map((name) => name.trim());
    if (command === 'bibliography' || command === 'addbibresource') {
      reader.option();
      this.project.bibliographies.push(...(reader.group() ?? '').split(',').map((name) => name.trim()));
    }
    if (command === 'excludecomment') this.hiddenEnvironments.add(reader.group() ?? '');
    if (command === 'includecomment') this.hiddenEnvironments.delete(reader.group() ?? '');
    if (/^([a-z]{2})?title$/.test(command) && this.packageDepth === 0 && !this.project.title) {
      reader.option();
      this.project.title = reader.group();
      return drop;
    }
    return undefined;
  }

  /** Passes over the rest of the text, unless TeX might read on. Says whether it did. */
  private endText(mark: number, reader: TexReader): boolean {
    if (this.conditionals.maySkip(mark, reader)) return false;
    this.conditionals.closeSince(mark);
    reader.at = reader.text.length;
    return true;
  }

  /** Two kinds of macro decide what the document holds: those that swallow text, and those that read a file. */
  private macroAction(command: string, reader: TexReader, source: Traced): (() => void) | undefined {
    const macro = this.macros.get(command);
    if (macro?.form !== 'plain' || this.packageDepth > 0 || macro.body.length > 500) return undefined;
    const swallows = macro.arity > 0 && macro.body.trim() === '';
    if (!swallows && !/\\(input|include|subfile)\b/.test(macro.body)) return undefined;
    const body = applyMacro(macro, reader);
    if (body === undefined) return undefined;
    return () => {
      if (++this.macroDepth > MAX_INPUT_DEPTH) {
        throw new BadInput(`\\${command} is nested past the limit of ${MAX_INPUT_DEPTH}; check its definition.`);
      }
      this.files.count(macro.body.padEnd(100));
      const place = placeAt(source, reader.at - 1);
      this.read(traced(body, place?.file, place?.line));
      this.macroDepth--;
    };
  }

  private environmentAction(command: string, reader: TexReader): (() => void) | undefined {
    const name =
      reader
        .take(/ ?\{[^{}\\]{1,100}\}/y)
        ?.trim()
        .slice(1, -1) ?? '';
    if (command === 'begin' && this.hiddenEnvironments.has(name)) {
      const end = reader.text.indexOf(`\\end{${name}}`, reader.at);
      if (end < 0) throw new BadInput(`\\begin{${name}} in ${this.files.current} has no \\end; close it.`);
      return () => {
        reader.at = end + `\\end{${name}}`.length;
      };
    }
    if (name !== 'document' || this.packageDepth > 0) return undefined;
    return () => {
      this.inSubfilePreamble = false;
      if (command === 'end') {
        if (!this.endText(this.documents.at(-1) ?? 0, reader)) return;
        this.documents.pop();
        this.finished = this.documents.length === 0;
      } else if (this.documents.push(this.conditionals.mark()) === 1) {
        this.body = new Splice();
        for (const definition of this.project.definitions) definition.at = -1;
      }
    };
  }

  private inputAction(command: string, reader: TexReader): (() => void) | undefined {
    const folder = /import|from/.test(command) ? reader.group() : '.';
    const written = reader.group() ?? (command === 'input' ? reader.take(/ +[^\s{}\\]+/y) : undefined);
    if (folder === undefined || written === undefined) return undefined;
    const bare = written
      .replace(/\\([A-Za-z]+) ?/g, (whole, name: string) => this.macros.get(name)?.body ?? whole)
      .replaceAll('"', '')
      .trim();
    const name = folder === '.' ? bare : `${folder || '.'}/${bare}`;
    return () => {
      if (command === 'include' && this.includeOnly && !this.includeOnly.includes(name)) return;
      const path = this.files.locate(name, ['.tex', '']);
      if (path) this.files.visit(path, (source) => this.readFile(source));
      else if (command !== 'InputIfFileExists' && this.packageDepth === 0 && !DISTRIBUTED.test(name)) {
        const shown = name.replace(/\s+/g, ' ').slice(0, 200);
        throw new BadInput(
          `${this.files.current} reads ${shown}, which is missing; add it or remove the \\${command}.`,
        );
      }
    };
  }

  /** A package that is not among the project's files belongs to the TeX distribution. */
  private loadPackages(command: string, reader: TexReader): void {
    if (command === 'documentclass' && this.documents.length > 0) this.inSubfilePreamble = true;
    reader.option();
    for (const name of (reader.group() ?? '').split(',')) {
      const file = name.trim() + (/class/i.test(command) ? '.cls' : '.sty');
      if (this.packages.has(file)) continue;
      this.packages.add(file);
      const path = this.files.locate(name.trim(), [file.slice(-4)]);
      this.packageDepth++;
      if (path) this.files.visit(path, (source) => this.conditionals.within(() => this.readFile(source)));
      this.packageDepth--;
    }
  }
}

export function readTexProject(main: Traced, files: Files): TexProject {
  const flattener = new Flattener(files, !hasPreamble(main.text));
  flattener.readFile(main);
  return { ...flattener.project, body: flattener.body.done() };
}

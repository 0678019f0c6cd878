import { realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { BadInput } from '../errors.ts';
import { type Files, MAX_INPUT_DEPTH } from '../latex/project.ts';
import { readText } from '../system/files.ts';
import { type Traced, traced } from '../text/traced.ts';

const MAX_PROJECT_CHARACTERS = 16_000_000;
const MAX_FILES = 2000;

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The files of one project: the main file's folder and all below it. */
export class ProjectFiles implements Files {
  private readonly root: string;
  private readonly allowOutside: boolean;
  private readonly open: string[];
  private readonly skipsShared: boolean;
  /** The class, style and bibliography files outside the project that were passed over. */
  readonly skipped = new Set<string>();
  /** Every file that was read, but the main one. */
  readonly visited = new Set<string>();
  private reads = 0;
  private characters = 0;

  constructor(main: string, allowOutside: boolean, skipsShared = false) {
    this.skipsShared = skipsShared;
    this.root = realpathSync(dirname(main));
    this.allowOutside = allowOutside;
    this.open = [resolve(this.root, relative(dirname(main), main))];
  }

  get current(): string {
    return relative(this.root, this.open.at(-1) ?? '');
  }

  /** TeX looks beside the main file; `\subfile` and `\import` also look beside the current one. */
  locate(name: string, extensions: string[]): string | undefined {
    const folders = [this.root, dirname(this.open.at(-1) ?? this.root)];
    const names = extensions.flatMap((extension) => [name + extension, name + extension.toUpperCase()]);
    const spellings = names.flatMap((each) => [each, each.normalize('NFC'), each.normalize('NFD')]);
    const path = folders.flatMap((folder) => spellings.map((each) => resolve(folder, each))).find(isFile);
    const real = path && realpathSync(path);
    if (!real || !this.skipsShared || !/^\.(cls|sty|bib)$/.test(extensions[0] ?? '') || !this.isBarred(real))
      return real;
    this.skipped.add(relative(this.root, real));
    return undefined;
  }

  private isBarred(path: string): boolean {
    const shown = relative(this.root, path);
    return (shown.split(sep)[0] === '..' || isAbsolute(shown)) && !this.allowOutside;
  }

  visit<Result>(path: string, use: (source: Traced) => Result): Result {
    const shown = relative(this.root, path);
    if (this.isBarred(path)) {
      throw new BadInput(
        `${this.current} reads ${path}, which is outside the project; to let a model see it, add --allow-outside.`,
      );
    }
    if (this.open.includes(path)) {
      throw new BadInput(`Circular \\input: ${this.current} reads ${shown}, which is already being read; remove one.`);
    }
    if (this.open.length > MAX_INPUT_DEPTH) {
      throw new BadInput(`\\input is nested past the limit of ${MAX_INPUT_DEPTH} at ${shown}; flatten the project.`);
    }
    if (++this.reads > MAX_FILES) {
      throw new BadInput(`The project reads more than the limit of ${MAX_FILES} files; give a part of it.`);
    }
    const text = readText(path);
    this.count(text);
    this.visited.add(path);
    this.open.push(path);
    const result = use(traced(text, shown));
    this.open.pop();
    return result;
  }

  count(text: string): void {
    this.characters += text.length;
    if (this.characters > MAX_PROJECT_CHARACTERS) {
      throw new BadInput(`The project is over the limit of ${MAX_PROJECT_CHARACTERS / 1e6} MB; give a part of it.`);
    }
  }
}

import { basename, extname } from 'node:path';
import { BadInput } from '../errors.ts';
import { isLatexName } from '../latex/file-name.ts';
import { asPreamble } from '../latex/preamble.ts';
import { hasPreamble } from '../latex/project.ts';
import { readText } from '../system/files.ts';
import { paragraphs } from '../text/format.ts';
import { traced } from '../text/traced.ts';
import { readLatex } from './latex.ts';
import { type Manuscript, nested } from './manuscript.ts';
import { readMarkdown } from './markdown.ts';
import { markedPassages } from './marks.ts';
import { ProjectFiles } from './project-files.ts';

export interface ReadOptions {
  allowOutside?: boolean;
  /** Pass over a class, style or bibliography file outside the project, where it would be refused. */
  skipsShared?: boolean;
}

/** Taken as plain text, their comments and code would pass for mathematics. */
const UNREAD = /^\.(typ|ipynb|docx?|odt|rtf|pages|x?html?|xml|ptx|epub|lyx|tm|nb|org|rst|adoc|jsonl?|zip|gz|tgz)$/;

function formatOf(path: string): Manuscript['format'] | undefined {
  const extension = extname(path).toLowerCase();
  if (UNREAD.test(extension)) {
    throw new BadInput(
      `Belay does not read ${extension} files; convert ${path} to LaTeX or Markdown (pandoc can, for most formats), or copy the text into a .md file.`,
    );
  }
  if (isLatexName(path)) return 'latex';
  if (/^\.([qr]?md|markdown|myst)$/.test(extension)) return 'markdown';
  return extension === '.pdf' ? 'pdf' : undefined;
}

/** For a text that goes to referees with no person to check it first. */
export function refusePdf(path: string): void {
  if (formatOf(path) !== 'pdf') return;
  throw new BadInput(
    `${path} is a PDF, whose formulas are damaged when read (R₁² becomes "R2 1"); give its LaTeX or Markdown source.`,
  );
}

async function pdfText(path: string): Promise<string> {
  const { readDocument } = await import('../tools/literature/document.ts');
  return (await readDocument(path)).text;
}

/** For a text that is used whole, so that it does not matter where its parts end. */
export async function readAsIs(path: string, options: ReadOptions = {}): Promise<Manuscript> {
  const named = formatOf(path);
  const source = traced(named === 'pdf' ? await pdfText(path) : readText(path), basename(path));
  const format = named ?? (hasPreamble(source.text) ? 'latex' : 'markdown');
  const files = new ProjectFiles(path, options.allowOutside ?? false, options.skipsShared);
  const structure = format === 'latex' ? readLatex(source, files) : await readMarkdown(source, files);
  return { ...structure, path, format, files, parts: nested([...structure.parts, ...markedPassages(structure)]) };
}

/** Where a statement or proof ends is never guessed. */
export async function readManuscript(path: string, options: ReadOptions = {}): Promise<Manuscript> {
  const manuscript = await readAsIs(path, options);
  if (manuscript.unclosed) throw new BadInput(`${manuscript.unclosed} in ${path}; close it.`);
  return manuscript;
}

/** All of a paper, after the definitions of the macros that it uses. */
export async function readPaper(path: string, options: ReadOptions = {}): Promise<string> {
  const { body, preamble } = await readAsIs(path, options);
  return paragraphs(asPreamble(preamble(body.text, 0).macros), body.text.trim());
}

import { basename, parse } from 'node:path';
import { BadInput } from '../errors.ts';
import { readDefinitions } from '../latex/macros.ts';
import { asPreamble, neededDefinitions } from '../latex/preamble.ts';
import { hasPreamble, readTexProject } from '../latex/project.ts';
import { readText } from '../system/files.ts';
import { traced } from '../text/traced.ts';
import { findInMarkdown, findInProse } from './markdown.ts';
import type { Found, InputOptions, Problem } from './problem.ts';
import { ProjectFiles } from './project-files.ts';
import { findInTex, readableTitle } from './tex.ts';

export type { Problem } from './problem.ts';

function isPdf(path: string): boolean {
  return /\.pdf$/i.test(path);
}

function isTex(path: string, text: string): boolean {
  return /\.(tex|ltx|latex)$/i.test(path) || (!/\.(md|markdown)$/i.test(path) && hasPreamble(text));
}

async function readPdf(path: string): Promise<string> {
  const { readDocument } = await import('../tools/literature/document.ts');
  return (await readDocument(path)).text;
}

async function find(path: string, options: InputOptions): Promise<Found & Partial<Problem>> {
  if (isPdf(path)) return { ...findInProse((await readPdf(path)).replace(/^\[Page \d+\]$/gm, '')), needsChoice: true };
  const text = readText(path);
  if (!isTex(path, text)) return findInMarkdown(text);
  const files = new ProjectFiles(path, options.allowOutside ?? false);
  const project = readTexProject(traced(text, basename(path)), files);
  return {
    ...findInTex(project),
    title: readableTitle(project.title ?? ''),
    outsideFiles: [...files.outside],
  };
}

/** The statements in a file that a campaign could be about. */
export async function readProblem(path: string, options: InputOptions = {}): Promise<Problem> {
  const { title, candidates, needsChoice, outsideFiles = [] } = await find(path, options);
  if (candidates.length === 0)
    throw new BadInput(`${path} holds no statement; write one in it, or name the main file.`);
  return {
    title: title || parse(path).name,
    candidates,
    needsChoice: needsChoice || candidates.length > 1,
    outsideFiles,
  };
}

/** All of a proof or a paper, and the definitions of the macros that it uses. */
export async function readWhole(path: string, options: InputOptions = {}): Promise<{ text: string; macros: string }> {
  if (isPdf(path)) return { text: await readPdf(path), macros: '' };
  const text = readText(path);
  if (!isTex(path, text)) return { text, macros: asPreamble(neededDefinitions(text, readDefinitions(text))) };
  const { body, definitions } = readTexProject(
    traced(text, basename(path)),
    new ProjectFiles(path, options.allowOutside ?? false),
  );
  const macros = definitions.map(({ macro }) => macro);
  return { text: body.text.trim(), macros: asPreamble(neededDefinitions(body.text, macros)) };
}

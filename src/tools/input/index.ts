import { parse } from 'node:path';
import { readText } from '../files.ts';
import type { InputOptions, Problem } from './problem.ts';

export type { Candidate, InputOptions, Problem } from './problem.ts';

export async function readProblem(path: string, _options: InputOptions = {}): Promise<Problem> {
  const title = parse(path).name;
  const candidate = { label: title, statement: readText(path).trim(), context: '', macros: '' };
  return { title, candidates: [candidate], needsChoice: false, outsideFiles: [] };
}

export async function readWhole(path: string, _options: InputOptions = {}): Promise<{ text: string; macros: string }> {
  return { text: readText(path), macros: '' };
}

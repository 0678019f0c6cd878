import { accessSync, constants, existsSync } from 'node:fs';
import { mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { messageOf } from '../../errors.ts';

type TexResult = { ok: true; pdf?: Uint8Array } | { ok: false; log: string };

export interface TexOptions {
  signal?: AbortSignal;
  timeLimitMs?: number;
  /** One run that makes no PDF, to learn only whether TeX accepts the text. */
  draft?: boolean;
}

const TIME_LIMIT_MS = 120_000;
const MAX_RUNS = 3;
const LOG_LENGTH = 3000;
/** In blocks of 512 or 1024 bytes, by the shell. It stops a loop that writes from filling the disk. */
const MAX_FILE_BLOCKS = 400_000;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Why no PDF can be made here, if none can. */
export function texProblem(): string | undefined {
  const found = (process.env.PATH ?? '').split(delimiter).some((dir) => isProgram(join(dir, 'pdflatex')));
  return found ? undefined : 'pdflatex is not on PATH; install TeX Live or MacTeX to get PDFs.';
}

function firstError(output: string): string {
  const at = output.search(/^!/m);
  return at < 0 ? output.slice(-LOG_LENGTH) : output.slice(at, at + LOG_LENGTH);
}

/**
 * Paranoid mode does not cover every way to open a file (`\pdfobj file` is one), so each file that TeX opened is
 * checked too. The list is kpathsea's trace on standard error, which a document cannot write to.
 */
function trespass(trace: string, dir: string, texFolders: string[]): string | undefined {
  const opened = Array.from(trace.matchAll(/^kdebug:fopen\((.*), \w+\) => /gm), (match) =>
    resolve(dir, match[1] ?? ''),
  );
  if (opened.length === 0) return 'This pdflatex does not report the files that it opens; use TeX Live or MacTeX.';
  const outside = opened.find((path) => ![dir, ...texFolders].some((folder) => path.startsWith(resolve(folder) + sep)));
  return outside && `The document opens ${outside}, which is outside its folder.`;
}

async function typeset(dir: string, { signal, draft, timeLimitMs = TIME_LIMIT_MS }: TexOptions): Promise<TexResult> {
  const { execa } = await import('execa');
  const deadline = Date.now() + timeLimitMs;
  // "p" is kpathsea's paranoid mode: no absolute path, parent folder or dot file.
  const env = { PATH: process.env.PATH, HOME: dir, openin_any: 'p', openout_any: 'p', MKTEXTFM: '0', MKTEXTEX: '0' };
  const place = { cwd: dir, extendEnv: false, env, stdin: 'ignore' } as const;
  const trees = (await execa('kpsewhich', ['--expand-braces=$TEXMF'], place)).stdout
    .replaceAll('!!', '')
    .split(delimiter);
  const settings = (await execa('kpsewhich', ['--all', 'texmf.cnf'], place)).stdout.split('\n').map(dirname);
  const texFolders = [...trees, ...settings].filter(isAbsolute);
  const command = ['pdflatex', '-no-shell-escape', '-interaction=nonstopmode', '-halt-on-error'];
  command.push(...(draft ? ['-draftmode'] : []), 'paper.tex');
  for (let run = 1; run <= MAX_RUNS; run++) {
    const result = await execa('/bin/sh', ['-c', `ulimit -f ${MAX_FILE_BLOCKS}; exec "$@"`, 'sh', ...command], {
      ...place,
      env: { ...env, KPATHSEA_DEBUG: '4', max_print_line: '200' },
      reject: false,
      maxBuffer: 10_000_000,
      timeout: Math.max(1, deadline - Date.now()),
      cancelSignal: signal,
      killSignal: 'SIGKILL',
    });
    if (result.isCanceled) return { ok: false, log: 'TeX was cancelled.' };
    if (result.timedOut) return { ok: false, log: `TeX was stopped after ${timeLimitMs / 1000} seconds.` };
    if (result.isMaxBuffer) return { ok: false, log: 'TeX was stopped for printing without end.' };
    const refusal = trespass(result.stderr, dir, texFolders);
    if (refusal) return { ok: false, log: refusal };
    if (result.failed) return { ok: false, log: firstError(result.stdout) };
    if (draft) return { ok: true };
    if (!/Rerun (to get|LaTeX)|No file paper\.toc/.test(result.stdout)) break;
  }
  const pdf = join(dir, 'paper.pdf');
  return existsSync(pdf) ? { ok: true, pdf: await readFile(pdf) } : { ok: false, log: 'The document has no pages.' };
}

/** Typesets a whole document that nobody need trust. On failure `log` begins at TeX's first error. Never throws. */
export async function compileTex(source: string, options: TexOptions = {}): Promise<TexResult> {
  const problem = texProblem();
  if (problem) return { ok: false, log: problem };
  let dir: string | undefined;
  try {
    dir = await realpath(await mkdtemp(join(tmpdir(), 'belay-tex-')));
    await writeFile(join(dir, 'paper.tex'), source);
    return await typeset(dir, options);
  } catch (error) {
    return { ok: false, log: messageOf(error) };
  } finally {
    if (dir) await rm(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

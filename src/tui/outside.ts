import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { execa, execaSync } from 'execa';
import { BadInput } from '../errors.ts';
import { childEnvironment } from '../system/child-environment.ts';
import { readText } from '../system/files.ts';
import type { Place } from '../text/traced.ts';

const keyless = (): { env: Record<string, string>; extendEnv: false } => ({
  env: childEnvironment([]),
  extendEnv: false,
});

const editorName = (): string => process.env.VISUAL || process.env.EDITOR || 'vi';

/** The variable may hold arguments, as in `code --wait`, so a shell reads it. Paths stay data. Says whether it ran well. */
function runEditor(...words: string[]): boolean {
  // Synchronously, or Node would go on reading the terminal and take the editor's keys.
  return !execaSync('sh', ['-c', `${editorName()} "$@"`, 'sh', ...words], {
    ...keyless(),
    stdio: 'inherit',
    reject: false,
  }).failed;
}

/** Most editors take `+LINE FILE`. These would make a file of that name. */
function wordsFor({ file, line }: Place): string[] {
  const program = basename(editorName().split(' ')[0] ?? '');
  if (/^(code|codium|code-insiders|cursor)$/.test(program)) return ['--goto', `${file}:${line}`];
  return /^(subl|zed|hx)$/.test(program) ? [`${file}:${line}`] : [`+${line}`, file];
}

export function openInEditor(place: Place): void {
  if (!existsSync(place.file))
    throw new BadInput(`${place.file} is no longer there; review the paper again from where it is.`);
  if (!runEditor(...wordsFor(place))) throw new BadInput(`The editor "${editorName()}" failed; check $EDITOR.`);
}

export async function editInEditor(text: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'belay-edit-'));
  const path = join(folder, 'text.md');
  writeFileSync(path, text);
  if (!runEditor(path))
    throw new BadInput(`The editor "${editorName()}" failed; check $EDITOR. What it saved is in ${path}.`);
  const edited = readText(path);
  rmSync(folder, { recursive: true });
  return edited;
}

/** By default tmux ignores OSC 52 from programs, but sends it on for a buffer of its own. */
export async function copyThroughTmux(text: string): Promise<void> {
  await execa('tmux', ['load-buffer', '-w', '-'], { ...keyless(), input: text, reject: false });
}

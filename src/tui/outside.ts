import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { BadInput } from '../errors.ts';
import { childEnvironment } from '../system/child-environment.ts';
import { readText } from '../system/files.ts';

const keyless = (): { env: Record<string, string>; extendEnv: false } => ({
  env: childEnvironment([]),
  extendEnv: false,
});

/** The variable may hold arguments, as in `code --wait`, so a shell reads it. The path stays data. */
export async function editInEditor(text: string): Promise<string> {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const folder = mkdtempSync(join(tmpdir(), 'belay-edit-'));
  const path = join(folder, 'text.md');
  writeFileSync(path, text);
  // Synchronously, or Node would go on reading the terminal and take the editor's keys.
  const { failed } = execaSync('sh', ['-c', `${editor} "$1"`, 'sh', path], {
    ...keyless(),
    stdio: 'inherit',
    reject: false,
  });
  if (failed) throw new BadInput(`The editor "${editor}" failed; check $EDITOR. What it saved is in ${path}.`);
  const edited = readText(path);
  rmSync(folder, { recursive: true });
  return edited;
}

/** By default tmux ignores OSC 52 from programs, but sends it on for a buffer of its own. */
export async function copyThroughTmux(text: string): Promise<void> {
  await execa('tmux', ['load-buffer', '-w', '-'], { ...keyless(), input: text, reject: false });
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { leanSettings } from '../../../src/tools/lean/index.ts';
import { runLocally } from '../../../src/tools/sandbox/index.ts';
import { lacks } from '../../support/needs.ts';
import { scratch } from '../../support/scratch.ts';

export const lacksLean = lacks('lean', 'bwrap');
export const cases = fileURLToPath(new URL('../../fixtures/lean-cases', import.meta.url));

export function options(settings = {}) {
  return { runner: runLocally, settings: leanSettings.parse(settings) };
}

export function folderOf(files) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
  return folder;
}

export const FALSE_GOAL = 'def Goal : Prop := ∀ n : Nat, n < n * n\n';
export const TRUE_GOAL = 'def Goal : Prop := ∀ n : Nat, n ≤ n * n\n';
export const PROOF = 'import Statement\ntheorem main : Goal := Nat.le_mul_self\n';

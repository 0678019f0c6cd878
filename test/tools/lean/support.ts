import { fileURLToPath } from 'node:url';
import { leanSettings } from '../../../src/tools/lean/index.ts';
import { runLocally } from '../../../src/tools/sandbox/index.ts';
import { lacks } from '../../support/needs.ts';

export const lacksLean = lacks('lean', 'bwrap');
export const cases = fileURLToPath(new URL('../../fixtures/lean-cases', import.meta.url));

export function options(settings = {}) {
  return { runner: runLocally, settings: leanSettings.parse(settings) };
}

export const FALSE_GOAL = 'def Goal : Prop := ∀ n : Nat, n < n * n\n';
export const TRUE_GOAL = 'def Goal : Prop := ∀ n : Nat, n ≤ n * n\n';
export const PROOF = 'import Statement\ntheorem main : Goal := Nat.le_mul_self\n';

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { isProcessRule } from '../record/audit.ts';
import type { Violation } from '../record/types.ts';
import { runPath } from '../store/layout.ts';
import { writeAtomically } from '../system/files.ts';

const NAME = 'audit-problems.json';

/** A checkpoint takes no lock, so it leaves what its audit found for the campaign's writer to record. */
export function leaveProblems(dir: string, violations: Violation[]): void {
  const problems = violations
    .filter(({ rule }) => isProcessRule(rule))
    .map(({ rule, message }) => `${rule}: ${message}`);
  if (problems.length > 0) writeAtomically(runPath(dir, NAME), JSON.stringify(problems));
}

/** They stay until `record` has returned. */
export function takeProblems(dir: string, record: (problems: string[]) => void): void {
  const path = runPath(dir, NAME);
  if (!existsSync(path)) return;
  record(JSON.parse(readFileSync(path, 'utf8')));
  rmSync(path);
}

export function hasProblems(dir: string): boolean {
  return existsSync(runPath(dir, NAME));
}

import type { Writer } from '../store/writer.ts';
import type { Tool } from './tools.ts';

export const leanTools: Record<string, Tool> = {};

/** Called on every turn of the orchestrator's loop, and whenever a file under `lean/` changes. */
export function syncLeanFolder(_writer: Writer): void {}

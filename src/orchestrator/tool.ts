import type { Task, TaskResult } from '../campaign/model/job.ts';
import { runPath } from '../store/layout.ts';
import type { Writer } from '../store/writer.ts';
import type { Settings } from './settings.ts';
export interface ToolContext {
  writer: Writer;
  settings: Settings;
  /** Its reason is `shutdown` when the orchestrator stops and the task is still wanted. */
  signal: AbortSignal;
  /** Shown on the screen while the task runs. */
  onOutput(text: string): void;
}

export type Tool = (task: Task, context: ToolContext) => Promise<TaskResult>;

export function jobsFolder(dir: string): string {
  return runPath(dir, 'jobs');
}

import { existsSync, readFileSync } from 'node:fs';
import type { LeanTool, Task, TaskResult, ToolName } from '../campaign/model/job.ts';
import { recordedPath, recordingFolder } from '../providers/recording.ts';
import { shortHash } from '../text/hash.ts';
import type { Librarian } from '../tools/literature/index.ts';
import { runnerFor } from '../tools/sandbox/settings.ts';
import { leanTools } from './lean.ts';
import { recall } from './recall.ts';
import type { Settings } from './settings.ts';
import { jobsFolder, type Tool, type ToolContext } from './tool.ts';

const librarians = new Map<string, Promise<Librarian>>();

/** One for a campaign or a whole series, since it keeps each service's rate limit. */
function librarianFor(settings: Settings): Promise<Librarian> {
  const key = JSON.stringify(settings.literature);
  const librarian =
    librarians.get(key) ??
    import('../tools/literature/index.ts').then((module) => module.createLibrarian(settings.literature));
  librarians.set(key, librarian);
  return librarian;
}

/** Splits off a last line such as "page 2". */
function paged(input: string): [text: string, page: number] {
  const lines = input.trim().split('\n');
  const page = lines.length > 1 ? /^(?:page|part) (\d+)$/i.exec(lines.at(-1)?.trim() ?? '')?.[1] : undefined;
  return [(page ? lines.slice(0, -1) : lines).join(' '), Number(page ?? 1)];
}

/** The tools whose results a recording keeps, so that it replays with no network, sandbox or Python. */
export const RECORDED_TOOLS: Record<Exclude<ToolName, LeanTool | 'recall'>, Tool> = {
  async fetch({ input }, { settings, signal }) {
    return (await librarianFor(settings)).fetchWork(input, signal);
  },
  async search({ input }, { settings, signal }) {
    const [text, page] = paged(input);
    const [service = '', ...query] = text.split(':');
    return (await librarianFor(settings)).search(service.trim().toLowerCase(), query.join(':').trim(), page, signal);
  },
  async read({ input }, { settings, signal }) {
    return (await librarianFor(settings)).read(...paged(input), signal);
  },
  async python({ id, input, claimId }, { writer, settings, signal, onOutput }) {
    const { runPython } = await import('../tools/sandbox/python.ts');
    const runner = runnerFor(settings.compute, jobsFolder(writer.dir));
    const { ran, output, problem } = await runPython(input, settings.compute, runner, { key: id, signal, onOutput });
    const key = `no-python/${shortHash(problem ?? '')}`;
    if (problem && !writer.state.done.get(key)) {
      writer.append({
        type: 'noted',
        key,
        claimId,
        alert: 'wait',
        text: `The Refuter works without scripts. ${problem}`,
      });
    }
    return { ok: ran, text: output };
  },
};

const TOOLS: Record<ToolName, Tool> = {
  ...RECORDED_TOOLS,
  ...leanTools,
  recall: async ({ input }, { writer }) => recall(writer, input),
};

export function taskIdentity({ id, input }: Task): string {
  return `${id}/${shortHash(input).slice(0, 8)}`;
}

export async function runTool(task: Task, context: ToolContext): Promise<TaskResult> {
  const replay = Object.values(context.settings.providers).find((provider) => provider.kind === 'replay');
  if (replay && task.tool in RECORDED_TOOLS) {
    const path = recordedPath(recordingFolder(replay.recording), 'tools', taskIdentity(task));
    if (!existsSync(path)) throw new Error(`The recording has no result for ${taskIdentity(task)}`);
    return JSON.parse(readFileSync(path, 'utf8'));
  }
  return TOOLS[task.tool](task, context);
}

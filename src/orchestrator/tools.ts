import { existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { lookUp } from '../campaign/ask/look-up.ts';
import { materialText } from '../campaign/material.ts';
import type { SandboxOffer } from '../campaign/model/campaign.ts';
import {
  type LeanTool,
  secondsAsked,
  type Task,
  type TaskResult,
  type ToolName,
  toolRuns,
} from '../campaign/model/job.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { recordedPath, recordingFolder } from '../providers/recording.ts';
import type { Writer } from '../store/writer.ts';
import { paragraphs } from '../text/format.ts';
import { shortHash } from '../text/hash.ts';
import type { Librarian, Lookup } from '../tools/literature/index.ts';
import { withMaterial } from '../tools/sandbox/material.ts';
import { type ComputeSettings, runnerFor } from '../tools/sandbox/settings.ts';
import { leanTools } from './lean.ts';
import { materialFolderOf } from './material.ts';
import { noteOnce } from './note-once.ts';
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

type LookUp = (
  librarian: Librarian,
  input: string,
  signal: AbortSignal,
  onWait: (line: string) => void,
) => Promise<Lookup>;

/** `status` shows a wait for a rate limit while it lasts. One that is not waited out is news, once an hour. */
function lookingUp(lookUp: LookUp): Tool {
  return async ({ input, claimId }, { writer, settings, signal, onOutput }) => {
    const { limited, ...result } = await lookUp(await librarianFor(settings), input, signal, onOutput);
    const key = `library-limit/${writer.now().slice(0, 13)}`;
    if (limited) noteOnce(writer, { key, claimId, text: result.text });
    return result;
  };
}

/** Splits off a last line such as "page 2". */
function paged(input: string): [text: string, page: number] {
  const lines = input.trim().split('\n');
  const page = lines.length > 1 ? /^(?:page|part) (\d+)$/i.exec(lines.at(-1)?.trim() ?? '')?.[1] : undefined;
  return [(page ? lines.slice(0, -1) : lines).join(' '), Number(page ?? 1)];
}

function isAskedByReferee(task: Task, state: State): boolean {
  return state.jobs.open().some((job) => job.role === 'verifier' && toolRuns(job).some(({ key }) => key === task.id));
}

/** A referee sees only the bundle, unless the person handed the material in with their own proof. */
const refereesMayRead = (state: State): boolean => campaignOf(state).mode === 'verify';

function withMaterialTold(state: State, offer: SandboxOffer): SandboxOffer {
  const material = state.material.all();
  if (material.length === 0) return offer;
  const text = paragraphs(offer.text, refereesMayRead(state) && materialText(material, false));
  return { ...offer, text, material: materialText(material, true) };
}

export function hasNewMaterial(state: State): boolean {
  const material = state.material.all();
  return material.length > 0 && campaignOf(state).sandbox?.material !== materialText(material, true);
}

function secondsFor(task: Task, state: State, { seconds, long_seconds }: ComputeSettings): number {
  const asked = isAskedByReferee(task, state) ? undefined : secondsAsked(task);
  return Math.max(seconds, Math.min(asked ?? 0, long_seconds));
}

const offers = new Map<string, Promise<SandboxOffer>>();

/** Briefs are made from the log, so what this machine offers goes there first. A replay runs no script. */
export async function describeSandbox(writer: Writer, { compute, providers }: Settings): Promise<void> {
  if (Object.values(providers).some(({ kind }) => kind === 'replay')) return;
  // The members of a series share one look.
  const key = JSON.stringify([compute, process.env.PATH]);
  const looking = offers.get(key) ?? import('../tools/sandbox/offer.ts').then((module) => module.sandboxOffer(compute));
  offers.set(key, looking);
  const offer = withMaterialTold(writer.state, await looking);
  if (!isDeepStrictEqual(offer, campaignOf(writer.state).sandbox)) writer.append({ type: 'sandbox_described', offer });
}

/** The tools whose results a recording keeps, so that it replays with no network, sandbox or Python. */
export const RECORDED_TOOLS: Record<Exclude<ToolName, LeanTool | 'recall' | 'lookup'>, Tool> = {
  fetch: lookingUp((librarian, input, ...how) => librarian.fetchWork(input, ...how)),
  search: lookingUp((librarian, input, ...how) => {
    const [text, page] = paged(input);
    const [service = '', ...query] = text.split(':');
    return librarian.search(service.trim().toLowerCase(), query.join(':').trim(), page, ...how);
  }),
  read: lookingUp((librarian, input, ...how) => librarian.read(...paged(input), ...how)),
  async python(task, { writer, settings, signal, onOutput }) {
    const { id, input, claimId } = task;
    const compute = { ...settings.compute, seconds: secondsFor(task, writer.state, settings.compute) };
    const { runPython } = await import('../tools/sandbox/python.ts');
    const mayRead = refereesMayRead(writer.state) || !isAskedByReferee(task, writer.state);
    const runner = withMaterial(
      runnerFor(settings.compute, jobsFolder(writer.dir)),
      mayRead ? materialFolderOf(writer.dir) : undefined,
    );
    const { ending, output, problem } = await runPython(input, compute, runner, { key: id, signal, onOutput });
    const key = `no-python/${shortHash(problem ?? '')}`;
    if (problem) noteOnce(writer, { key, claimId, alert: 'wait', text: `The models work without scripts. ${problem}` });
    return { ok: ending === 'finished', text: output, ending };
  },
};

const TOOLS: Record<ToolName, Tool> = {
  ...RECORDED_TOOLS,
  ...leanTools,
  recall: async ({ input }, { writer }) => recall(writer, input),
  lookup: async ({ input }, { writer }) => ({ ok: true, text: lookUp(writer.state, ...paged(input)) }),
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

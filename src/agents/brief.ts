import { readFileSync } from 'node:fs';
import { inert } from '../campaign/certification/bundle.ts';
import { refereeTail } from '../campaign/certification/emphasis.ts';
import type { CallFinished, CallStarted } from '../campaign/events.ts';
import { type Job, toolRuns } from '../campaign/model/job.ts';
import type { RoleName } from '../campaign/model/role.ts';
import type { Exchange, Prompt } from '../campaign/model-call.ts';
import { paperOf } from '../campaign/review/hearing.ts';
import type { Portion } from '../campaign/review/model.ts';
import { paperText, portionText } from '../campaign/review/request.ts';
import { campaignOf, must, type State } from '../campaign/state.ts';
import { ownFile } from '../paths.ts';
import { paragraphs, titled } from '../text/format.ts';
import { endsFreeWriting, exchangeAfter, toolsLine } from './conversation.ts';
import { hintsFor, type MaterialKind, renderMaterial } from './materials.ts';
import { ROLES } from './roles.ts';

const promptFiles = new Map<string, string>();

export function promptFile(name: string): string {
  if (!promptFiles.has(name)) promptFiles.set(name, readFileSync(ownFile(`prompts/${name}.md`), 'utf8').trim());
  return promptFiles.get(name) ?? '';
}

export function reviewInstructions(name: RoleName): string {
  return paragraphs(`ROLE: ${name}`, ...[name, `protocols/review-${name}`, 'protocols/steps'].map(promptFile));
}

const protocol = (name: string): string => promptFile(`protocols/${name}`);

function instructionsFor({ role: name, portionId, writesFreely }: Job): string {
  if (portionId) return reviewInstructions(name);
  if (writesFreely) return paragraphs(`ROLE: ${name}`, promptFile('prover-first'), protocol('tools'));
  const { protocols, tools } = ROLES[name];
  return paragraphs(`ROLE: ${name}`, promptFile(name), ...[...(tools ? ['tools'] : []), ...protocols].map(protocol));
}

/** A call that has ended, as the log holds it. */
export interface PastCall {
  started: CallStarted;
  finished: CallFinished;
}

type Brief = Pick<CallStarted, 'prompt' | 'shown'>;

const OFFLINE =
  'The mathematician has switched literature access off, so `search` and `read` reach nothing. Call no tool: write your final reply now, from memory, and mark it so.';

function toolsNote(state: State, job: Job): string {
  const { sandbox, policy } = campaignOf(state);
  const { tools } = ROLES[job.role];
  // A Scout would otherwise spend a call on finding that out.
  if (policy.offline && tools?.every((tool) => tool === 'search' || tool === 'read')) return OFFLINE;
  const offer = tools?.includes('python') ? sandbox : undefined;
  return paragraphs(offer?.text, offer?.long, offer?.material, toolsLine(job));
}

/** The task, said again after all the material. A Prover of one part of a sketch has its own, narrower one. */
function lastWord({ role, given }: Job): string | undefined {
  return role === 'prover' && !given.sketch ? protocol('settle') : undefined;
}

/** The paper is the prefix that all of a review's requests share. What is a job's own comes after it. */
function reviewRequest(state: State, job: Job, portion: Portion): Brief {
  const paper = paperOf(state, portion);
  const scene = { state, job, claim: must(state.claims, job.claimId) };
  const findings = ROLES[job.role].sees.includes('findings') ? renderMaterial('findings', scene) : undefined;
  const tail = paragraphs(portionText(paper, portion), findings?.text);
  const prompt = { instructions: instructionsFor(job), material: paperText(paper), tail, exchanges: [] };
  return { prompt, shown: [portion.id, ...(findings?.ids ?? [])] };
}

function firstRequest(state: State, job: Job): Brief {
  if (job.portionId) return reviewRequest(state, job, must(state.portions, job.portionId));
  const role = ROLES[job.role];
  const forbidden = Object.keys(job.given).find((kind) => !role.sees.includes(kind as MaterialKind));
  if (forbidden) throw new Error(`The ${job.role} may not be shown ${forbidden}`);
  const scene = { state, job, claim: must(state.claims, job.claimId) };
  const materials = role.sees.map((kind) => renderMaterial(kind, scene));
  const prompt = {
    instructions: instructionsFor(job),
    material: paragraphs(...materials.map(({ text }) => text)),
    tail: role.blind
      ? refereeTail(must(state.proofs, job.proofId ?? ''), job.seat ?? 1, campaignOf(state).sandbox)
      : paragraphs(toolsNote(state, job), lastWord(job)),
    // The same for every job of a role, since the tools are the start of a cached prefix.
    tools: role.tools,
    exchanges: [],
  };
  return { prompt, shown: [...new Set(materials.flatMap(({ ids }) => ids ?? []))] };
}

/** Signed thinking holds only after the very request that led to it, so a conversation repeats that if it can. */
function repeated(state: State, job: Job, started: CallStarted): Brief {
  const isReopened = job.openedAt > must(state.calls, started.id).startedAt;
  if (!isReopened && started.prompt.instructions === instructionsFor(job)) return started;
  const { prompt, shown } = firstRequest(state, job);
  const isSame = prompt.instructions === started.prompt.instructions && prompt.material === started.prompt.material;
  // Before jobs were conversations, the tail held the work so far.
  return isSame ? started : { prompt: { ...prompt, tail: started.prompt.tail }, shown };
}

/** The first request cannot change, so a hint that came after it goes into the latest answer. */
function withLateHints(state: State, job: Job, { material, exchanges = [] }: Prompt, latest: Exchange): Exchange {
  if (!ROLES[job.role].sees.includes('briefing')) return latest;
  const told = paragraphs(material, ...exchanges.map(({ note }) => note));
  const hints = hintsFor({ state, job, claim: must(state.claims, job.claimId) }).map(inert);
  const late = titled(
    '## NEW HINTS FROM THE MATHEMATICIAN',
    paragraphs(...hints.filter((hint) => !told.includes(hint))),
  );
  return { ...latest, note: paragraphs(late, latest.note) };
}

function withWriteUp({ role, writesFreely, turns }: Job, latest: Exchange): Exchange {
  if (!writesFreely || turns.find(endsFreeWriting)?.callId !== latest.callId) return latest;
  const form = [protocol('write-up'), promptFile(role), ...ROLES[role].protocols.map(protocol)];
  return { ...latest, note: paragraphs(...form, latest.note) };
}

/** The request for a job's next call to this model, and the ids of all that it shows. `last` is its latest turn. */
export function briefFor(
  state: State,
  job: Job,
  last: PastCall | undefined,
  reader: Pick<CallStarted, 'provider' | 'model'>,
): Brief {
  const latest = last && exchangeAfter(state, job, last.finished, last.started.maxTokens);
  const hasWork = job.steps.length > 0 || toolRuns(job).length > 0;
  if (!last || !(latest || hasWork || last.started.prompt.exchanges?.length)) return firstRequest(state, job);
  const { started } = last;
  const { prompt, shown } = repeated(state, job, started);
  const earlier = started.prompt.exchanges ?? [];
  const added = latest ? [withLateHints(state, job, { ...prompt, exchanges: earlier }, withWriteUp(job, latest))] : [];
  const isSameReader =
    prompt === started.prompt && reader.provider === started.provider && reader.model === started.model;
  const exchanges = [...earlier, ...added].map(({ native, thinking, ...exchange }): Exchange => {
    if (job.trouble?.fault === 'history') return exchange;
    return { ...exchange, thinking, native: isSameReader ? native : undefined };
  });
  const recalled = toolRuns(job).flatMap(({ key }) => state.tasks.get(key)?.result?.stepIds ?? []);
  return { prompt: { ...prompt, exchanges }, shown: [...new Set([...shown, ...recalled])] };
}

import { inert } from '../campaign/certification/bundle.ts';
import { HUNTING_SEAT } from '../campaign/certification/emphasis.ts';
import type { CallFinished } from '../campaign/events.ts';
import { type Job, type Turn, toolRuns } from '../campaign/model/job.ts';
import { type Exchange, type Run, type Said, toolMarkup } from '../campaign/model-call.ts';
import type { State } from '../campaign/state.ts';
import { paragraphs } from '../text/format.ts';
import { ROLES, type Role } from './roles.ts';

/** All that a referee is ever told after its first request. The audit knows these words, so they are a stored format. */
export const REFEREE_NOTES = {
  tools: 'Go on. Write your whole report when you have what you need.',
  report: 'Call no more tools. Write your whole report now, from what you have worked out.',
};

export function toolTurnsLeft(role: Role, job: Job): number {
  const hasNone = role.blind && job.seat !== HUNTING_SEAT;
  return (hasNone ? 0 : (role.toolTurns ?? 0)) - job.turns.filter((turn) => turn.next === 'tools').length;
}

/** A free writer is told the form of steps after the first such turn. One that was broken off is only carried on. */
export function endsFreeWriting({ stop, next }: Turn): boolean {
  return stop === 'finished' && next !== 'tools';
}

export function toolsLine(job: Job): string {
  const role = ROLES[job.role];
  if (!role.tools) return '';
  const left = toolTurnsLeft(role, job);
  return left > 0
    ? `You may end ${left} more of your replies with tool calls.`
    : 'No tool calls are left. Write your final reply now.';
}

function noteAfter(job: Job, { stop, reading }: CallFinished): string {
  const role = ROLES[job.role];
  if (role.blind) return REFEREE_NOTES[reading.next === 'tools' && toolTurnsLeft(role, job) > 0 ? 'tools' : 'report'];
  const kept = job.steps.map(({ local }) => local).join(', ');
  return paragraphs(
    reading.complaint && `Your last reply was not accepted: ${reading.complaint}.`,
    stop === 'cut-off' &&
      'Do not start again. Go on from what you have worked out, and write it down before you think further.',
    kept
      ? `These steps of yours are kept: ${kept}. Go on from there with new ids, repeat one only to replace it, and finish the reply.`
      : reading.complaint && 'None of its steps is kept, so write the whole reply.',
    toolsLine(job),
  );
}

/** The tool calls of one reply, with what they gave. */
export function runsOf(state: State, job: Job, callId: string): Run[] {
  return toolRuns(job)
    .filter((run) => run.callId === callId)
    .map(({ number, name, input, id, key }) => {
      return { number, name, input, id, result: inert(state.tasks.get(key)?.result?.text ?? '') };
    });
}

/** What of a reply is sent back to its model. A refusal is not, since it would only be refused again. */
export function saidIn({ stop, text, thinking, toolCalls, native, reading }: CallFinished): Said {
  if (stop === 'refused') return { text: '' };
  // A model that calls a tool in the text form may go on to make up its result.
  const written = reading.tools.filter(({ id }) => id === undefined).map(toolMarkup);
  const kept = written.length > 0 ? paragraphs(text.split(/<tool[\s>]/i)[0]?.trim(), ...written) : text;
  return { text: kept, thinking, toolCalls, native };
}

function isPassedOver(job: Job, { stop, text, thinking, toolCalls, native, reading }: CallFinished): boolean {
  if (stop === 'prompt-cut') return true;
  if (stop === 'cut-off' || reading.next === 'tools' || toolCalls) return false;
  const isBrokenOff = stop !== 'finished' && stop !== 'refused';
  const hasThought = isBrokenOff && Boolean(thinking || native);
  // A referee is told nothing of a report that could not be used: it reads afresh.
  if (ROLES[job.role].blind) return !hasThought;
  return isBrokenOff && !hasThought && !text.trim();
}

/** What a job's latest reply adds to its conversation. Nothing, if the same request should go again. */
export function exchangeAfter(state: State, job: Job, finished: CallFinished, maxTokens: number): Exchange | undefined {
  if (isPassedOver(job, finished)) return undefined;
  const { id: callId, usage } = finished;
  const outputTokens = usage?.outputTokens ?? maxTokens;
  return {
    callId,
    ...saidIn(finished),
    outputTokens,
    runs: runsOf(state, job, callId),
    note: noteAfter(job, finished),
  };
}

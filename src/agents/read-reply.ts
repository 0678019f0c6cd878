import { END_MARKER, inert } from '../campaign/certification/bundle.ts';
import { isObjection } from '../campaign/certification/passes.ts';
import { isReport, type Job, type Reading, type ReplyStep, type ToolRequest } from '../campaign/model/job.ts';
import type { Prompt, Stop, ToolCall } from '../campaign/model-call.ts';
import type { RulesVersion } from '../campaign/rules.ts';
import { rulesOf } from '../campaign/rules.ts';
import { mergeSteps } from '../campaign/work/apply.ts';
import { withoutSpace } from '../text/format.ts';
import { endsFreeWriting, toolTurnsLeft } from './conversation.ts';
import { type ParsedReply, type ParsedStep, parseReply } from './parse-reply.ts';
import { ROLES } from './roles.ts';

const TOOLS_PER_REPLY = 6;

const STOPS: Record<Exclude<Stop, 'finished'>, string> = {
  'cut-off': 'it was cut off at its output limit',
  refused: 'the provider refused it by policy',
  severed: 'its stream broke',
  interrupted: 'Belay stopped while it was being written',
  outage: 'the provider failed in mid-stream',
  'prompt-cut': 'the server read only part of the prompt',
};

interface RawReply {
  callId: string;
  text: string;
  stop: Stop;
  toolCalls?: ToolCall[];
  detail?: string;
}

const lettersOf = (text: string): string => withoutSpace(text).toLowerCase();

/** The five referees of a proof are sent the same text, which may be long. */
let lastSent = { text: '', letters: '' };

/** A verdict or ruling that stands in what the model was sent is a quotation, whoever planted it. */
function withoutEchoes(steps: ParsedStep[], prompt: Prompt, { portionId }: Job): ParsedStep[] {
  const text = prompt.instructions + prompt.material + (portionId ? prompt.tail : '');
  if (text !== lastSent.text) lastSent = { text, letters: lettersOf(text) };
  const isEcho = ({ kind, source }: ParsedStep): boolean =>
    (kind === 'verdict' || kind === 'check') &&
    [source, inert(source)].some((form) => lastSent.letters.includes(lettersOf(form)));
  return steps.filter((step) => !isEcho(step));
}

function flawOf(parsed: ParsedReply, { text, stop, detail, toolCalls }: RawReply): string | undefined {
  if (stop !== 'finished') return STOPS[stop] + (detail ? `: ${detail}` : '');
  if (toolCalls && !parsed.ended) return 'it called a tool that it may not call';
  if (!text.trim()) return 'it was empty';
  return parsed.ended ? undefined : 'it does not end with the end marker';
}

/** A report on a proof counts only whole. Any other role keeps what it had finished when it was broken off. */
function isCarriedOn(job: Job, prompt: Prompt, stop: Stop): boolean {
  if (stop === 'refused') return false;
  return ROLES[job.role].continues || (prompt.exchanges !== undefined && stop !== 'finished' && !isReport(job));
}

/** All that a reply says to the person beside its steps. Where steps cannot be read, that is its text without their tags. */
function wordsIn({ steps, tools, ended, garbled, aside }: ParsedReply, text: string): string {
  const isUnread = garbled || (!ended && steps.length + tools.length === 0);
  return isUnread
    ? text
        .replace(/<\/?(?:step|statement|argument)\b[^<>]*>/g, '')
        .replace(END_MARKER, '')
        .trim()
    : aside;
}

/**
 * Prose is what a free writer is first asked for, so it is no fault. A partial result inside a lone verdict is prose too,
 * since it would leave no lemma.
 */
function isFreeProse(job: Job, { steps, tools, garbled }: ParsedReply, { text, stop, toolCalls }: RawReply): boolean {
  if (!job.writesFreely || job.turns.some(endsFreeWriting)) return false;
  if (stop !== 'finished' || !text.trim() || tools.length > 0 || toolCalls || garbled) return false;
  return steps.every(({ kind, outcome }) => kind === 'verdict' && outcome === 'partial');
}

/** Decides what a reply is worth to its job. */
export function readReply(job: Job, prompt: Prompt, reply: RawReply, rules: RulesVersion): Reading {
  const role = ROLES[job.role];
  const parsed = parseReply(reply.text, reply.callId);
  // What was written without the whole prompt is no part of an answer. A referee's objection is heard all the same.
  const written = reply.stop === 'prompt-cut' && !isReport(job) ? [] : parsed.steps;
  const steps = withoutEchoes(written, prompt, job).map(({ source: _source, ...step }): ReplyStep => step);
  const tools = [...(reply.toolCalls ?? []), ...parsed.tools]
    .filter((tool): tool is ToolRequest => role.tools?.some((name) => name === tool.name) === true)
    .slice(0, TOOLS_PER_REPLY);
  const { refereeComputes, groundsAuthors } = rulesOf({ rules });
  const mayUseTools = role.blind
    ? refereeComputes
    : groundsAuthors || (job.role !== 'prover' && job.role !== 'reviser');
  if (tools.length > 0 && reply.stop === 'finished' && toolTurnsLeft(role, job) > 0 && mayUseTools) {
    // Whatever it concluded beside its tool calls, it concluded without their results. A referee's objection is heard all the same.
    const objections = isReport(job) ? steps.filter(isObjection) : [];
    const keepsSteps = prompt.exchanges !== undefined && job.steps.length > 0;
    return { rules, steps: objections, next: 'tools', tools, wasted: false, ...(keepsSteps && { keepsSteps }) };
  }

  const words = role.converses && wordsIn(parsed, reply.text);
  if (role.converses && ['finished', 'cut-off'].includes(reply.stop) && (words || steps.length > 0))
    return { rules, steps, aside: words || undefined, next: 'done', tools: [], wasted: false };

  if (isFreeProse(job, parsed, reply))
    return { rules, steps: [], aside: reply.text.trim(), next: 'continue', tools: [], wasted: false };

  const all = mergeSteps(job.steps, steps);
  const garbled = parsed.garbled ? 'a step in it could not be read; check its tags and its kind' : undefined;
  const complaint =
    flawOf(parsed, reply) ??
    garbled ??
    role.returns(role.continues ? [...all, ...steps] : all, job, rulesOf({ rules }));
  const aside = (rulesOf({ rules }).failsClosed && parsed.aside) || undefined;
  if (!complaint) return { rules, steps, aside, next: 'done', tools: [], wasted: false };
  const carried = isCarriedOn(job, prompt, reply.stop);
  const isNew = ({ local }: ReplyStep): boolean => !job.steps.some((kept) => kept.local === local);
  const advanced = (carried || role.continues) && !parsed.ended && steps.some(isNew);
  const wasted = reply.stop !== 'interrupted' && reply.stop !== 'outage' && !advanced;
  return { rules, steps, aside, next: carried ? 'continue' : 'retry', tools: [], wasted, complaint };
}

import { inert } from '../campaign/certification/bundle.ts';
import type { Job, Reading, ReplyStep, ToolRequest } from '../campaign/model/job.ts';
import type { Prompt, Stop } from '../campaign/model-call.ts';
import type { RulesVersion } from '../campaign/rules.ts';
import { mergeSteps } from '../campaign/work/apply.ts';
import { withoutSpace } from '../text/format.ts';
import { toolTurnsLeft } from './brief.ts';
import { type ParsedReply, type ParsedStep, parseReply } from './parse-reply.ts';
import { ROLES } from './roles.ts';

const TOOLS_PER_REPLY = 6;

const STOPS: Record<Exclude<Stop, 'finished'>, string> = {
  'cut-off': 'it was cut off at its output limit',
  refused: 'the provider refused it by policy',
  severed: 'its stream broke',
  interrupted: 'Belay stopped while it was being written',
};

interface RawReply {
  callId: string;
  text: string;
  stop: Stop;
  detail?: string;
}

/** A verdict or ruling that stands in what the model was sent is a quotation, whoever planted it. */
function withoutEchoes(steps: ParsedStep[], prompt: Prompt): ParsedStep[] {
  const sent = withoutSpace(prompt.instructions + prompt.material).toLowerCase();
  const isEcho = ({ kind, source }: ParsedStep): boolean => {
    const written = withoutSpace(source).toLowerCase();
    return (
      (kind === 'verdict' || kind === 'check') &&
      (sent.includes(written) || sent.includes(withoutSpace(inert(source)).toLowerCase()))
    );
  };
  return steps.filter((step) => !isEcho(step));
}

function flawOf(parsed: ParsedReply, { text, stop, detail }: RawReply): string | undefined {
  if (stop !== 'finished') return STOPS[stop] + (detail ? `: ${detail}` : '');
  if (!text.trim()) return 'it was empty';
  return parsed.ended ? undefined : 'it does not end with the end marker';
}

/** Decides what a reply is worth to its job. */
export function readReply(job: Job, prompt: Prompt, reply: RawReply, rules: RulesVersion): Reading {
  const role = ROLES[job.role];
  const parsed = parseReply(reply.text, reply.callId);
  const steps = withoutEchoes(parsed.steps, prompt).map(({ source: _source, ...step }): ReplyStep => step);
  const tools = parsed.tools
    .filter((tool): tool is ToolRequest => role.tools?.some((name) => name === tool.name) === true)
    .slice(0, TOOLS_PER_REPLY);
  if (tools.length > 0 && reply.stop === 'finished' && toolTurnsLeft(role, job) > 0) {
    // Whatever it concluded beside its tool calls, it concluded without their results.
    return { rules, steps: [], next: 'tools', tools, wasted: false };
  }

  const all = role.continues ? mergeSteps(job.steps, steps) : steps;
  const garbled = parsed.garbled ? 'a step in it could not be read; check its tags and its kind' : undefined;
  const complaint = flawOf(parsed, reply) ?? garbled ?? role.returns(role.continues ? [...all, ...steps] : all, job);
  if (!complaint) return { rules, steps, next: 'done', tools: [], wasted: false };
  const advanced =
    role.continues && !parsed.ended && steps.some(({ local }) => !job.steps.some((kept) => kept.local === local));
  const next = role.continues && reply.stop !== 'refused' ? 'continue' : 'retry';
  return { rules, steps, next, tools: [], wasted: reply.stop !== 'interrupted' && !advanced, complaint };
}

import { EFFORTS, type Effort } from '../campaign/model-call.ts';
import { effortWithin } from './models.ts';

/** What a request asks of a model beyond reading its prompt. A server that lacks one of these refuses it, free of charge. */
export interface Terms {
  maxTokens: number;
  /** Absent: thinking is not mentioned at all. */
  effort?: Effort;
  /** Whether to ask for a summary of the thinking. */
  summary: boolean;
  /** Whether to declare the tools. Without that, they are called in the text form. */
  tools: boolean;
}

/** Below this no role can answer, so the person is asked instead. */
const LEAST_OUTPUT_TOKENS = 1024;

const ABOUT_LIMIT = /max_?(completion_?|output_?|new_?)?tokens|maximum context length/i;
const OUTPUT_LIMIT = /(?:at most|less than or equal to|<=|\[1,|tokens: \d+ >) `?(\d+)/i;
const CONTEXT = /maximum context length is (?:only )?(\d+)/i;
const INPUT = /(?:request has|passed) (\d+) input tokens|(\d+) (?:in the messages|of text input)/i;
const NO_TOOLS = /not support (tool|function)|support tool use|tool choice requires|tools param requires/i;
const NO_SUMMARY = /reasoning[. ]summar/i;
const ABOUT_EFFORT = /reasoning[._ ]effort|not support thinking|invalid (think|reasoning) value/i;

function lowerLimit(maxTokens: number, said: string): number {
  const half = Math.floor(maxTokens / 2);
  const context = Number(CONTEXT.exec(said)?.[1]);
  const input = Number(INPUT.exec(said)?.slice(1).find(Boolean));
  // A little is held back, since some servers only estimate the input.
  const stated = [context - Math.ceil(input * 1.02), context / 2, Number(OUTPUT_LIMIT.exec(said)?.[1])];
  return Math.floor(stated.find((limit) => limit < maxTokens) ?? half);
}

/** The nearest level among those that the refusal lists, or else the next below a top level. */
function otherEffort(effort: Effort, said: string): Effort | undefined {
  const listed = EFFORTS.filter((level) => level !== effort && new RegExp(`\\b${level}\\b`).test(said));
  const isTop = EFFORTS.indexOf(effort) > EFFORTS.indexOf('high');
  return effortWithin(effort, listed) ?? listed[0] ?? (isTop && said.includes(effort) ? 'high' : undefined);
}

/** What to give up after a refusal in these words, if that could help. The output limit never rises. */
export function concessionTo(said: string, terms: Terms): Partial<Terms> | undefined {
  if (terms.tools && NO_TOOLS.test(said)) return { tools: false };
  if (terms.summary && NO_SUMMARY.test(said)) return { summary: false };
  if (terms.effort && ABOUT_EFFORT.test(said)) return { effort: otherEffort(terms.effort, said) };
  if (!ABOUT_LIMIT.test(said) || /unsupported parameter|unrecognized/i.test(said)) return undefined;
  const maxTokens = lowerLimit(terms.maxTokens, said);
  return maxTokens >= LEAST_OUTPUT_TOKENS ? { maxTokens } : undefined;
}

export function concessionsText(asked: Terms, taken: Terms): string[] {
  return [
    taken.maxTokens < asked.maxTokens && `an output limit of ${taken.maxTokens}`,
    taken.effort !== asked.effort && (taken.effort ? `effort ${taken.effort}` : 'no effort setting'),
    taken.summary !== asked.summary && 'no summary of its thinking',
    taken.tools !== asked.tools && 'tools in the text form',
  ].filter((text) => text !== false);
}

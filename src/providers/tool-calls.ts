import type { ToolCall } from '../campaign/model-call.ts';

/** Every tool takes one text, as it does in the text form. What it does is said once, in the role's prompt. */
export const TOOL_SCHEMA = {
  type: 'object' as const,
  properties: { input: { type: 'string', description: 'The whole input, as plain text.' } },
  required: ['input'],
  additionalProperties: false,
};

export function toolDescription(name: string): string {
  return `The \`${name}\` tool that your instructions describe.`;
}

/** Arguments that are no JSON object are taken for the input itself. */
export function parseArguments(json: string): Record<string, unknown> {
  try {
    const parsed = JSON.parse(json || '{}');
    return parsed?.constructor === Object ? parsed : { input: json };
  } catch {
    return { input: json };
  }
}

/** A model may give its one argument another name. */
export function toolCallOf(id: string, name: string, given: Record<string, unknown>): ToolCall {
  const input = [given.input, ...Object.values(given)].find((value) => typeof value === 'string');
  return { id, name, input: input ?? '' };
}

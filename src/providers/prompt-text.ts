import type { Prompt } from '../campaign/model-call.ts';

export function joinParts(...parts: string[]): string {
  return parts.filter((part) => part.trim() !== '').join('\n\n');
}

/** The whole prompt, for a provider that takes one text. */
export function promptText(prompt: Prompt): string {
  return joinParts(prompt.instructions, prompt.material, prompt.tail);
}

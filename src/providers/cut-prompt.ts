import { inputTokensOf, type Prompt, type Usage } from '../campaign/model-call.ts';
import { promptText } from './prompt-text.ts';

/** Prose has four to five characters to a token, and mathematics fewer. */
const CHARACTERS_PER_TOKEN = { unlikely: 5.5, impossible: 8 };
/** This many fit in the smallest context that servers use by default. */
const SURELY_FITS = 16_000;

/** A server that cuts a prompt cuts it to its context or to half of that, and a context is a power of two. */
function isAtAContextSize(tokens: number): boolean {
  return tokens > 1000 && Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= 8;
}

/** Says so if the server counted too few tokens to have read the whole prompt. Ollama, for one, cuts it silently. */
export function promptCut(prompt: Prompt, usage: Usage): string | undefined {
  // Servers may leave out earlier thinking, and a run of one character can be a single token.
  const exchanges = prompt.exchanges?.map(({ thinking: _thinking, ...exchange }) => exchange);
  const { length } = promptText({ ...prompt, exchanges }).replace(/(.)\1+/gs, '$1');
  const tokens = inputTokensOf(usage);
  const isCut = isAtAContextSize(tokens)
    ? length > tokens * CHARACTERS_PER_TOKEN.unlikely
    : length > Math.max(SURELY_FITS, tokens * CHARACTERS_PER_TOKEN.impossible);
  if (!isCut) return undefined;
  return `It counted ${tokens} tokens for ${length} characters. Raise its context length: OLLAMA_CONTEXT_LENGTH (or num_ctx) for Ollama, --ctx-size for llama.cpp.`;
}

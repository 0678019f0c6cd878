import type { Exchange, Prompt } from '../model-call.ts';

/** What a request adds to our text: role markers and the vendor's own preamble. */
const FRAMING_TOKENS = 512;
/** The vendor's preamble on tools, the declaration of one, and the markers and headings around a message. */
const ADDED_TOKENS = { anyTools: 1024, tool: 256, message: 128 };
/** These fields hold thinking in sealed form. It is billed as the tokens that it once was, whatever its length. */
const SEALED = new Set(['signature', 'thought_signature', 'encrypted_content', 'data']);

function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value, (key, field) => (SEALED.has(key) ? undefined : field)) ?? '');
}

/** The reply goes in the vendor's form or as text, never both. */
function exchangeBound({ text, thinking, toolCalls = [], native, outputTokens, runs, note }: Exchange): number {
  const reply = Math.max(bytesOf([text, thinking, toolCalls]), native ? bytesOf(native) + outputTokens : 0);
  return reply + bytesOf([runs, note]) + ADDED_TOKENS.message * (2 + runs.length + toolCalls.length);
}

/** No tokenizer makes more tokens than there are bytes. */
export function inputTokenBound({ instructions, material, tail, tools, exchanges = [] }: Prompt): number {
  const first = Buffer.byteLength(instructions) + Buffer.byteLength(material) + Buffer.byteLength(tail);
  const declared = tools ? ADDED_TOKENS.anyTools + tools.length * ADDED_TOKENS.tool : 0;
  return exchanges.reduce((sum, exchange) => sum + exchangeBound(exchange), first + declared + FRAMING_TOKENS);
}

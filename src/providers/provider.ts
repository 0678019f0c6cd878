import type { CallResult, Effort, Prompt } from '../campaign/model-call.ts';

export interface ModelRequest {
  callId: string;
  /** What the call is for, whatever the prompt's wording. Recordings are found by it. */
  identity: string;
  model: string;
  effort: Effort;
  maxTokens: number;
  prompt: Prompt;
  /** Whether other requests will read this prefix, so that writing it to the cache pays. */
  cache: boolean;
}

export interface StreamListener {
  signal: AbortSignal;
  /** The first event of the response: from now on the cached prefix can be read. */
  onStart(): void;
  onThinking(text: string): void;
  onText(text: string): void;
}

export interface Provider {
  /** One attempt, with no retry. Every expected failure comes back as a value, and never holds a key. */
  send(request: ModelRequest, listener: StreamListener): Promise<CallResult>;
}

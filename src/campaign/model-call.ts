export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** All that a model is sent. Requests that share `instructions` and `material` share a cached prefix. */
export interface Prompt {
  /** Begins with a line such as `ROLE: verifier`. */
  instructions: string;
  material: string;
  /** The few words in which requests on the same material differ. May be empty. */
  tail: string;
  /** The tools to declare, where the provider has tool calls of its own. */
  tools?: string[];
  /** What has passed since the first request. Absent from a request that was no part of a conversation. */
  exchanges?: Exchange[];
}

/** A tool call in the vendor's own form. Each must be answered by its id. */
export interface ToolCall {
  id: string;
  name: string;
  input: string;
}

/** A tool call in the text form. */
export function toolMarkup({ name, input }: Omit<ToolCall, 'id'>): string {
  return `<tool name="${name}">\n${input}\n</tool>`;
}

/** A reply as its vendor wants it back, signed or encrypted thinking included. Only its own model can read it. */
export interface Native {
  dialect: 'anthropic' | 'chat' | 'responses';
  items: unknown[];
}

/** All that a model gave in one call. */
export interface Said {
  text: string;
  /** What could be seen of its thinking. Kept only for a reply that did not finish. */
  thinking?: string;
  toolCalls?: ToolCall[];
  native?: Native;
}

export interface Run {
  number: number;
  name: string;
  input: string;
  result: string;
  /** Absent for a call in the text form. */
  id?: string;
}

/** A reply, and what Belay answered. */
export interface Exchange extends Said {
  callId: string;
  /** The most tokens that the reply had. Its hidden thinking counts as input when it is sent back. */
  outputTokens: number;
  runs: Run[];
  note: string;
}

/** Four disjoint counts, so that a cached token is counted once whatever the vendor's format. */
export interface Usage {
  inputTokens: number;
  cacheWriteTokens: number;
  cacheReadTokens: number;
  outputTokens: number;
}

/** Dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cache_write: number;
  cache_read: number;
}

export type Stop =
  | 'finished'
  | 'cut-off'
  | 'refused'
  /** The stream broke or fell silent. */
  | 'severed'
  /** Belay itself stopped, crashed or cancelled the call. */
  | 'interrupted'
  /** The server reported a passing failure of its own in mid-stream. */
  | 'outage'
  /** The token count shows that the server dropped part of the prompt. */
  | 'prompt-cut';

/** Why a request was turned away before its stream began. */
export type Fault =
  // These pass with time.
  | 'rate-limit'
  | 'unavailable'
  // The earlier thinking in it was not taken back, so it goes again without.
  | 'history'
  // These need the person.
  | 'credit'
  | 'key'
  | 'request';

export interface Reply extends Said {
  kind: 'reply';
  stop: Stop;
  /** The provider's final usage; or, with `estimated`, the most that it can have been. */
  usage?: Usage;
  estimated?: boolean;
  /** The cause of a refusal or a broken stream. */
  detail?: string;
  /** How the request was scaled down before the server took it. */
  concessions?: string[];
}

export interface Refusal {
  kind: 'fault';
  fault: Fault;
  message: string;
  retryAfterMs?: number;
}

export type CallResult = Reply | Refusal;

export function inputTokensOf({ inputTokens, cacheWriteTokens, cacheReadTokens }: Usage): number {
  return inputTokens + cacheWriteTokens + cacheReadTokens;
}

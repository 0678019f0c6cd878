export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** All that a model is sent. Requests that share `instructions` and `material` share a cached prefix. */
export interface Prompt {
  /** Begins with a line such as `ROLE: verifier`. */
  instructions: string;
  material: string;
  /** The few words in which requests on the same material differ. May be empty. */
  tail: string;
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

/** `severed`: the stream broke or fell silent. `interrupted`: Belay itself stopped, crashed or cancelled the call. */
export type Stop = 'finished' | 'cut-off' | 'refused' | 'severed' | 'interrupted';

/** Why a request was turned away before its stream began. The first two pass with time; the others need the person. */
export type Fault = 'rate-limit' | 'unavailable' | 'credit' | 'key' | 'request';

export type CallResult =
  | {
      kind: 'reply';
      text: string;
      stop: Stop;
      /** Present only when the provider reported its final usage. */
      usage?: Usage;
      /** The cause of a refusal or a broken stream. */
      detail?: string;
    }
  | { kind: 'fault'; fault: Fault; message: string; retryAfterMs?: number };

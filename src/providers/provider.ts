import type { CallResult, Effort, Prompt, Refusal } from '../campaign/model-call.ts';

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
  /** Buys at most one reply. Every expected failure comes back as a value, and never holds a key. */
  send(request: ModelRequest, listener: StreamListener): Promise<CallResult>;
  batches?: BatchService;
}

/** A vendor's queue of calls that run later, at half price. A batch holds one call, which is known by its `tag`. */
export interface BatchService {
  /** `unsure`: no answer came, so the batch may or may not exist. */
  submit(request: ModelRequest, tag: string, signal: AbortSignal): Promise<{ batchId: string } | Refusal | 'unsure'>;
  /** `another`: the batch has ended, and held some other call. `gone`: the vendor knows no such batch. */
  collect(
    batchId: string,
    tag: string,
    signal: AbortSignal,
  ): Promise<{ result: CallResult } | 'waiting' | 'another' | 'gone' | Refusal>;
  /** The batches of one call that were made about so long ago. */
  madeAround(ageMs: number, signal: AbortSignal): Promise<string[] | Refusal>;
  /** Asks only. The batch is collected as any other, since it may have been run and billed all the same. */
  cancel(batchId: string, signal: AbortSignal): Promise<unknown>;
}

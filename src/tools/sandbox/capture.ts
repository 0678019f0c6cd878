import { StringDecoder } from 'node:string_decoder';

type Stream = 'stdout' | 'stderr';

/** Collects a job's two streams up to one limit that they share. */
export class Capture {
  readonly text = { stdout: '', stderr: '' };
  overflowed = false;
  readonly #decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  readonly #onOutput: ((chunk: string) => void) | undefined;
  #room: number;

  constructor(limitBytes: number, onOutput?: (chunk: string) => void) {
    this.#room = limitBytes;
    this.#onOutput = onOutput;
  }

  add(stream: Stream, bytes: Buffer): void {
    const kept = bytes.subarray(0, this.#room);
    this.#room -= kept.length;
    if (kept.length < bytes.length) this.overflowed = true;
    const chunk = this.#decoders[stream].write(kept);
    this.text[stream] += chunk;
    if (chunk) this.#onOutput?.(chunk);
  }
}

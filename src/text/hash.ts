import { createHash } from 'node:crypto';

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** 64 bits: short enough for a file name, long enough that two texts of one campaign never meet. */
export function shortHash(content: string): string {
  return sha256(content).slice(0, 16);
}

export function sha256(content: string | Uint8Array, more: string | Uint8Array = ''): string {
  // Loaded on first use: it takes longer to load than `belay status` takes to do its work.
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(content).update(more).digest('hex');
}

/** 64 bits: short enough for a file name, long enough that two texts of one campaign never meet. */
export function shortHash(content: string): string {
  return sha256(content).slice(0, 16);
}

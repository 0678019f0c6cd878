import type { Writer } from '../store/writer.ts';

/** Brings the campaign's folder up to date with the log. */
export function writeFiles(_writer: Writer): void {}

/** Makes the PDFs that are missing or stale, where TeX is installed. */
export async function writePdfs(_writer: Writer, _signal: AbortSignal): Promise<void> {}

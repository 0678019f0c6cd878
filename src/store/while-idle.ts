import { requireWritable } from './disk.ts';
import { takeLock } from './lock.ts';
import { openWriter, type Writer } from './writer.ts';

/** Writes as the only writer, if no orchestrator runs. Says whether it could. */
export function whileIdle(dir: string, write: (writer: Writer) => void): boolean {
  requireWritable(dir);
  const lock = takeLock(dir, 'command');
  if (!lock) return false;
  let writer: Writer | undefined;
  try {
    writer = openWriter(dir);
    write(writer);
    return true;
  } finally {
    writer?.close();
    lock.release();
  }
}

import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { runPath, spoolPath } from '../store/layout.ts';

/** Text in progress, for the screen, for an emergency checkpoint, and for what is left of a reply after a crash. */
export class Spool {
  constructor(private readonly dir: string) {
    mkdirSync(runPath(dir, 'spool'), { recursive: true });
  }

  append(id: string, text: string, part?: 'thinking'): void {
    try {
      appendFileSync(spoolPath(this.dir, id, part), text);
    } catch {
      // A full disk must not break a stream that is already paid for; the log's own write will report it.
    }
  }

  read(id: string, part?: 'thinking'): string {
    const path = spoolPath(this.dir, id, part);
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  }

  discard(id: string): void {
    for (const part of ['text', 'thinking'] as const) rmSync(spoolPath(this.dir, id, part), { force: true });
  }
}

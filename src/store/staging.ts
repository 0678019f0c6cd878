import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Whether anything but an empty folder is there. */
export function isOccupied(dir: string): boolean {
  return existsSync(dir) && (!statSync(dir).isDirectory() || readdirSync(dir).length > 0);
}

/** A campaign is built beside its place and then moved there, so that none is ever half made. */
export class Staging {
  readonly path: string;
  private firstMade: string | undefined;

  constructor(private readonly dir: string) {
    this.path = join(dirname(dir), `.${basename(dir).slice(0, 100)}.${randomUUID()}`);
  }

  begin(): void {
    this.firstMade = mkdirSync(this.path, { recursive: true });
    for (const folder of ['inbox', 'relay']) mkdirSync(join(this.path, folder));
  }

  finish(): void {
    renameSync(this.path, this.dir);
  }

  /** Also removes the parent folders that `begin` had to make. */
  discard(): void {
    if (this.firstMade) rmSync(this.firstMade, { recursive: true, force: true });
  }
}

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** Whether anything but an empty folder is there. */
export function isOccupied(dir: string): boolean {
  return existsSync(dir) && (!statSync(dir).isDirectory() || readdirSync(dir).length > 0);
}

/** A campaign is built beside its place and then moved there, so that none is ever half made. */
export class Staging {
  readonly path: string;
  private firstMade: string | undefined;

  constructor(private readonly dir: string) {
    // A short name, since SQLite limits the length of a path.
    this.path = join(dirname(dir), `.${randomUUID().slice(0, 8)}`);
  }

  begin(): void {
    this.firstMade = mkdirSync(this.path, { recursive: true });
    for (const folder of ['inbox', 'relay']) mkdirSync(join(this.path, folder));
  }

  finish(): void {
    renameSync(this.path, this.dir);
  }

  /** Also removes the parent folders that `begin` had to make, unless something else has moved in since. */
  discard(): void {
    if (!this.firstMade) return;
    rmSync(this.path, { recursive: true, force: true });
    const top = resolve(this.firstMade);
    for (let parent = resolve(this.path, '..'); parent.startsWith(top) && !isOccupied(parent); parent = dirname(parent))
      rmdirSync(parent);
  }
}

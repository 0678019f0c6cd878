import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { BadInput } from '../../errors.ts';
import { readText } from '../../system/files.ts';
import { sha256 } from '../../text/hash.ts';

const manifestShape = z.object({
  packagesDir: z.string().nullish(),
  packages: z.array(z.object({ name: z.string(), dir: z.string().nullish(), subDir: z.string().nullish() })),
});

// Asking Lake would run the project's own code outside the sandbox, and may download or rebuild.
function packageFolders(project: string): string[] {
  const path = join(project, 'lake-manifest.json');
  if (!existsSync(path)) return [];
  try {
    const { packages, packagesDir } = manifestShape.parse(JSON.parse(readText(path)));
    return packages.map(({ name, dir, subDir }) =>
      resolve(project, dir ?? join(packagesDir ?? '.lake/packages', name.replace(/[«»]/g, ''), subDir ?? '')),
    );
  } catch {
    throw new BadInput(`${path} is not a Lake manifest; run \`lake update\` in ${project}.`);
  }
}

/** The folders of compiled modules in a Lake project and its packages. */
export function projectLibraries(project: string): string[] {
  if (!['lakefile.toml', 'lakefile.lean'].some((name) => existsSync(join(project, name))))
    throw new BadInput(`${project} is not a Lake project; set \`project\` under [lean] to a folder with a lakefile.`);
  const libraries = [project, ...packageFolders(project)]
    .map((folder) => join(folder, '.lake/build/lib/lean'))
    .filter((folder) => existsSync(folder))
    .map((folder) => realpathSync(folder));
  if (libraries.length === 0) throw new BadInput(`Nothing is built in ${project}; run \`lake build\` there.`);
  return libraries;
}

/** The names that an `import` may begin with. */
export function topModules(libraries: string[]): string[] {
  const names = libraries.flatMap((folder) => readdirSync(folder).map((name) => name.replace(/\..*/, '')));
  return [...new Set(names)].filter(Boolean).sort();
}

/** Changes when a module is rebuilt, since the same statement may then mean something else. */
export function librariesHash(libraries: string[]): string {
  const stamps = libraries.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.olean(\.private)?$/.test(name))
      .sort()
      .map((name) => {
        const stats = statSync(join(folder, name), { throwIfNoEntry: false });
        return [folder, name, stats?.size, stats?.mtimeMs];
      }),
  );
  return sha256(JSON.stringify(stamps));
}

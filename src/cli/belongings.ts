import type { Command } from '../campaign/commands/command.ts';
import { importedCards } from '../campaign/imports/cards.ts';
import { isOnTheirWord } from '../campaign/imports/model.ts';
import { isUsable } from '../campaign/sources/model.ts';
import { BadInput } from '../errors.ts';
import { sendCommand } from '../orchestrator/client.ts';
import { copyMaterial, type Gathered, gatherMaterial } from '../orchestrator/material.ts';
import { withStore } from '../store/open.ts';
import { execute } from '../store/queue.ts';
import type { Writer } from '../store/writer.ts';
import { oneLine } from '../text/format.ts';
import type { InputOptions } from './inputs.ts';
import { print, progress } from './output.ts';

/** What `--from` and `--with` bring, once all of it is known to be usable. */
interface Belongings {
  imports?: Command;
  material: Gathered[];
}

export async function belongingsIn(
  { from = [], with: paths = [] }: Pick<InputOptions, 'from' | 'with'>,
  isResumed = false,
): Promise<Belongings> {
  const material = paths.map(gatherMaterial);
  const twin = material.find(({ name }, index) => material.findIndex((other) => other.name === name) < index);
  if (twin) throw new BadInput(`Two of the paths are called ${twin.name}; rename one.`);
  const found =
    from.length > 0 ? await (await import('../orchestrator/imports.ts')).importFrom(from, isResumed) : undefined;
  for (const doubt of found?.doubts ?? []) progress(doubt);
  return { imports: found?.command, material };
}

export function giveNew(writer: Writer, { imports, material }: Belongings): void {
  const commands = [...(imports ? [imports] : []), ...material.map((one) => copyMaterial(one, writer.dir))];
  for (const [index, command] of commands.entries()) {
    const refusal = execute(writer, `belongings/${index}`, command);
    if (refusal) throw new BadInput(refusal);
  }
}

export async function giveExisting(dir: string, { imports, material }: Belongings): Promise<void> {
  if (imports) await sendCommand(dir, imports);
  for (const one of material) await sendCommand(dir, await withStore(dir, () => copyMaterial(one, dir)));
}

/** Says what was taken, under which ids, and what was left out. */
export async function tellOf(dir: string, { imports, material }: Belongings): Promise<void> {
  for (const { path, leftOut } of material)
    if (leftOut.length > 0)
      progress(
        `Left out of ${path}, as hidden, a link that leads out, or no file: ${oneLine(leftOut.join(', '), 600)}`,
      );
  const cards = imports ? await withStore(dir, ({ state }) => importedCards(state).filter(isUsable)) : [];
  for (const { id, citation } of cards) progress(`May be cited as ${id}: ${citation}`);
  if (cards.some(({ imported }) => isOnTheirWord(imported)))
    progress(
      `What cites someone else's result is conditional, until \`belay recheck ${dir} ID\` or \`belay vouch ${dir} ID\`.`,
    );
}

export async function addBelongings(dir: string, options: InputOptions): Promise<void> {
  const belongings = await belongingsIn(options);
  await giveExisting(dir, belongings);
  await tellOf(dir, belongings);
  print(options, { result: 'done' }, () => 'Done.');
}

import { BadInput } from '../errors.ts';
import { draftAmendment, proposeAmendment } from '../orchestrator/amend.ts';
import { withStore } from '../store/open.ts';
import { readText } from '../system/files.ts';
import { paragraphs } from '../text/format.ts';
import { type JsonOption, print } from './output.ts';
import { gateText } from './show.ts';

export async function amend(
  dir: string,
  name: string,
  options: JsonOption & { draft?: boolean; edited?: string },
): Promise<void> {
  if (Boolean(options.draft) === (options.edited !== undefined))
    throw new BadInput('Give --draft to print the Contract, or --edited FILE to hand in a changed one.');
  if (options.edited === undefined) {
    const draft = await withStore(dir, (store) => draftAmendment(store, name));
    return print(options, { draft }, () => draft);
  }
  const gate = await proposeAmendment(dir, name, readText(options.edited));
  print(options, { gate }, () =>
    paragraphs(gateText(gate), `Nothing has changed yet. To go ahead: belay answer ${dir} ${gate.id} amend`),
  );
}

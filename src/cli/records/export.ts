import { existsSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { BadInput, messageOf } from '../../errors.ts';
import { printRecord } from '../../record/jsonl.ts';
import type { Typeset } from '../../reports/paper/typeset.ts';
import { recordOf } from '../../reports/record/index.ts';
import { DATABASE_FILE, isCampaign, SETTINGS_FILE } from '../../store/layout.ts';
import { withStore } from '../../store/open.ts';
import type { Store } from '../../store/store.ts';
import { writeOutput } from '../../system/own-output.ts';
import { oneLine } from '../../text/format.ts';
import type { EXPORT_FORMATS } from '../commands/records.ts';
import { type JsonOption, print, progress } from '../output.ts';

type Format = (typeof EXPORT_FORMATS)[number];

async function paper({ state }: Store): Promise<Typeset> {
  const { paperDocument } = await import('../../reports/paper/index.ts');
  return (await import('../../reports/paper/typeset.ts')).typeset(paperDocument(state));
}

const EXPORTS: Record<Format, (store: Store) => Promise<string | Uint8Array>> = {
  record: async (store) => printRecord(recordOf(store)),
  prov: async (store) => (await import('../../reports/prov.ts')).toProv(recordOf(store)),
  dot: async (store) => (await import('../../reports/dot.ts')).toDot(recordOf(store)),
  async html(store) {
    const { pageOf } = await import('../../reports/page.ts');
    return (await import('../../reports/html/index.ts')).toHtml(pageOf(store));
  },
  async tex(store) {
    const { source, problem } = await paper(store);
    if (problem) progress(`The paper was not compiled: ${oneLine(problem, 300)}`);
    return source;
  },
  async pdf(store) {
    const { pdf, problem } = await paper(store);
    if (!pdf)
      throw new BadInput(`No PDF could be made (${oneLine(problem ?? '', 300)}); --format tex gives the source.`);
    return pdf;
  },
};

function refuseAsTarget(path: string): void {
  if (existsSync(path) && statSync(path).isDirectory())
    throw new BadInput(`${path} is a folder; give --out a file's name.`);
  const name = basename(path);
  if (isCampaign(dirname(path)) && (name.startsWith(DATABASE_FILE) || name === SETTINGS_FILE))
    throw new BadInput(`${path} belongs to the campaign; give --out another name.`);
}

export async function exportCampaign(
  dir: string,
  options: JsonOption & { format: Format; out: string },
): Promise<void> {
  const path = resolve(options.out);
  refuseAsTarget(path);
  const content = await withStore(dir, EXPORTS[options.format]);
  // A device or a pipe, such as /dev/stdout, is written to and never replaced.
  const isStream = path.startsWith('/dev/std') || (existsSync(path) && !statSync(path).isFile());
  try {
    (isStream ? writeFileSync : writeOutput)(path, content);
  } catch (error) {
    if (error instanceof BadInput) throw error;
    throw new BadInput(`Cannot write ${path} (${messageOf(error)}); give --out another place.`);
  }
  if (!isStream) print(options, { path, format: options.format }, () => `Wrote ${path}`);
}

import { existsSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { claimNamed } from '../../campaign/commands/lookup.ts';
import { campaignOf } from '../../campaign/state.ts';
import { BadInput, messageOf } from '../../errors.ts';
import { printRecord } from '../../record/jsonl.ts';
import type { TexDocument } from '../../reports/paper/typeset.ts';
import { recordOf } from '../../reports/record/index.ts';
import { type Result, resultOf } from '../../reports/results.ts';
import { DATABASE_FILE, isCampaign, SETTINGS_FILE } from '../../store/layout.ts';
import { withStore } from '../../store/open.ts';
import type { Store } from '../../store/store.ts';
import { writeOutput } from '../../system/own-output.ts';
import { oneLine, paragraphs, titled } from '../../text/format.ts';
import type { EXPORT_FORMATS } from '../commands/records.ts';
import { type JsonOption, print, progress } from '../output.ts';

type Format = (typeof EXPORT_FORMATS)[number];

interface ExportOptions extends JsonOption {
  format: Format;
  out: string;
  statement?: string;
}

async function documentOf({ state }: Store, { statement }: ExportOptions): Promise<TexDocument> {
  if (!statement && campaignOf(state).mode === 'review')
    throw new BadInput('A review has no LaTeX or PDF form; --format html sets its findings beside the paper.');
  if (!statement) return (await import('../../reports/paper/index.ts')).paperDocument(state);
  const result = resultOf(state, claimNamed(state, statement, 'frozen', 'conditional')) as Result;
  return (await import('../../reports/paper/claim-document.ts')).fragmentDocument(state, result);
}

/** A device or a pipe, such as /dev/stdout, is written to and never replaced. */
const isStream = (path: string): boolean =>
  path.startsWith('/dev/std') || (existsSync(path) && !statSync(path).isFile());

/** The paper, or one statement of it. The works that it cites go into a `.bib` file beside it. */
async function latexOf(store: Store, options: ExportOptions): Promise<string> {
  const { bodyOf, typeset } = await import('../../reports/paper/typeset.ts');
  const document = await documentOf(store, options);
  const { source, problem } = await typeset(document, { draft: true });
  if (problem) progress(`The paper was not compiled: ${oneLine(problem, 300)}`);
  if (document.works?.size && !isStream(options.out)) {
    const { bibFile } = await import('../../reports/paper/bibliography.ts');
    const path = `${options.out.replace(/\.tex$/i, '')}.bib`;
    writeOutput(path, bibFile(document.works));
    progress(`Wrote ${path}`);
  }
  if (!options.statement) return source;
  const needs = paragraphs(
    'It needs amsmath, amssymb and amsthm, with an environment `theorem`.',
    titled('And these macros:', document.macros),
  );
  return `${needs.replace(/^/gm, '% ')}\n${bodyOf(source)}`;
}

const EXPORTS: Record<Format, (store: Store, options: ExportOptions) => Promise<string | Uint8Array>> = {
  record: async (store) => printRecord(recordOf(store)),
  prov: async (store) => (await import('../../reports/prov.ts')).toProv(recordOf(store)),
  dot: async (store) => (await import('../../reports/dot.ts')).toDot(recordOf(store)),
  async html(store) {
    const { pageOf } = await import('../../reports/page.ts');
    return (await import('../../reports/html/index.ts')).toHtml(await pageOf(store));
  },
  tex: latexOf,
  async pdf(store, options) {
    const { typeset } = await import('../../reports/paper/typeset.ts');
    const { pdf, problem } = await typeset(await documentOf(store, options));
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

export async function exportCampaign(dir: string, options: ExportOptions): Promise<void> {
  if (options.statement && options.format !== 'tex')
    throw new BadInput('--statement makes a LaTeX fragment; give --format tex.');
  const path = resolve(options.out);
  refuseAsTarget(path);
  const content = await withStore(dir, (store) => EXPORTS[options.format](store, options));
  try {
    (isStream(path) ? writeFileSync : writeOutput)(path, content);
  } catch (error) {
    if (error instanceof BadInput) throw error;
    throw new BadInput(`Cannot write ${path} (${messageOf(error)}); give --out another place.`);
  }
  if (!isStream(path)) print(options, { path, format: options.format }, () => `Wrote ${path}`);
}

import { basename, extname } from 'node:path';
import { createCampaign } from '../../orchestrator/create.ts';
import { indexRecord, runVerdict } from '../../record/graph.ts';
import { plural } from '../../text/format.ts';
import { type JsonOption, print } from '../output.ts';
import { recordAt } from './record-file.ts';

const SETTINGS = '# An imported record calls no model.\n\n[providers.main]\nkind = "relay"\n';

export function importRecord(path: string, options: JsonOption & { dir?: string }): void {
  const record = recordAt(path);
  const dir = createCampaign({
    dir: options.dir,
    mode: 'imported',
    name: basename(path, extname(path)),
    posed: runVerdict(indexRecord(record))?.statement || 'The record has no verdict.',
    context: '',
    macros: '',
    sourceName: basename(path),
    settings: { text: SETTINGS, path: 'belay.toml', isOwn: false },
    prepare: (writer) => writer.append({ type: 'record_imported', record }),
  });
  const [steps, messages] = [record.steps.length, record.messages.length];
  print(
    options,
    { dir, steps, messages },
    () => `Imported ${plural(steps, 'step')}. Look at them with: belay attach ${dir}`,
  );
}

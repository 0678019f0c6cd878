import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { coherenceProblems } from '../../src/audit/coherence.ts';
import { auditCampaign } from '../../src/audit/index.ts';
import { must } from '../../src/campaign/state.ts';
import { makeCheckpoint } from '../../src/checkpoint/index.ts';
import { writeFiles } from '../../src/folder/write.ts';
import { endOfCall, planCall, recordStart } from '../../src/orchestrator/calls.ts';
import { createCampaign } from '../../src/orchestrator/create.ts';
import { routeFor } from '../../src/orchestrator/routes.ts';
import { parseSettings } from '../../src/orchestrator/settings.ts';
import { openWriter, type Writer } from '../../src/store/writer.ts';
import { lemma, reply, verdict } from '../support/replies.ts';
import { elapsedMs, median } from './timing.ts';

const STEPS_PER_CALL = 20;
const SETTINGS = '[providers.main]\nkind = "relay"\n';
const settings = parseSettings(SETTINGS, 'belay.toml');
const text = reply(
  ...Array.from({ length: STEPS_PER_CALL - 1 }, (_, index) =>
    lemma(index + 1, 'Since $\\frac{1}{n} > 0$, it holds.', index > 0 ? { uses: index } : {}),
  ),
  verdict('explained'),
);

function addCall(writer: Writer): void {
  const job = {
    key: `explainer/${writer.head().seq}`,
    role: 'explainer',
    label: 'Explain',
    claimId: 'root',
    given: {},
  };
  writer.append({ type: 'job_opened', job });
  const { started } = planCall(writer, settings, must(writer.state.jobs, job.key), routeFor(settings, job.role, 1));
  recordStart(writer, job.role, started);
  writer.append(...endOfCall(writer, started.id, { kind: 'reply', text, stop: 'finished' }));
}

async function medianMs(runs: number, work: () => unknown, prepare = (): void => {}): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    prepare();
    times.push(await elapsedMs(work));
  }
  return Number(median(times).toFixed(1));
}

/** What is made from the log, on one statement with ever more calls. */
export default async function (): Promise<void> {
  const parent = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  const rows: object[] = [];
  try {
    for (const steps of [10_000, 100_000]) {
      const origin = { name: 'Bench', posed: 'It holds.', context: '', macros: '', sourceName: 'bench.md' };
      const file = { text: SETTINGS, path: 'belay.toml', isOwn: false };
      const dir = createCampaign({ ...origin, mode: 'ladder', dir: join(parent, String(steps)), settings: file });
      const writer = openWriter(dir);
      writer.transaction(() => {
        for (let call = 0; call < steps / STEPS_PER_CALL; call++) addCall(writer);
      });
      writeFiles(writer);
      if (auditCampaign(writer).length > 0) throw new Error('The campaign of the benchmark fails its audit.');
      rows.push({
        steps,
        'log MB': Math.round(statSync(join(dir, 'campaign.db')).size / 1e6),
        'files after a call ms': await medianMs(
          21,
          () => writeFiles(writer),
          () => addCall(writer),
        ),
        'resume check ms': await medianMs(21, () => coherenceProblems(writer)),
        'audit ms': await medianMs(3, () => auditCampaign(writer)),
        'checkpoint ms': await medianMs(1, () => makeCheckpoint(dir)),
        'emergency ms': await medianMs(1, () => makeCheckpoint(dir, { emergency: true })),
      });
      writer.close();
    }
  } finally {
    rmSync(parent, { recursive: true, force: true });
  }
  console.table(rows);
}

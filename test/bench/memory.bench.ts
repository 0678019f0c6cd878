import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createCampaign } from '../../src/orchestrator/create.ts';
import { orchestrate } from '../../src/orchestrator/orchestrate.ts';
import { recall } from '../../src/orchestrator/recall.ts';
import { openWriter } from '../../src/store/writer.ts';
import { briefing, root, solver, solversIn, turnIn } from '../campaign/teams/players.ts';

const ROUNDS = 500;
const WINDOW = 20;
const SETTINGS = `
team = { agents = 3, rounds = ${ROUNDS} }
providers.main = { kind = "openai", base_url = "http://127.0.0.1:1" }
roles.default.model = "free"
prices.free = { input = 0, output = 0 }
`;

/** A long `memory` run with scripted agents that answer at once: what a round and R's request cost, early and late. */
export default async function (): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  const seen = new Map<string, { at: number; characters: number }>();
  const provider = {
    async send({ prompt }) {
      const text = prompt.material + prompt.tail;
      seen.set(turnIn(text), { at: performance.now(), characters: prompt.instructions.length + text.length });
      const play = turnIn(text).startsWith('S') ? solver : solversIn(text).length > 0 ? briefing : root;
      return { kind: 'reply' as const, stop: 'finished' as const, text: play(text) };
    },
  };
  try {
    const problem = { name: 'Bench', posed: 'It holds.', context: '', macros: '', sourceName: 'bench.md' };
    const settings = { text: SETTINGS, path: 'belay.toml', isOwn: true };
    const dir = createCampaign({ ...problem, dir: join(folder, 'run'), mode: 'memory', settings });
    await orchestrate(dir, { world: { connect: async () => provider } });
    console.table(
      [WINDOW + 2, ROUNDS / 2, ROUNDS].map((round) => {
        const [before, now] = [seen.get(`R-${round - WINDOW}`), seen.get(`R-${round}`)];
        return {
          round,
          "R's request, characters": now.characters,
          'ms a round': Math.round((now.at - before.at) / WINDOW),
        };
      }),
    );
    const writer = openWriter(dir);
    console.table(
      ['first, which builds the index', 'later'].map((which) => {
        const start = performance.now();
        recall(writer, 'claim of S2');
        return { recall: which, ms: Math.round(performance.now() - start) };
      }),
    );
    writer.close();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

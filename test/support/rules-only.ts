import { Doorbell } from '../../src/orchestrator/doorbell.ts';
import { Engine } from '../../src/orchestrator/engine.ts';
import { beginSession, settingsIn } from '../../src/orchestrator/session.ts';
import { openWriter } from '../../src/store/writer.ts';

const PATIENCE_MS = 10_000;

/** The real rules, engine and log until nothing can proceed, with no files or checkpoints written on the way. */
export async function runRulesOnly(dir, world) {
  const writer = openWriter(dir);
  try {
    const settings = settingsIn(dir);
    const doorbell = new Doorbell();
    const engine = new Engine(writer, settings, { random: Math.random, ...world, wake: doorbell.ring });
    beginSession(writer, settings);
    for (engine.step(); engine.isBusy; engine.step()) await doorbell.wait(PATIENCE_MS);
  } finally {
    writer.close();
  }
}

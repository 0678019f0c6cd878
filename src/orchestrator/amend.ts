import { setTimeout as sleep } from 'node:timers/promises';
import type { Gate } from '../campaign/model/gate.ts';
import { campaignOf } from '../campaign/state.ts';
import { Waiting } from '../errors.ts';
import { withStore } from '../store/open.ts';
import { sendCommand } from './client.ts';

const PATIENCE_MS = 15_000;

/** Hands in a changed Contract, and gives the gate that shows what would fall. */
export function proposeAmendment(dir: string, claimId: string, edited: string): Promise<Gate> {
  return withStore(dir, async ({ state }) => {
    const isTaken = (await sendCommand(dir, { type: 'amend', claimId, edited })) === 'done';
    // A running orchestrator takes the command first, and opens the gate a moment later.
    for (const deadline = Date.now() + PATIENCE_MS; isTaken && Date.now() < deadline; await sleep(20)) {
      const prefix = `amendment/${campaignOf(state).amendment?.seq}/`;
      const gate = state.gates.open().find(({ key }) => key.startsWith(prefix));
      if (gate) return gate;
    }
    throw new Waiting('The amendment is stored. Once the orchestrator takes it up, a gate shows what would fall.');
  });
}

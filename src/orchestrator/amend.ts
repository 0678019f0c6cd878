import { setTimeout as sleep } from 'node:timers/promises';
import { amendmentDraft } from '../campaign/amend/gate.ts';
import { claimNamed } from '../campaign/commands/lookup.ts';
import type { Gate } from '../campaign/model/gate.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { BadInput, Waiting } from '../errors.ts';
import { withStore } from '../store/open.ts';
import { purseAround } from '../store/purse.ts';
import type { Store } from '../store/store.ts';
import { sendCommand } from './client.ts';

const PATIENCE_MS = 15_000;

/** A series reports each member under the problem that it was given, so that problem cannot change under it. */
function requireOwnStatement(dir: string, state: State, name: string): void {
  const membership = claimNamed(state, name).kind === 'root' ? purseAround(dir) : undefined;
  if (!membership) return;
  membership.purse.close();
  throw new BadInput(
    'Its series would report the amended statement as the problem that it was given; add the corrected problem under a new id, or use `belay prove`.',
  );
}

export function draftAmendment({ dir, state }: Store, name: string): string {
  requireOwnStatement(dir, state, name);
  return amendmentDraft(state, name);
}

/** Hands in a changed Contract, and gives the gate that shows what would fall. */
export function proposeAmendment(dir: string, claimId: string, edited: string): Promise<Gate> {
  return withStore(dir, async ({ state }) => {
    requireOwnStatement(dir, state, claimId);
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

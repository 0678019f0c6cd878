import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { campaignOf } from '../../src/campaign/state.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { createCampaign } from '../../src/orchestrator/create.ts';
import { orchestrate } from '../../src/orchestrator/orchestrate.ts';
import { ownProof } from '../../src/orchestrator/own-proof.ts';
import { promptText } from '../../src/providers/prompt-text.ts';
import { openStore } from '../../src/store/store.ts';
import { SOUND } from './replies.ts';
import { runRulesOnly } from './rules-only.ts';
import { scratch } from './scratch.ts';

export const STATEMENT = 'For every positive integer $n$, the claim holds.';

/** Priced like a paid provider. Nothing is sent to the address, since the script stands in for the connection. */
export const SCRIPTED_SETTINGS = `
[providers.main]
kind = "openai"
base_url = "http://127.0.0.1:1"

[roles.default]
model = "claude-opus-5-6"

[literature]
enabled = false
`;

/** A test that gives no `[strategy]` of its own runs in this order. */
export const HARNESS_ORDER = '[strategy]\ndirect = false\nwaves = 2\n';

const USAGE = { inputTokens: 500, cacheWriteTokens: 0, cacheReadTokens: 0, outputTokens: 200 };

/**
 * A provider that answers from a script: by role, a reply, a CallResult, or a function of
 * `(text, {role, identity, seat, nth, request, listener})` that gives one. Giving nothing means the sound reply.
 */
export function scriptedProvider(script, requests = []) {
  return {
    async send(request, listener) {
      const role = /^ROLE: (\S+)/.exec(request.prompt.instructions)[1];
      const text = promptText({ ...request.prompt, instructions: '' });
      const seat = Number(/emphasis is number (\d)/.exec(request.prompt.tail)?.[1]);
      const nth = requests.filter((earlier) => earlier.role === role).length + 1;
      const seen = { role, text, seat, nth, identity: request.identity, request, listener };
      requests.push(seen);
      listener.onStart();
      const scripted = typeof script[role] === 'function' ? await script[role](text, seen) : script[role];
      const answer = scripted ?? SOUND[role](text);
      return typeof answer === 'string' ? { kind: 'reply', text: answer, stop: 'finished', usage: USAGE } : answer;
    },
  };
}

/**
 * A real campaign in a scratch folder, run in this process. With `proof`, it is a `verify` campaign.
 * `rulesOnly` is for very many or very long campaigns, whose files and checkpoints nobody reads.
 */
export function scriptedCampaign({
  script = {},
  settings = '',
  proof,
  mode = proof === undefined ? 'ladder' : 'verify',
  runTool,
  rulesOnly = false,
  ...rest
} = {}) {
  const dir = createCampaign({
    dir: join(scratch(), 'C001-test'),
    name: 'Test',
    mode,
    posed: STATEMENT,
    context: '',
    macros: '',
    sourceName: 'test.md',
    settings: {
      text: [
        settings,
        !settings.includes('[strategy]') && HARNESS_ORDER,
        !settings.includes('[providers.') && SCRIPTED_SETTINGS,
      ]
        .filter(Boolean)
        .join('\n'),
      path: 'belay.toml',
      isOwn: true,
    },
    ...(proof !== undefined && { repair: false, prepare: ownProof(proof) }),
    ...rest,
  });
  const store = openStore(dir);
  onTestFinished(() => store.close());
  const { state } = store;
  const requests = [];
  const world = { connect: async () => scriptedProvider(script, requests), ...(runTool && { runTool }) };
  const campaign = {
    dir,
    store,
    state,
    script,
    requests,
    run: (options = {}) => (rulesOnly ? runRulesOnly(dir, world) : orchestrate(dir, { world, ...options })),
    /** Sends a command, and runs until nothing can proceed. */
    async send(command) {
      await sendCommand(dir, command);
      return campaign.run();
    },
    gate: (kind) => state.gates.open().find((gate) => gate.kind === kind),
    openGates: () => state.gates.open().map((gate) => gate.kind),
    answer(kind, choice, note, edited) {
      const gate = campaign.gate(kind);
      if (!gate) throw new Error(`No ${kind} gate is open, only: ${campaign.openGates()}`);
      return campaign.send({ type: 'answer', gateId: gate.id, choice, note, edited });
    },
    /** Through the Contract gate and the ladder gate. */
    async climb(choice = 'approve') {
      await campaign.run();
      await campaign.answer('contract', 'reading-1');
      return campaign.answer('ladder', choice);
    },
    statusOf: (id) => state.claims.get(id)?.status,
    asked: (role) => requests.filter((request) => request.role === role),
    summary: () => campaignOf(state),
  };
  return campaign;
}

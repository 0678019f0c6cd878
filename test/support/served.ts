import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { Engine } from '../../src/orchestrator/engine.ts';
import { beginSession, settingsIn } from '../../src/orchestrator/session.ts';
import { anthropicProvider } from '../../src/providers/anthropic.ts';
import { openaiProvider } from '../../src/providers/openai.ts';
import { openWriter } from '../../src/store/writer.ts';
import { startModelServer } from '../fakes/model-server.ts';
import { TEST_KEY } from './belay.ts';
import { scriptedCampaign } from './campaign.ts';
import { SOUND } from './replies.ts';

/**
 * A campaign whose engine reaches a loopback server through the real SDKs, and whose clock jumps over every wait.
 * `script` is by role, as for `workspace`. A role in `unserved` gets that CallResult with no request.
 */
export async function servedCampaign({
  api = 'anthropic',
  script = {},
  unserved = {},
  settings = '',
  provider = '',
  runTool,
  ...rest
}) {
  const asked = (role) => server.requests.filter((request) => request.role === role);
  let skippedMs = 0;
  const now = () => Date.now() + skippedMs;
  const server = await startModelServer({
    now,
    async respond(request) {
      const [scripted, nth] = [script[request.role], asked(request.role).length];
      const answer = typeof scripted === 'function' ? await scripted(request.text, { ...request, nth }) : scripted;
      return answer ?? SOUND[request.role](request.text);
    },
  });
  onTestFinished(server.close);
  const kind =
    api === 'anthropic'
      ? `kind = "anthropic"\n${provider}`
      : `kind = "openai"\napi = "${api}"\n[roles.default]\nmodel = "claude-opus-5-6"`;
  const text = `${settings}\n[literature]\nenabled = false\n[providers.main]\nbase_url = "${server.url}"\n${kind}\n`;
  const campaign = scriptedCampaign({ settings: text, ...rest });
  const { dir, store } = campaign;

  async function connect(chosen) {
    const real = (chosen.kind === 'anthropic' ? anthropicProvider : openaiProvider)(chosen, TEST_KEY);
    const send = (request, listener) =>
      unserved[/^ROLE: (\S+)/.exec(request.prompt.instructions)[1]] ?? real.send(request, listener);
    return { ...real, send };
  }

  /** Until nothing can proceed, or `until` holds. With `crashes`, what is running then is abandoned unrecorded. */
  async function run({ until = () => false, longestWaitMs = 600_000, crashes = false } = {}) {
    const writer = openWriter(dir, now);
    let woken = () => {};
    const world = { connect, runTool, random: () => 0, wake: () => woken() };
    const engine = new Engine(writer, settingsIn(dir), world);
    beginSession(writer, engine.settings);
    engine.recover();
    while (!until()) {
      const wake = new Promise((resolve) => {
        woken = resolve;
      });
      const waitMs = Date.parse(engine.step()) - Date.parse(writer.now());
      if (engine.isBusy) await wake;
      else if (waitMs <= longestWaitMs) skippedMs += Math.max(0, waitMs);
      else break;
    }
    if (!crashes) await engine.shutDown();
    writer.close();
  }

  return {
    ...campaign,
    server,
    requests: server.requests,
    asked,
    run,
    skip: (ms) => {
      skippedMs += ms;
    },
    async answer(gateKind, choice) {
      await sendCommand(dir, { type: 'answer', gateId: campaign.gate(gateKind).id, choice });
      return run();
    },
    editSettings: (edit) => writeFileSync(join(dir, 'belay.toml'), edit(readFileSync(join(dir, 'belay.toml'), 'utf8'))),
    events: (type) => [...store.events()].filter(({ event }) => event.type === type),
    violations: () => auditCampaign(store),
  };
}

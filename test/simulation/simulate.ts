import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { auditCampaign } from '../../src/audit/index.ts';
import { isIntact } from '../../src/campaign/certification/bundle.ts';
import { campaignOf } from '../../src/campaign/state.ts';
import { nextAction } from '../../src/campaign/status.ts';
import { budgetState } from '../../src/campaign/work/budget.ts';
import { createCampaign } from '../../src/orchestrator/create.ts';
import { Engine } from '../../src/orchestrator/engine.ts';
import { beginSession, settingsIn } from '../../src/orchestrator/session.ts';
import { isProcessRule } from '../../src/record/audit.ts';
import { drainQueue, enqueue } from '../../src/store/queue.ts';
import { openWriter } from '../../src/store/writer.ts';
import { randomSource, simulatedCommand } from './actors.ts';
import { simulatedProvider } from './provider.ts';

const MAX_TICKS = 5000;
const MAX_ANSWERS = 14;
const MODEL = 'claude-opus-5-6';

class Crash extends Error {}

function check(holds, what) {
  if (!holds) throw new Error(what);
}

/** A whole campaign on the real rules and real SQLite, with a simulated clock, provider and person, crashing at random. */
export async function simulate(seed, parent = tmpdir(), person = simulatedCommand) {
  const random = randomSource(seed);
  const folder = mkdtempSync(join(parent, 'belay-simulation-'));
  let now = Date.UTC(2027, 0, 1);
  const clock = () => now;
  const strategy = random.pick(['', '', 'waves = 3', 'direct = false', 'direct = false\nwaves = 2']);
  const text = `[strategy]\n${strategy}\n[budget]\nusd = ${random.pick([8, 15, 30, 80])}\n[providers.main]\nkind = "anthropic"\nbatch = ${random.chance(0.3)}\nbase_url = "http://127.0.0.1:1"\n[roles.default]\nmodel = "${MODEL}"`;
  const origin = { name: 'Simulated', posed: 'It holds for all $n$.', context: '', macros: '', sourceName: 'a.md' };
  const mode = random.pick(['ladder', 'ladder', 'prove']);
  const dir = createCampaign({
    ...origin,
    mode,
    dir: join(folder, 'C'),
    clock,
    settings: { text, path: 'belay.toml', isOwn: false },
  });
  const settings = settingsIn(dir);
  const crashRate = random.pick([0, 0.003, 0.02]);
  const tally = { crashes: 0, calls: 0, batches: 0, carriedOn: 0, outages: 0, answers: 0, billUsd: 0, frozen: 0 };
  const acknowledged = [];
  let [writer, engine, inFlight, durable] = [undefined, undefined, [], { seq: 0, spentUsd: 0 }];

  function inspect({ callId, identity, prompt }) {
    const { calls, jobs } = writer.state;
    const { turns } = jobs.get(calls.get(callId).jobKey);
    check(!turns.some(({ next }) => next === 'done'), `${identity} was bought again`);
    if (turns.at(-1)?.stop !== 'cut-off') return;
    check(
      prompt.exchanges.at(-1)?.callId === turns.at(-1).callId,
      `${identity} was cut off, and bought again as it was`,
    );
    tally.carriedOn++;
  }

  const provider = simulatedProvider({ random, clock, tally, inspect, later: (give) => inFlight.push(give) });

  function boot() {
    writer = openWriter(dir, clock);
    const { spentUsd } = campaignOf(writer.state);
    check(writer.head().seq >= durable.seq && spentUsd >= durable.spentUsd, 'a committed write was lost');
    // Before a write, inside a transaction of several, or just after a commit.
    const append = writer.append.bind(writer);
    writer.append = (...events) => {
      if (random.chance(crashRate)) throw new Crash();
      append(...events);
      if (!writer.db.inTransaction) durable = { seq: writer.head().seq, spentUsd: campaignOf(writer.state).spentUsd };
      if (random.chance(crashRate)) throw new Crash();
    };
    const runTool = async () => ({ ok: true, text: 'It printed 1.' });
    engine = new Engine(writer, settings, { connect: async () => provider, runTool, random: random.next, wake() {} });
    beginSession(writer, settings);
    engine.recover();
  }

  /** Whether there may be more to do. */
  async function tick() {
    if (!engine) boot();
    drainQueue(writer);
    const wakeAt = engine.step();
    await new Promise(setImmediate);
    const { capUsd } = campaignOf(writer.state);
    check(tally.billUsd <= capUsd + 1e-6, `the bill of ${tally.billUsd} passed the cap of ${capUsd}`);
    now += random.below(60_000);
    const mayAct = tally.answers < MAX_ANSWERS && (writer.state.calls.open().length === 0 || random.chance(0.03));
    const command = mayAct && person(random, writer.state);
    if (command) {
      tally.answers++;
      acknowledged.push(enqueue(dir, command));
    }
    // Often several calls end before the orchestrator next looks.
    do inFlight.splice(random.below(inFlight.length), 1)[0]?.();
    while (inFlight.length > 0 && random.chance(0.6));
    await new Promise(setImmediate);
    if (wakeAt && !engine.isBusy) now = Math.max(now, Date.parse(wakeAt));
    return Boolean(command || wakeAt || engine.isBusy);
  }

  try {
    for (let ticks = 0, goesOn = true; goesOn; ticks++) {
      check(ticks < MAX_TICKS, 'the campaign neither ended nor came to wait');
      goesOn = await tick().catch((error) => {
        if (!(error instanceof Crash)) throw error;
        tally.crashes++;
        writer.close();
        [engine, inFlight] = [undefined, []];
        return true;
      });
    }
    const { state } = writer;
    const campaign = campaignOf(state);
    check(
      acknowledged.every((id) => state.receipts.get(id)),
      'an acknowledged command was lost',
    );
    check(campaign.spentUsd <= campaign.capUsd && campaign.reservedUsd === 0, 'the books do not close');
    check(tally.billUsd <= campaign.spentUsd + 1e-6, 'less was counted than was billed');
    check(
      campaign.spentUsd - campaign.estimatedUsd <= tally.billUsd + 1e-6,
      'more was counted as certain than was billed',
    );
    const asks = state.gates.open().length > 0 || campaign.paused;
    const hasWork = state.jobs.open().length > 0 || state.proofs.open().some(({ status }) => status === 'in-review');
    const isUnsettled = campaign.outcome === 'open' && state.claims.get(campaign.rootId).status === 'open';
    check(asks || !(hasWork || isUnsettled), `it is idle in silence at ${budgetState(campaign)}: ${nextAction(state)}`);
    // A person may keep a result against an upheld objection, or not yet have ruled. `support-checked` rightly says so.
    const overruled = state.gates
      .all()
      .some(({ kind, status, answer }) => kind === 'retraction' && (status === 'open' || answer?.choice === 'keep'));
    const violations = auditCampaign(writer).filter(({ rule }) => isProcessRule(rule) || !overruled);
    check(violations.length === 0, `the audit fails: ${JSON.stringify(violations[0])}`);
    const frozen = state.claims.all().filter(({ status }) => status === 'frozen');
    const intact = frozen.every(({ proofId }) => isIntact(state, state.proofs.get(proofId)));
    check(intact, 'something is frozen under a meaning that it was not refereed for');
    const count = (wanted) => frozen.filter(({ kind }) => kind === wanted).length;
    return {
      ...tally,
      frozen: frozen.length,
      goals: count('goal'),
      lemmas: count('lemma'),
      amendments: campaign.amendments ?? 0,
      refrozen: frozen.filter(({ supersedes }) => supersedes).length,
    };
  } catch (error) {
    if (!writer.db.open) writer = openWriter(dir, clock);
    const story = writer.state.news.last(8).map((news) => news.text);
    throw new Error(`Seed ${seed}: ${error.message}\n${story.join('\n')}`, { cause: error });
  } finally {
    writer.close();
    rmSync(folder, { recursive: true });
  }
}

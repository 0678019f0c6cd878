import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startModelServer } from '../fakes/model-server.ts';
import { BELAY } from '../support/belay.ts';
import { belayHere } from '../support/belay-here.ts';
import { clean, defects, objection, ruling, SOUND } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';
import {
  boughtAgain,
  CAMPAIGNS,
  eventsIn,
  fixture,
  readJson,
  replaceProvider,
  rowsIn,
  storedCampaign,
  unpacked,
} from './format-1.ts';

const words = (text) => text.trim().split(/\s+/).sort();
const EVENT_TYPES = words(`
  campaign_created campaign_restored record_imported session_started session_ended policy_changed
  instructions_changed command_received cap_set spending_confirmed floor_set shortfall_changed providers_retried
  discrepancy_found discrepancy_cleared pause_set repair_set order_set ladder_approved outcome_signed hint_given
  errand_given errand_done gate_opened gate_answered gate_withdrawn noted call_started call_finished job_opened
  job_cancelled job_dropped call_failed task_opened task_finished task_cancelled claim_added claim_pinned
  claim_closed claim_revived claim_certified claim_freed claim_challenged challenge_dismissed claim_retracted
  claim_read follow_up_done attempts_started attempt_ended proof_submitted proof_rejected proof_withdrawn
  external_received externals_heard assumption_discharged weakenings_pooled source_requested source_declined
  document_added cards_added formalization_requested formalization_stopped lean_found lean_missing lean_file_saved
  lean_statement_drafted lean_statement_returned lean_statement_pinned lean_proof_drafted lean_checked
`);
const ROLES = words(`
  checker clerk comparer drafter explainer formalizer judge lifter matcher memory-root planner portfolio
  prospector prover reader refuter reviser root scout solver strategist tactician translator triage verifier
  weakener
`);
const GATE_KINDS = words(`
  budget conflict contract counterexample defect depth discrepancy finding ladder lean-statement lift mismatch
  provider read-through reply retraction settled sign-off source weakening
`);

/** Their proofs were with the referees or the Reviser, so later rules may ask for other work than the release did. */
const UNDER_REVIEW = ['awaiting-triage', 'gates', 'killed-in-review', 'revising', 'short-of-money', 'verify-pending'];

// The release was asked with no Lean or TeX at hand, so that its answers hold on any machine.
beforeEach(() => {
  vi.stubEnv('PATH', '/nonexistent');
  // Each test has a copy of its own, which must not be taken for a second copy of another test's.
  vi.stubEnv('XDG_STATE_HOME', scratch());
  return () => vi.unstubAllEnvs();
});

/** What no later version may see differently. It may add to the rest, and reword it. */
function standing({ outcome, claim, paused, calls, budget, chain }) {
  return {
    outcome,
    verdict: claim?.outcome,
    paused,
    calls,
    budget: [budget.state, budget.spentUsd, budget.estimatedUsd, budget.capUsd],
    chain: chain.map(({ id, statement, status, backing }) => ({ id, statement, status, lean: Boolean(backing?.lean) })),
  };
}

const gatesIn = ({ gates }) => gates.map(({ id, kind }) => `${id} ${kind}`);
const statusOf = async (dir) => (await belayHere('status', dir, '--json')).json;
const byId = (list) => list.toSorted((a, b) => a.id.localeCompare(b.id));
const recordIn = (text) =>
  byId(
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );

async function expectAudit(dir, released) {
  const broken = ({ violations }) => violations.map(({ rule, ids }) => ({ rule, ids }));
  expect(broken((await belayHere('audit', dir, '--json')).json)).toEqual(broken(released.audit));
}

async function expectOpens(dir, released) {
  const status = await statusOf(dir);
  expect(standing(status)).toEqual(standing(released.status));
  expect(gatesIn(status)).toEqual(gatesIn(released.status));
  expect(byId((await belayHere('show', dir, 'spending', '--json')).json)).toMatchObject(byId(released.spending));
  await expectAudit(dir, released);
}

async function expectExports(dir, recordPath) {
  const out = join(scratch(), 'export');
  const exported = async (format) => {
    const words = ['export', dir, '--format', format, '--out', out];
    // The page's script exists only in a build.
    const { exitCode, stderr } = await (format === 'html'
      ? execa(process.execPath, [BELAY, ...words])
      : belayHere(...words));
    expect(exitCode, stderr).toBe(0);
    return readFileSync(out, 'utf8');
  };
  const record = recordIn(readFileSync(recordPath, 'utf8'));
  // Restoring sends a proof under review in again, and R's steps for that come after all that was stored.
  const isStored = ({ id, lane }) => lane !== 'R' || record.some((entry) => entry.id === id);
  expect(recordIn(await exported('record')).filter(isStored)).toMatchObject(record);
  expect(await exported('tex')).toContain('\\end{document}');
  const { id } = record.findLast(({ type }) => type === 'step');
  for (const format of ['html', 'prov', 'dot']) expect(await exported(format), format).toContain(id);
}

/** Runs the campaign on another provider, and checks that the old log stands and no answer in it is bought again. */
async function resume(dir, provider) {
  const stored = rowsIn(dir);
  replaceProvider(dir, provider);
  await belayHere('trust', dir);
  const run = await belayHere('run', dir, '--json');
  const rows = rowsIn(dir);
  expect(rows.slice(0, stored.length)).toEqual(stored);
  expect(boughtAgain(eventsIn(rows), stored.length)).toEqual([]);
  return run;
}

async function expectGoesOnToFreeze(dir, id) {
  const server = await startModelServer({
    respond: ({ role, text }) => (role === 'triage' ? ruling(text, 'overruled') : SOUND[role](text)),
  });
  onTestFinished(() => server.close());
  const { json } = await resume(dir, `kind = "openai"\nbase_url = "${server.url}"`);
  expect(json.chain.find((claim) => claim.id === id).status).toBe('frozen');
  expect((await belayHere('audit', dir, '--json')).json.violations).toEqual([]);
}

test('the campaigns hold every type of event, every role and every kind of gate', () => {
  const events = CAMPAIGNS.flatMap((name) => eventsIn(rowsIn(storedCampaign(name).dir)));
  const all = (pick) => [...new Set(events.flatMap((event) => pick(event) ?? []))].sort();
  expect(all(({ type }) => type)).toEqual(EVENT_TYPES);
  expect(all(({ job }) => job?.role)).toEqual(ROLES);
  expect(all(({ gate }) => gate?.kind)).toEqual(GATE_KINDS);
});

describe.each(CAMPAIGNS)('the campaign %s', (name) => {
  test('opens, audits and exports as it did', async () => {
    const { folder, dir, released } = storedCampaign(name);
    await expectOpens(dir, released);
    await expectExports(dir, join(folder, 'record.jsonl'));
  });

  test('resumes with the same statuses and spending', async () => {
    const { dir, released } = storedCampaign(name);
    const { exitCode, json } = await resume(dir, 'kind = "relay"');
    // A prompt that is withdrawn, because its proof goes in again, counts as a call that has ended.
    const calls = name === 'verify-pending' ? 5 : released.resumed.status.calls;
    expect([exitCode, standing(json)]).toEqual([
      released.resumed.exitCode,
      { ...standing(released.resumed.status), calls },
    ]);
    if (!UNDER_REVIEW.includes(name))
      expect([gatesIn(json), json.relay]).toEqual([gatesIn(released.resumed.status), []]);
    await expectAudit(dir, released);
  });
});

test.each([
  ['killed-in-review', 'I02'],
  ['awaiting-triage', 'I01'],
  ['revising', 'I01'],
])('the campaign %s goes on from where it stopped, and freezes %s', async (name, id) => {
  await expectGoesOnToFreeze(storedCampaign(name).dir, id);
});

test.each(['ordinary', 'emergency'])('the %s checkpoint restores as it did, and goes on', async (name) => {
  const path = (ending) => fixture('format-1-checkpoints', name + ending);
  const dir = join(scratch(), 'campaign');
  const released = readJson(path('.json'));
  expect((await belayHere('restore', path('.tar.gz'), '--dir', dir)).exitCode).toBe(0);
  const status = await statusOf(dir);
  expect(standing(status)).toEqual(standing(released.status));
  await expectAudit(dir, released);
  await expectExports(dir, path('.record.jsonl'));
  await belayHere('answer', dir, status.gates.find(({ kind }) => kind === 'budget').id, 'allow', '--note', '50');
  await expectGoesOnToFreeze(dir, 'I02');
});

test('the recording replays to the same end, with the same calls', async () => {
  const { folder, dir, released } = unpacked('format-1-recording', 'proved.tar.gz');
  const { exitCode, json } = await belayHere('demo', join(folder, 'recording'), '--dir', dir, '--headless', '--json');
  // A replay's cost is an estimate from the length of today's prompts.
  const budget = expect.anything();
  expect([exitCode, standing(json)]).toEqual([0, { ...standing(released.status), budget }]);
  await expectAudit(dir, released);
});

test('the plain campaign in format-1 opens whole, passes the audit and resumes', async () => {
  const dir = join(scratch(), 'campaign');
  cpSync(fixture('format-1'), dir, { recursive: true });
  const { json } = await belayHere('status', dir, '--json');
  expect(json.chain.map(({ id, status }) => `${id} ${status}`)).toEqual(['I01 frozen', 'I02 open', 'root open']);
  expect((await belayHere('audit', dir, '--json')).json.violations).toEqual([]);
  const resumed = await belayHere('run', dir, '--json');
  // The proof that waited for the person goes to five of today's referees, and its finding to two Triages.
  expect([resumed.json.chain[1].status, resumed.json.calls, resumed.json.relay.length]).toEqual([
    'open',
    json.calls,
    7,
  ]);
});

describe('a statement that was frozen under older rules', () => {
  const rechecked = async (verifier) => {
    const { dir } = storedCampaign('proved');
    expect((await statusOf(dir)).chain[0]).toMatchObject({ id: 'I01', status: 'frozen', backing: { olderRules: 1 } });
    expect((await belayHere('show', dir, 'I01')).stdout).toContain('belay recheck');
    expect((await belayHere('recheck', dir, 'I01')).exitCode).toBe(0);
    const respond = ({ role, text }) =>
      role === 'verifier' ? verifier : role === 'triage' ? triage(text) : SOUND[role](text);
    const triage = (text) =>
      ruling(text, text.includes('UNREAD') ? 'needs-source' : text.includes('WRONG') ? 'upheld' : 'overruled');
    const server = await startModelServer({ respond });
    onTestFinished(() => server.close());
    const { json } = await resume(dir, `kind = "openai"\nbase_url = "${server.url}"`);
    return { dir, json };
  };

  test("says so, until today's referees have passed it", async () => {
    const { dir, json } = await rechecked(clean);
    expect([json.chain[0].status, json.chain[0].backing.olderRules, json.outcome]).toEqual([
      'frozen',
      undefined,
      'proved',
    ]);
    expect((await belayHere('audit', dir, '--json')).json.violations).toEqual([]);
    expect((await belayHere('recheck', dir, 'I01')).stderr).toContain("under today's rules");
  });

  test('is challenged if they reject it', async () => {
    const { json } = await rechecked(defects(objection('B', 'it holds', 'WRONG')));
    expect([json.chain[0].status, json.gates.map(({ kind }) => kind)]).toEqual(['frozen', ['retraction']]);
  });

  test('becomes conditional if they find an assumption', async () => {
    const { json } = await rechecked(defects(objection('E', 'it holds', 'UNREAD')));
    expect(json.chain[0].status).toBe('conditional');
  });
});

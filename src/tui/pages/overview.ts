import { deadPlansText } from '../../campaign/attack/briefing.ts';
import { backingText } from '../../campaign/certification/backing.ts';
import { certifiedProof } from '../../campaign/certification/dependencies.ts';
import { reviewOf } from '../../campaign/certification/review.ts';
import { leanPaneLines } from '../../campaign/lean/view.ts';
import type { Claim } from '../../campaign/model/claim.ts';
import { chainOf, nextAction } from '../../campaign/status.ts';
import { claimWords, teamVerdict } from '../../campaign/teams/verdict.ts';
import { type Standstill, standstillOf } from '../../reports/standstill.ts';
import { oneLine, plural } from '../../text/format.ts';
import { hasBoxes, type Size } from '../draw/frame.ts';
import { span } from '../draw/lines.ts';
import { keyFor } from '../input/keys.ts';
import type { Entry, Page, Pane, Route, Sight } from '../page.ts';
import { spoolStamp, spoolTail } from '../spool.ts';
import type { Watch } from '../watch.ts';
import { proofName } from './claim.ts';
import { newsRows } from './lists.ts';
import { needs } from './needs.ts';
import { paperPanes, paperTally } from './paper.ts';
import {
  clock,
  cost,
  dotted,
  duration,
  GAP,
  gist,
  link,
  orElse,
  prose,
  proseSection,
  remark,
  section,
} from './parts.ts';
import { chainRow, passRow } from './signs.ts';
import { streamEntries, workRows } from './work.ts';

/** The overview reads no more than these, so that it costs the same however long the campaign has run. */
const RECENT_CLAIMS = 60;
const LONGEST_NEXT = 110;
const RECENT_NEWS = 100;

function recentChain({ state, campaign }: Watch): { claims: Claim[]; isWhole: boolean } {
  const recent = state.claims.last(RECENT_CLAIMS + 1);
  const busy = state.jobs.open().map(({ claimId }) => claimId);
  const others = [campaign.rootId, ...busy].flatMap((id) => state.claims.get(id) ?? []);
  const claims = [
    ...new Map([...recent, ...state.claims.open(), ...others].map((claim) => [claim.id, claim])).values(),
  ];
  return { claims: chainOf(state, claims), isWhole: recent.length <= RECENT_CLAIMS };
}

function chainRows(watch: Watch, claims: Claim[], isWhole: boolean): Entry[] {
  const activity = new Map(watch.state.jobs.open().map(({ claimId, role }) => [claimId, role]));
  const gated = watch.state.gates.open().map(({ claimId }) => claimId);
  const current =
    claims.find(({ id }) => activity.has(id) || gated.includes(id)) ??
    claims.findLast(({ status }) => status === 'frozen');
  return [
    ...(isWhole ? [] : [link({ page: 'chain' }, [span('The whole chain, with earlier statements')])]),
    ...claims.map((claim) => ({ ...chainRow(watch, claim, activity.get(claim.id)), first: claim === current })),
  ];
}

function statementPane(watch: Watch, sight: Sight): Pane {
  const id = (): string => sight.selected('chain')?.claimId ?? watch.campaign.rootId;
  const entries = (): Entry[] => {
    const claim = watch.state.claims.get(id());
    if (!claim) return [];
    const proof = certifiedProof(watch.state, claim) ?? watch.state.proofs.of(claim.id).at(-1);
    const standing = claim.reason ?? (claim.proofId && backingText(watch.state, claim));
    const passes = proof ? reviewOf(watch.state, proof).passes.map(passRow) : [];
    return [
      ...prose(watch, claim.statement),
      ...(standing ? [GAP, ...prose(watch, standing)] : []),
      ...(proof ? section(dotted(proofName(proof), proof.status), passes) : []),
      ...proseSection(watch, 'Attempts that ended', claim.proofId ? '' : deadPlansText(claim)),
    ];
  };
  return {
    id: 'statement',
    title: () => `Statement of ${id()}`,
    stamp: id,
    entries,
    passive: true,
    rows: 6,
    grows: true,
  };
}

/** Once work has stopped short of a result, this leads the screen. */
function standstillPane(watch: Watch, claims: Claim[], { cause, gaps, command }: Standstill): Pane {
  const row = (name: string, text: string, more: Partial<Entry> = {}): Entry => ({
    lead: [span(name.padEnd(8), 'dim')],
    text: [gist(watch, text)],
    ...more,
  });
  const frozen = claims.filter(({ status }) => status === 'frozen').map(({ id }) => id);
  const entries = (): Entry[] => [
    row('Frozen', frozen.join(', ') || 'Nothing.', { clip: true }),
    ...gaps.map(({ name, statement }) =>
      row('Missing', '', { text: [span(`${name}: `, 'bold'), span(oneLine(watch.math(statement)))] }),
    ),
    ...gaps.flatMap(({ tried }) => tried.map((line) => row('Tried', line, { clip: true }))),
    row('Go on', '', { text: [span(command, 'accent')] }),
  ];
  return { id: 'standstill', title: cause, entries, passive: true, least: 6, rank: 6 };
}

/** The next action as it is done here, and not in the shell. A gate's whole question stands under "Needs you". */
function nextOnScreen(watch: Watch): string {
  if (watch.campaign.mode === 'imported') return `${keyFor('lanes')} shows the lanes, ${keyFor('support')} the support`;
  const [first] = needs(watch);
  if (first?.form === 'start') return 'Start the orchestrator with :start';
  if (first?.relayId) return `Take the prompt of ${first.relayId} to a chat; g opens it`;
  const action = nextAction(watch.state).replace(/`belay (resume|export)\b[^`]*`/, ':$1');
  return watch.state.gates.open().length > 0 ? oneLine(watch.math(action), LONGEST_NEXT) : action;
}

function ledgerRows(watch: Watch, claims: Claim[], isWhole: boolean): Entry[] {
  const { campaign, state } = watch;
  const count = (status: string): number => claims.filter((claim) => claim.status === status).length;
  const dead = claims.flatMap(({ attempts, status }) =>
    status === 'frozen' ? [] : attempts.filter(({ ended }) => ended),
  );
  const tally = dotted(
    `${count('frozen')} frozen`,
    ...['conditional', 'refuted', 'set-aside'].map((status) => count(status) > 0 && `${count(status)} ${status}`),
    dead.length > 0 && plural(dead.length, 'dead plan'),
  );
  const verdict = teamVerdict(state);
  const orders = Object.entries(campaign.standingOrders).map(([kind, choice]) => `${kind}: ${choice}`);
  const money = dotted(
    plural(campaign.callsFinished, 'call'),
    campaign.reservedUsd > 0 && `${cost(watch, campaign.reservedUsd)} reserved`,
    campaign.replay
      ? 'costs are estimates'
      : campaign.estimatedUsd > 0 && `${cost(watch, campaign.estimatedUsd, true)} estimated`,
  );
  const row = (name: string, text: string): Entry => ({
    lead: [span(name.padEnd(7), 'dim')],
    text: [gist(watch, text)],
  });
  return [
    row('Next', nextOnScreen(watch)),
    ...(verdict ? [row('Claim', `${claimWords(verdict)}. This is R's claim, not a result.`)] : []),
    campaign.mode === 'review'
      ? row('Paper', paperTally(watch))
      : row('Chain', isWhole ? tally : `${tally}, of the ${claims.length} shown`),
    row('Spent', money),
    ...(orders.length > 0 ? [row('Orders', orders.join(', '))] : []),
  ];
}

function leanPanes(watch: Watch): Pane[] {
  const lines = leanPaneLines(watch.state);
  const entries = (): Entry[] =>
    lines.flatMap(({ claimId, text, taskId }, index): Entry[] => {
      if (lines[index - 1]?.claimId === claimId) return [{ lead: [span('    ')], text: [span(text)] }];
      const task = watch.isAlive ? watch.state.tasks.get(taskId ?? '') : undefined;
      const open: Route = task ? { page: 'task', id: task.id } : { page: 'claim', id: claimId };
      const right = task && [span(duration(watch.now - Date.parse(task.openedAt)), 'accent')];
      const progress = task && spoolTail(watch.dir, task.id, 600)?.text.trimEnd().split('\n').at(-1);
      const row = { key: claimId, open, claimId, right, lead: [span(`${claimId} `, 'bold')], text: [span(text)] };
      return [{ ...row, first: !!task }, ...(progress ? [{ ...remark(`    ${progress}`), clip: true }] : [])];
    });
  const stamp = (): unknown => lines.some(({ taskId }) => taskId) && watch.now;
  return lines.length > 0 ? [{ id: 'lean', title: 'Lean', entries, stamp, rank: 3 }] : [];
}

function streamPane(watch: Watch, sight: Sight): Pane {
  const source = (): Entry | undefined => sight.selected('agents');
  const title = (): string => {
    const call = watch.state.calls.get(source()?.key ?? '');
    return call ? dotted(call.id, call.label, call.model) : 'Live';
  };
  const entries = ({ width, height }: Size): Entry[] => {
    const { open, relayId } = source() ?? {};
    if (relayId) return [remark(`Open ${relayId} to copy its prompt and paste the reply.`)];
    return open ? streamEntries(watch, open, 2 * width * height) : [];
  };
  const stamp = (): string => spoolStamp(watch.dir, source()?.key ?? '');
  return {
    id: 'stream',
    title,
    entries,
    stamp,
    passive: true,
    follows: true,
    rows: 10,
    least: 3,
    grows: true,
    rank: 1,
  };
}

function newsPane(watch: Watch): Pane {
  const news = watch.state.news.last(RECENT_NEWS).reverse();
  const { seen, campaign, now } = watch;
  const fresh = news.filter((line) => watch.isNew(line)).length;
  const spent = campaign.spentUsd - (seen?.spentUsd ?? 0);
  const since = seen && `${fresh}${fresh === RECENT_NEWS ? '+' : ''} new since ${clock(seen.at, now)}`;
  const note =
    since && fresh > 0 ? [span(since, 'urgent'), span(spent > 0 ? `, ${cost(watch, spent)}` : '', 'urgent')] : [];
  const entries = (): Entry[] => [
    ...newsRows(watch, news),
    ...(news.length === RECENT_NEWS ? [link({ page: 'news' }, [span('Earlier changes')])] : []),
  ];
  return { id: 'news', title: 'What changed', note, entries, rows: 6, grows: true, rank: 4 };
}

export function overviewPage(watch: Watch, sight: Sight): Page {
  const { claims, isWhole } = recentChain(watch);
  const work = workRows(watch);
  const waiting = needs(watch);
  const needsPane: Pane = {
    id: 'needs',
    title: 'Needs you',
    entries: () => orElse(needs(watch), 'Nothing.'),
    stamp: () => Math.floor(watch.now / 60_000),
    rank: waiting.length > 0 ? 9 : 0,
  };
  const roomFor = hasBoxes(sight.size) ? 5 : 0;
  const chain: Pane = {
    id: 'chain',
    leads: true,
    roomFor,
    title: 'Chain',
    entries: () => chainRows(watch, claims, isWhole),
    rank: 8,
  };
  const agents: Pane = {
    id: 'agents',
    leads: true,
    roomFor,
    title: 'Agents',
    entries: ({ width }) => orElse(work(width), 'None at work.'),
    stamp: () => watch.now,
    rank: 7,
  };
  const ledger: Pane = { id: 'ledger', title: 'Ledger', entries: () => ledgerRows(watch, claims, isWhole), rank: 2 };
  const isStreaming =
    watch.state.calls.open().some((call) => call.providerKind !== 'relay') || watch.state.tasks.open().length > 0;
  const stream = isStreaming && watch.isAlive ? [streamPane(watch, sight)] : [];
  const standstill = standstillOf(watch.state);
  const stopped = standstill ? [standstillPane(watch, claims, standstill)] : [];
  const [table, selected] =
    watch.campaign.mode === 'review' ? paperPanes(watch, sight) : [chain, statementPane(watch, sight)];
  const columns =
    sight.size.width >= 76
      ? [
          [...stopped, table, selected, ...leanPanes(watch), ledger],
          [needsPane, agents, ...stream, newsPane(watch)],
        ]
      : [[needsPane, ...stopped, table, agents, ...stream, ...leanPanes(watch), newsPane(watch), ledger]];
  return { name: 'Overview', columns, focus: waiting.length > 0 ? 'needs' : 'chain' };
}

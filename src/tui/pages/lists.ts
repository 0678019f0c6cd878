import type { News, Spending } from '../../campaign/model/campaign.ts';
import type { Call } from '../../campaign/model/job.ts';
import { chainOf } from '../../campaign/status.ts';
import { amountText, spendingText } from '../../campaign/work/budget.ts';
import { dollars, plural } from '../../text/format.ts';
import { span } from '../draw/lines.ts';
import type { Entry, Page, Route } from '../page.ts';
import type { Watch } from '../watch.ts';
import { clock, cost, document, dotted, gist, link, orElse, remark, section } from './parts.ts';
import { chainRow } from './signs.ts';

const MOST_LISTED = 1000;

function limited(entries: Entry[], rest: string): Entry[] {
  return entries.length >= MOST_LISTED ? [...entries, remark(rest)] : entries;
}

export function newsRows(watch: Watch, news: News[]): Entry[] {
  return news.map((line) => {
    const gateId = /^G\d+/.exec(line.text)?.[0];
    const open: Route = gateId
      ? { page: 'gate', id: gateId }
      : line.claimId
        ? { page: 'claim', id: line.claimId }
        : { page: /^E\d+/.test(line.text) ? 'conversation' : 'news' };
    const isNew = watch.isNew(line);
    const late: Entry['late'] = () => ({
      lead: [span(clock(line.at, watch.now), 'dim'), span(isNew ? ' + ' : '   ', 'urgent')],
      text: [gist(watch, line.text, isNew && line.alert ? 'bold' : undefined)],
    });
    return { key: line.id, open, claimId: line.claimId, text: [], late, clip: true, source: () => line.text };
  });
}

export function newsPage(watch: Watch): Page {
  const rows = (): Entry[] => newsRows(watch, watch.state.news.last(MOST_LISTED).reverse());
  const whole = (): Entry[] => rows().map((row) => ({ ...row, clip: false }));
  return document('Changes', 'What changed', () => limited(whole(), 'Search finds earlier lines.'));
}

export function chainPage(watch: Watch): Page {
  return document('Chain', 'The whole chain', () => chainOf(watch.state).map((claim) => chainRow(watch, claim)));
}

export function callLink(watch: Watch, call: Call): Entry {
  const ending = call.ending === 'finished' ? undefined : (call.ending ?? 'running');
  const price =
    call.costUsd !== undefined && call.providerKind !== 'command' && cost(watch, call.costUsd, call.estimated);
  const late: Entry['late'] = () => ({
    text: [span(call.id.padEnd(5), 'bold'), span(`${call.role.padEnd(10)} `), gist(watch, call.label)],
    right: [span(dotted(ending, price, clock(call.startedAt, watch.now)), 'dim')],
  });
  return link({ page: 'call', id: call.id }, [], { late, claimId: call.claimId });
}

export function callsPage(watch: Watch): Page {
  const rows = (): Entry[] => watch.state.calls.last(MOST_LISTED).map((call) => callLink(watch, call));
  return document('Calls', 'Calls, newest first', () =>
    orElse(limited(rows().reverse(), "Earlier calls are on their statement's page."), 'No call has been made.'),
  );
}

export function spendingPage(watch: Watch): Page {
  const { spentUsd, capUsd, reservedUsd, estimatedUsd, replay } = watch.campaign;
  const table = (by: Spending['by']): Entry[] =>
    watch.state.spending
      .of(by)
      .sort((a, b) => b.costUsd - a.costUsd)
      .map(({ name, calls, costUsd, isUnpriced }) => ({
        lead: [
          span(`${amountText({ costUsd, isUnpriced }, cost(watch, costUsd)).padStart(9)} `),
          span(`${plural(calls, 'call').padStart(10)}  `, 'dim'),
        ],
        text: [span(name)],
        clip: true,
      }));
  return document('Spending', 'Spending', () => [
    remark(
      `${spendingText(watch.campaign, `${cost(watch, spentUsd)} of ${dollars(capUsd)}`)}; ${cost(watch, reservedUsd)} is reserved for running calls.`,
      'bold',
    ),
    ...(replay ? [remark('This is a replay: nothing is spent, and every cost is an estimate.')] : []),
    ...(!replay && estimatedUsd > 0
      ? [remark(`${dollars(estimatedUsd)} of it is estimated: the provider gave no final count.`)]
      : []),
    ...section('By role', table('role')),
    ...section('By statement', table('claim')),
    ...section('By model', table('model')),
    ...section('By provider', table('provider')),
  ]);
}

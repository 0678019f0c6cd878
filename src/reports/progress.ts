import { campaignOf, type State } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { amountText } from '../campaign/work/budget.ts';
import { paragraphs, plural } from '../text/format.ts';
import { bullets, inline, quoted, section, table } from './markdown.ts';
import { deadPlansOf, type Overview, remainingOf } from './overview.ts';
import { resultEntry, spentText, standingOfConjecture } from './results.ts';
import { standstillText } from './standstill.ts';

export function progressText(overview: Overview): string {
  const { state, claims, results } = overview;
  const backings = new Map(results.map(({ claim, backing }) => [claim.id, backing]));
  return `${paragraphs(
    `# Progress: ${inline(campaignOf(state).name)}`,
    inline(standingOfConjecture(state, results)),
    section(
      'The chain',
      table(
        ['Id', 'Kind', 'Title', 'Status', 'Attempts', 'Backing'],
        claims.map(({ id, kind, title, status, attempts }) => [
          id,
          kind,
          title,
          status,
          String(attempts.length),
          backings.get(id) ?? '',
        ]),
      ),
    ),
    section('What remains to be discharged', bullets(remainingOf(overview)) || 'Nothing.'),
    section('Waiting for you', bullets(state.gates.open().map(({ id, question }) => `${id}: ${inline(question)}`))),
  )}\n`;
}

function spendingTable(state: State, by: 'role' | 'claim' | 'model'): string {
  const rows = state.spending.of(by).map((row) => [row.name, String(row.calls), amountText(row)]);
  return table([`By ${by}`, 'Calls', 'Cost'], rows);
}

export function reportText({ state, root, claims, results }: Overview): string {
  const campaign = campaignOf(state);
  const standstill = standstillText(state);
  const resisted = claims.flatMap((claim) => {
    const dead = deadPlansOf(claim);
    if (dead.length === 0 && !claim.obstruction) return [];
    const why = claim.obstruction ?? dead.at(-1)?.reason ?? '';
    return [`${claim.id} is ${claim.status}, after ${plural(dead.length, 'failed attempt')}.\n${quoted(why)}`];
  });
  return `${paragraphs(
    `# Report: ${inline(campaign.name)}`,
    standstill && `${standstill}\n\n## The conjecture`,
    quoted(root?.statement ?? campaign.posed),
    `${inline(standingOfConjecture(state, results))} In ${plural(campaign.cycles, 'cycle')} and ` +
      `${plural(campaign.callsFinished, 'model call')}, the campaign has certified ${plural(results.length, 'statement')}. ` +
      'Certified means five clean passes by model referees, which is evidence and not a guarantee.',
    campaign.replay && 'This is a REPLAY of a recording, and its costs are estimates.',
    section(
      'What is certified',
      paragraphs(
        ...results.flatMap((result) => [
          `### ${result.claim.id} (${result.claim.status}): ${inline(result.claim.title)}`,
          resultEntry(result),
        ]),
      ),
    ),
    section('What has resisted', paragraphs(...resisted)),
    section(
      `Spent: ${spentText(state)}`,
      paragraphs(spendingTable(state, 'role'), spendingTable(state, 'claim'), spendingTable(state, 'model')),
    ),
    section('What comes next', inline(nextAction(state))),
  )}\n`;
}

import type { BudgetState } from '../campaign/model/campaign.ts';
import { budgetState, spendingText } from '../campaign/work/budget.ts';
import { dollars } from '../text/format.ts';
import { blank, fit, type Line, lineWidth, type Span, span, spread } from './draw/lines.ts';
import { glyph, type Tone } from './draw/look.ts';
import { clock, cost } from './pages/parts.ts';
import type { Watch } from './watch.ts';

const BAR_CELLS = 10;
const BUDGET_TONES: Record<BudgetState, Tone> = { GREEN: 'good', AMBER: 'found', RED: 'alarm', RESERVE: 'alarm' };

export function lifeSpan(liveness: Watch['liveness'], isPaused: boolean): Span {
  if (liveness === 'dead' || liveness === 'silent') return span(` ${liveness.toUpperCase()} `, 'alarm');
  if (liveness === 'stopped') return span(`${glyph.empty} stopped`, 'urgent');
  return isPaused ? span(`${glyph.half} paused`, 'urgent') : span(`${glyph.full} running`, 'good');
}

export function needsSpan(count: number): Span {
  return span(` ${count} ${count === 1 ? 'needs' : 'need'} you `, 'call');
}

function bar({ campaign: { spentUsd, reservedUsd, capUsd } }: Watch): Line {
  const cells = (usd: number): number => Math.min(BAR_CELLS, Math.round((BAR_CELLS * usd) / capUsd) || 0);
  const [spent, held] = [cells(spentUsd), cells(spentUsd + reservedUsd)];
  return [
    span(` ${glyph.spent.repeat(spent)}${glyph.reserved.repeat(held - spent)}`),
    span(glyph.free.repeat(BAR_CELLS - held), 'dim'),
  ];
}

function joined(parts: (Line | false)[]): Line {
  return parts.flatMap((part) => (part ? [blank(2), ...part] : [])).slice(1);
}

/** Is it alive, does it need me, what has it cost: on every page, at every size. */
export function headerLines(watch: Watch, width: number, facts: { needs: number; readonly: boolean }): Line[] {
  const { campaign, now } = watch;
  const budget = budgetState(campaign);
  const spent = cost(watch, campaign.spentUsd, campaign.estimatedUsd > 0);
  const money = [
    span(budget, BUDGET_TONES[budget]),
    span(` ${spendingText(campaign, `${spent} of ${dollars(campaign.capUsd).replace('.00', '')}`)}`),
  ];
  const name = [span(` ${watch.math(campaign.name)}`, 'bold')];
  const badges = joined([
    !!campaign.replay && [span(' REPLAY ', 'badge')],
    facts.readonly && [span('read-only', 'inverse')],
    campaign.outcome !== 'open' && [span(` ${campaign.outcome.toUpperCase()} `, 'badge')],
    [campaign.mode === 'imported' ? span('imported record') : lifeSpan(watch.liveness, campaign.paused)],
  ]);
  const calls = facts.needs > 0 && [needsSpan(facts.needs)];
  const time = [span(`${clock(now, now)} `, 'dim')];
  if (width < 76)
    return [spread(name, [...badges, blank(1)], width), spread([blank(1), ...money], calls || time, width)];
  const rest = joined([badges, [...money, ...(width >= 110 ? bar(watch) : [])], calls]);
  const room = width - lineWidth(rest) - 2;
  if (room < 20) return [[...fit(name, room), blank(2), ...rest]];
  return [spread([...fit(name, room - 7), blank(2), ...rest], time, width)];
}

/** Where the person is. The oldest steps give way. */
export function trailLine(names: string[], width: number): Line {
  const line = names.flatMap(
    (name, index): Line =>
      index === names.length - 1 ? [span(name, 'bold')] : [span(`${name} ${glyph.link} `, 'dim')],
  );
  while (line.length > 1 && lineWidth(line) >= width) line.shift();
  return [blank(1), ...line];
}

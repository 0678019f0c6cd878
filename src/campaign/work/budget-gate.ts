import { BadInput } from '../../errors.ts';
import { dollars, plural } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Agenda, GatePage } from '../agenda.ts';
import type { Event } from '../events.ts';
import type { Campaign, Purchase } from '../model/campaign.ts';
import type { Answer, Choice, Evidence } from '../model/gate.ts';
import { gateFor } from '../state.ts';
import { amountText, budgetState, leftUsd, obstacleTo, restWouldServe, spendingText, THRESHOLDS } from './budget.ts';

const MAX_CAP_USD = 1_000_000;

export function parseDollars(text: string): number {
  const digits = /^\$?\s*(\d+(?:\.\d+)?)$/.exec(text.trim())?.[1];
  if (digits === undefined || Number(digits) > MAX_CAP_USD) {
    throw new BadInput(`"${text}" is not an amount; give dollars as a plain number up to ${MAX_CAP_USD}, such as 80.`);
  }
  return Number(digits);
}

function spendingEvidence({ state, campaign }: Agenda): Evidence {
  const lines = state.spending
    .of('role')
    .map((row) => `${row.name}: ${amountText(row)} in ${plural(row.calls, 'call')}`);
  return { heading: `Spent: ${spendingText(campaign)}`, text: lines.join('\n') };
}

/** Enough for the waiting call and for some work after it. */
function suggestedCap({ capUsd, shortfall }: Campaign): number {
  return Math.ceil(1.5 * Math.max(capUsd, shortfall?.neededCapUsd ?? 0));
}

function budgetChange(campaign: Campaign, { choice, note }: Answer<'budget'>): Event[] {
  if (choice === 'stop') return [{ type: 'pause_set', paused: true }];
  if (choice === 'allow') return [{ type: 'spending_confirmed', allowedUsd: parseDollars(note) }];
  if (choice === 'release') return [{ type: 'floor_set', floor: 'GREEN' }];
  if (choice === 'use-rest') return [{ type: 'rest_released' }];
  return [{ type: 'cap_set', capUsd: choice === 'set' ? parseDollars(note) : suggestedCap(campaign) }];
}

type Question = Pick<GatePage<'budget'>, 'question' | 'choices' | 'recommended'>;

const PAUSE: Choice<'budget'> = { id: 'stop', label: 'Spend nothing more: pause the campaign' };

function doubtQuestion({ doubt, reservedUsd }: Campaign): Question {
  const reason = doubt ?? 'This campaign was restored, and its checkpoint cannot know what was spent later.';
  const sent =
    reservedUsd > 0 ? ` Calls that it has already sent may take ${dollars(reservedUsd)} of what you allow.` : '';
  return {
    question: `${reason}${sent} What may it still spend?`,
    choices: [{ id: 'allow', label: 'Allow this much more', needsNote: 'the amount in dollars' }, PAUSE],
  };
}

function shortfallReason(campaign: Campaign, waiting: string, purchase: Purchase): string {
  const [state, left] = [budgetState(campaign), `${dollars(leftUsd(campaign))} of the cap is left`];
  const [call, passes] = [dollars(purchase.reserveUsd), dollars(purchase.thenUsd)];
  const barred = purchase.opensWork ? 'new work' : 'call';
  switch (obstacleTo(campaign, purchase)) {
    case 'floor':
      return `You set the budget to ${campaign.floor}, at which no ${barred} starts. ${left}, and "${waiting}" waits.`;
    case 'state':
      return `The budget is ${state}: once ${Math.round(THRESHOLDS[state] * 100)}% is spent, no ${barred} starts. ${left}, and "${waiting}" would reserve ${call}.`;
    case 'passes':
      return `"${waiting}" must reserve ${call} and leave ${passes} for its five passes, and only ${left}.`;
    default:
      return `"${waiting}" must reserve ${call}, its worst case, and only ${left}.`;
  }
}

function shortfallQuestion(campaign: Campaign, waiting: string, purchase: Purchase): Question {
  const [capUsd, left] = [suggestedCap(campaign), dollars(leftUsd(campaign))];
  const useRest: Choice<'budget'> = {
    id: 'use-rest',
    label: `Use the rest of the cap, ${left}; the last proof may have to wait for its passes`,
  };
  const raise: Choice<'budget'> = {
    id: 'raise',
    label: `Raise the cap to ${dollars(capUsd)}, which is ${dollars(capUsd - campaign.capUsd)} more`,
  };
  const ways: Choice<'budget'>[] =
    obstacleTo(campaign, purchase) === 'floor'
      ? [{ id: 'release', label: `Lift the ${campaign.floor} state that you set` }]
      : [...(restWouldServe(campaign, purchase) ? [useRest] : []), raise];
  return {
    question: `${shortfallReason(campaign, waiting, purchase)} Allow more?`,
    choices: [...ways, { id: 'set', label: 'Set another cap', needsNote: 'the new cap in dollars' }, PAUSE],
    recommended: ways[0]?.id,
  };
}

export function guardBudget(agenda: Agenda): void {
  const { campaign } = agenda;
  const { shortfall, unconfirmed, paused, budgetEpoch } = campaign;
  const ask = (key: string, question: () => Question): void => {
    const answer = agenda.gate(key, () => ({ kind: 'budget', evidence: [spendingEvidence(agenda)], ...question() }));
    if (answer) agenda.record(...budgetChange(campaign, answer));
  };
  const key = `budget/${budgetEpoch}`;
  if (paused) return;
  if (unconfirmed) ask(key, () => doubtQuestion(campaign));
  else if (shortfall?.purchase) {
    // When the reason changes, the question is withdrawn and put again.
    const { waiting, purchase } = shortfall;
    const reason = [obstacleTo(campaign, purchase), restWouldServe(campaign, purchase), shortHash(waiting)];
    ask([key, ...reason].join('/'), () => shortfallQuestion(campaign, waiting, purchase));
  } else if (shortfall) {
    // A log of format 1 does not say what was lacking. Its question stands until an orchestrator has looked again.
    const stored = gateFor(agenda.state, key);
    if (stored) ask(key, () => stored as Question);
  }
}

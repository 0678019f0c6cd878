import { BadInput } from '../../errors.ts';
import { dollars } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import type { Event } from '../events.ts';
import type { Campaign } from '../model/campaign.ts';
import type { Answer, Choice, Evidence } from '../model/gate.ts';
import { budgetState } from './budget.ts';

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
    .map(({ name, calls, costUsd }) => `${name}: ${dollars(costUsd)} in ${calls} calls`);
  return { heading: `${dollars(campaign.spentUsd)} of ${dollars(campaign.capUsd)} is spent`, text: lines.join('\n') };
}

/** Enough for the waiting call and for some work after it. */
function suggestedCap({ capUsd, shortfall }: Campaign): number {
  return Math.ceil(1.5 * Math.max(capUsd, shortfall?.neededCapUsd ?? 0));
}

function budgetChange(campaign: Campaign, { choice, note }: Answer<'budget'>): Event[] {
  if (choice === 'stop') return [{ type: 'pause_set', paused: true }];
  if (choice === 'allow') return [{ type: 'spending_confirmed', allowedUsd: parseDollars(note) }];
  if (choice === 'release') return [{ type: 'floor_set', floor: 'GREEN' }];
  return [{ type: 'cap_set', capUsd: choice === 'set' ? parseDollars(note) : suggestedCap(campaign) }];
}

function guardBudget(agenda: Agenda): void {
  const { campaign } = agenda;
  const { shortfall, unconfirmed, paused, floor, budgetEpoch } = campaign;
  if (paused || !(shortfall || unconfirmed)) return;
  const stop: Choice<'budget'> = { id: 'stop', label: 'Spend nothing more: pause the campaign' };
  const isOwnLimit = floor !== 'GREEN' && budgetState(campaign) === floor;
  const raise: Choice<'budget'> = isOwnLimit
    ? { id: 'release', label: `Lift the ${floor} state that you set` }
    : { id: 'raise', label: `Raise the cap to ${dollars(suggestedCap(campaign))}` };
  const answer = agenda.gate(`budget/${budgetEpoch}`, () => ({
    kind: 'budget',
    evidence: [spendingEvidence(agenda)],
    ...(unconfirmed
      ? {
          question:
            'This campaign was restored, and its checkpoint cannot know what was spent later. What may it still spend?',
          choices: [{ id: 'allow', label: 'Allow this much more', needsNote: 'the amount in dollars' }, stop],
        }
      : {
          question: `The budget is ${budgetState(campaign)} and does not cover the next call (${shortfall?.waiting}). Allow more?`,
          choices: [raise, { id: 'set', label: 'Set another cap', needsNote: 'the new cap in dollars' }, stop],
          recommended: raise.id,
        }),
  }));
  if (answer) agenda.record(...budgetChange(campaign, answer));
}

function guardRecord(agenda: Agenda): void {
  const { discrepancy } = agenda.campaign;
  if (!discrepancy) return;
  const answer = agenda.gate(`discrepancy/${discrepancy.number}`, () => ({
    kind: 'discrepancy',
    question: 'The campaign failed a check of its own record, so nothing is being bought. Go on all the same?',
    evidence: [
      { heading: 'What is wrong', text: discrepancy.problems.join('\n') },
      {
        heading: 'What you can do',
        text: '`belay audit` gives the details. `belay restore` brings back an earlier checkpoint.',
      },
    ],
    choices: [
      { id: 'stop', label: 'Pause the campaign' },
      { id: 'accept', label: 'Go on; the audit will keep reporting it', needsNote: 'why that is safe' },
    ],
    recommended: 'stop',
  }));
  if (answer?.choice === 'accept') agenda.record({ type: 'discrepancy_cleared', accepted: true });
  if (answer?.choice === 'stop') {
    // Found again under a new number, so that resuming brings the question back.
    agenda.record({ type: 'pause_set', paused: true }, { type: 'discrepancy_found', problems: discrepancy.problems });
  }
}

export function guardCampaign(agenda: Agenda): void {
  guardBudget(agenda);
  if (!agenda.campaign.paused) guardRecord(agenda);
}

export function obeyStandingOrders(agenda: Agenda): void {
  for (const gate of agenda.state.gates.open()) {
    const choice = gate.choices.find(({ id }) => id === agenda.campaign.standingOrders[gate.kind])?.id;
    if (!choice || !agenda.gateKeys.has(gate.key)) continue;
    agenda.record({ type: 'gate_answered', id: gate.id, answer: { choice, note: '', by: 'order' } });
  }
}

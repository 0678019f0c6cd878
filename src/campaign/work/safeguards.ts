import { dollars } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { guardBudget } from './budget-gate.ts';

/** The cap rests on a provider keeping to the output limit. One that has not is paid no more until the person has seen it. */
function guardReservations(agenda: Agenda): void {
  const call = agenda.state.calls.get(agenda.campaign.overrunId ?? '');
  if (!call) return;
  const answer = agenda.gate(`overrun/${call.id}`, () => ({
    kind: 'provider',
    question: `The provider "${call.provider}" billed ${dollars(call.costUsd ?? 0)} for ${call.id}, whose worst case was ${dollars(call.reservedUsd)}, so it could pass the cap. Go on?`,
    evidence: [
      {
        heading: 'The likely cause',
        text: 'The server ignored the output limit. Set max_tokens_field in belay.toml to the name that it reads.',
      },
    ],
    choices: [{ id: 'retry', label: 'I have fixed it: go on' }],
  }));
  if (answer) agenda.record({ type: 'overrun_seen' }, { type: 'providers_retried' });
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
  guardReservations(agenda);
  if (!agenda.campaign.paused) guardRecord(agenda);
}

export function obeyStandingOrders(agenda: Agenda): void {
  for (const gate of agenda.state.gates.open()) {
    const choice = gate.choices.find(({ id }) => id === agenda.campaign.standingOrders[gate.kind])?.id;
    if (!choice || !agenda.gateKeys.has(gate.key)) continue;
    agenda.record({ type: 'gate_answered', id: gate.id, answer: { choice, note: '', by: 'order' } });
  }
}

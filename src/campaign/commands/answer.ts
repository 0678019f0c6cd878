import { BadInput } from '../../errors.ts';
import { parseCore } from '../contract/core.ts';
import type { Event } from '../events.ts';
import { chosenRungs } from '../ladder/plan.ts';
import type { Answer, Gate, GateKind } from '../model/gate.ts';
import { documentEvents } from '../sources/documents.ts';
import { sourceGateKey } from '../sources/requests.ts';
import { campaignOf, type State } from '../state.ts';
import { parseDollars } from '../work/budget-gate.ts';
import type { Command } from './command.ts';

/** Each throws when a note or an edit cannot be used, so that the gate stays open. */
const CHECKS: Partial<Record<GateKind, (gate: Gate, answer: Answer) => unknown>> = {
  contract: (_gate, { edited }) => edited !== undefined && parseCore(edited),
  ladder: chosenRungs,
  budget: (_gate, { choice, note }) => (choice === 'set' || choice === 'allow') && parseDollars(note),
};

function openGate(state: State, id: string): Gate {
  const gate = state.gates.get(id.toUpperCase());
  if (gate?.answer)
    throw new BadInput(`${gate.id} was already answered with "${gate.answer.choice}"; a gate takes one answer.`);
  if (gate?.status === 'open') return gate;
  const open = state.gates.open().map((other) => other.id);
  const way = open.length > 0 ? `open now: ${open.join(', ')}` : 'no gate is open';
  throw new BadInput(gate ? `${gate.id} is no longer needed; ${way}.` : `There is no gate ${id}; ${way}.`);
}

export function answerEvents(state: State, command: Extract<Command, { type: 'answer' }>): Event[] {
  const gate = openGate(state, command.gateId);
  const choice = gate.choices.find(({ id }) => id.toLowerCase() === command.choice.toLowerCase());
  if (!choice) {
    throw new BadInput(
      `${gate.id} has no choice "${command.choice}"; choose one of ${gate.choices.map(({ id }) => id).join(', ')}.`,
    );
  }
  const recorded = campaignOf(state).replay?.answers[gate.key];
  if (recorded && (recorded.choice !== choice.id || (command.edited ?? recorded.edited) !== recorded.edited)) {
    throw new BadInput(
      `This is a replay, and only "${recorded.choice}" was recorded here, as it stands; \`belay new\` starts your own campaign.`,
    );
  }
  const given = { choice: choice.id, note: command.note?.trim() ?? '', edited: command.edited };
  const answer: Answer = { ...(recorded ?? given), by: command.recorded ? 'recording' : 'person' };
  if (choice.needsNote && !answer.note) throw new BadInput(`"${choice.id}" needs a note with ${choice.needsNote}.`);
  if (answer.edited !== undefined && choice.draft === undefined)
    throw new BadInput(`"${choice.id}" has no text to edit.`);
  if (answer.edited?.trim() === '')
    throw new BadInput('The edited text is empty; leave it unedited, or choose something else.');
  CHECKS[gate.kind]?.(gate, answer);

  const answered: Event = { type: 'gate_answered', id: gate.id, answer };
  if (gate.kind !== 'source' || choice.id !== 'provide') return [answered];
  if (!command.document) throw new BadInput('"provide" needs the path of a PDF or text file as its note.');
  const request = state.requests.all().find((one) => sourceGateKey(one) === gate.key);
  return [answered, ...documentEvents(state, command.document, false, request?.id)];
}

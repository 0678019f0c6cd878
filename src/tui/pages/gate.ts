import type { Choice, Evidence, Gate } from '../../campaign/model/gate.ts';
import { must } from '../../campaign/state.ts';
import { costText } from '../../campaign/work/choice-cost.ts';
import { paragraphs, titled } from '../../text/format.ts';
import type { Size } from '../draw/frame.ts';
import { type Line, padded, span } from '../draw/lines.ts';
import { glyph } from '../draw/look.ts';
import type { Entry, Page, Pane } from '../page.ts';
import { linesOf } from '../pane-view.ts';
import type { Watch } from '../watch.ts';
import { clock, code, cost, dotted, GAP, gist, heading, prose, proseSection, remark, section } from './parts.ts';
import { claimRow } from './signs.ts';

const SIDE_BY_SIDE_FROM = 100;

function evidenceBody(watch: Watch, gate: Gate, { heading: name, text }: Evidence): Entry[] {
  // In Lean, `$` applies a function.
  return gate.kind === 'lean-statement' && name.includes('Lean') ? code(text) : prose(watch, text);
}

function sideBySide(blocks: Entry[][], width: number): Entry[] {
  const each = Math.floor((width + 3) / blocks.length) - 3;
  const columns = blocks.map((entries) => entries.flatMap((entry) => linesOf(entry, each)));
  return Array.from({ length: Math.max(...columns.map((lines) => lines.length)) }, (_, row) => ({
    clip: true,
    text: columns.flatMap(
      (lines, index): Line => [span(index > 0 ? ` ${glyph.bar} ` : '', 'dim'), ...padded(lines[row] ?? [], each)],
    ),
  }));
}

function evidenceEntries(watch: Watch, gate: Gate, { width }: Size): Entry[] {
  const blocks = gate.evidence.map((one) => [heading(watch.math(one.heading)), ...evidenceBody(watch, gate, one)]);
  if (gate.kind === 'lean-statement' && width >= SIDE_BY_SIDE_FROM && blocks.length >= 3)
    blocks.splice(0, 3, sideBySide(blocks.slice(0, 3), width));
  const claim = watch.state.claims.get(gate.claimId ?? '');
  return [
    { text: [span(watch.math(gate.question), 'bold')] },
    ...blocks.flatMap((block) => [GAP, ...block]),
    ...proseSection(watch, 'As it was edited', gate.answer?.edited),
    ...section('The statement concerned', claim ? [claimRow(watch, claim)] : []),
  ];
}

export function choiceCost(watch: Watch, choice: Choice): string | undefined {
  return costText(choice, (usd) => cost(watch, usd));
}

function choiceEntries(watch: Watch, gate: Gate): Entry[] {
  const recorded = watch.campaign.replay?.answers[gate.key]?.choice;
  return gate.choices.map((choice, index) => {
    const { id, label, needsNote } = choice;
    const advice = dotted(id === gate.recommended && 'recommended', id === recorded && 'recorded');
    const details = dotted(choiceCost(watch, choice), needsNote && 'needs a note');
    return {
      key: id,
      choice: id,
      first: id === (recorded ?? gate.recommended),
      lead: [span(`${index + 1} `, 'heading')],
      text: [gist(watch, label), span(advice && `  ${advice}`, 'good'), span(details && `  ${details}`, 'dim')],
    };
  });
}

function outcome(watch: Watch, { answer, choices }: Gate): Entry[] {
  if (!answer) return [remark('This gate is no longer needed.', 'bold')];
  const by = { person: 'Answered', order: 'Answered by standing order', recording: 'Answered as recorded' }[answer.by];
  const label = choices.find(({ id }) => id === answer.choice)?.label ?? answer.choice;
  return [{ text: [span(`${by}: `, 'good'), gist(watch, label)] }, ...(answer.note ? prose(watch, answer.note) : [])];
}

export function gatePage(watch: Watch, id: string): Page {
  const gate = must(watch.state.gates, id);
  const isOpen = gate.status === 'open';
  const evidence: Pane = {
    id: 'evidence',
    title: dotted(id, gate.kind, `opened ${clock(gate.openedAt, watch.now)}`),
    entries: (room) => evidenceEntries(watch, gate, room),
    grows: true,
    least: 4,
  };
  const choices: Pane = {
    id: 'choices',
    leads: true,
    title: isOpen ? 'Your choice' : 'Closed',
    entries: () => (isOpen ? choiceEntries(watch, gate) : outcome(watch, gate)),
    least: 4,
  };
  const source = (): string =>
    paragraphs(gate.question, ...gate.evidence.map((one) => titled(`## ${one.heading}`, one.text)));
  const page = { name: id, claimId: gate.claimId, source, columns: [[evidence, choices]], reading: 'evidence' };
  return isOpen ? { ...page, scope: 'gate', focus: 'choices' } : page;
}

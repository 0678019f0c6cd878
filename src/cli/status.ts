import type { Gate } from '../campaign/model/gate.ts';
import { type Status, statusOf } from '../campaign/status.ts';
import { noticeLeanEdits } from '../orchestrator/lean-edits.ts';
import { isRunning } from '../store/lock.ts';
import { withStore } from '../store/open.ts';
import { dollars, oneLine, paragraphs, titled } from '../text/format.ts';
import { print } from './output.ts';

export function choicesText({ choices, recommended }: Pick<Gate, 'choices' | 'recommended'>): string {
  const width = Math.max(...choices.map(({ id }) => id.length));
  const lines = choices.map(({ id, label, costUsd, needsNote }) => {
    const notes = [
      id === recommended && 'recommended',
      costUsd && `output up to ${dollars(costUsd)}`,
      needsNote && `--note: ${needsNote}`,
    ];
    const details = notes.filter(Boolean).join('; ');
    return `  ${id.padEnd(width)}  ${label}${details && ` (${details})`}`;
  });
  return lines.join('\n');
}

function statusText(status: Status): string {
  const { name, orchestrator, outcome, replay, paused, budget, calls, chain, gates } = status;
  const estimate = budget.estimatedUsd > 0 ? ` (${replay ? 'all' : dollars(budget.estimatedUsd)} estimated)` : '';
  const claims = chain.map(({ id, title, status: standing, backing }) => {
    const marks = [backing && `${backing.passes} passes`, backing?.externallyAudited && 'audited', backing?.lean]
      .filter(Boolean)
      .join(', ');
    return `  ${id.padEnd(5)}${standing.padEnd(12)}${oneLine(title, 70)}${marks && `  [${marks}]`}`;
  });
  return paragraphs(
    `${name}${replay ? '  REPLAY' : ''}\nOrchestrator ${orchestrator}${paused ? ', paused' : ''}. Outcome: ${outcome}.\n` +
      `${budget.state}: ${dollars(budget.spentUsd)} of ${dollars(budget.capUsd)}${estimate}, in ${calls} calls.`,
    status.claim && `R's claim, which certifies nothing (${status.claim.outcome}): ${oneLine(status.claim.text, 400)}`,
    titled('Chain', claims.join('\n')),
    ...gates.map((gate) => `${gate.id}: ${gate.question}\n${choicesText(gate)}`),
    status.relay.length > 0 && `Relay prompts that wait: ${status.relay.join(', ')}`,
    `Next: ${status.nextAction}`,
  );
}

export async function readStatus(dir: string): Promise<Status> {
  await noticeLeanEdits(dir);
  return withStore(dir, (store) => {
    const running = isRunning(dir);
    return store.snapshot((state) => statusOf(state, running));
  });
}

export async function printStatus(dir: string, json?: boolean): Promise<void> {
  const status = await readStatus(dir);
  print({ json }, status, () => statusText(status));
}

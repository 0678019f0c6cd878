import type { Gate } from '../campaign/model/gate.ts';
import type { Status } from '../campaign/status.ts';
import { costText } from '../campaign/work/choice-cost.ts';
import { noticeLeanEdits } from '../orchestrator/lean-edits.ts';
import { withStore } from '../store/open.ts';
import { dollars, oneLine, paragraphs, plural, titled } from '../text/format.ts';
import { liveStatus } from './live-status.ts';
import { print } from './output.ts';

export function choicesText({ choices, recommended }: Pick<Gate, 'choices' | 'recommended'>): string {
  const width = Math.max(...choices.map(({ id }) => id.length));
  const lines = choices.map((choice) => {
    const { id, label, needsNote } = choice;
    const notes = [id === recommended && 'recommended', costText(choice), needsNote && `--note: ${needsNote}`];
    const details = notes.filter(Boolean).join('; ');
    return `  ${id.padEnd(width)}  ${label}${details && ` (${details})`}`;
  });
  return lines.join('\n');
}

function statusText(status: Status): string {
  const { name, orchestrator, outcome, replay, paused, budget, calls, chain, gates } = status;
  const estimate = budget.estimatedUsd > 0 ? ` (${replay ? 'all' : dollars(budget.estimatedUsd)} estimated)` : '';
  const isStalled =
    orchestrator === 'running' && status.holds.some(({ kind }) => kind === 'disk' || kind === 'orchestrator');
  const claims = chain.map(({ id, title, status: standing, backing }) => {
    const marks = [backing && `${backing.passes} passes`, backing?.externallyAudited && 'audited', backing?.lean]
      .filter(Boolean)
      .join(', ');
    return `  ${id.padEnd(5)}${standing.padEnd(12)}${oneLine(title, 70)}${marks && `  [${marks}]`}`;
  });
  const result = status.mode === 'review' ? 'This is the review of a paper' : `Outcome: ${outcome}`;
  return paragraphs(
    `${name}${replay ? '  REPLAY' : ''}\nOrchestrator ${orchestrator}${paused ? ', paused' : ''}${isStalled ? ', but buying nothing' : ''}. ${result}.\n` +
      `${budget.state}: ${budget.text}${estimate}; ${plural(calls, 'call')} in all.`,
    status.claim && `R's claim, which certifies nothing (${status.claim.outcome}): ${oneLine(status.claim.text, 400)}`,
    titled('Chain', claims.join('\n')),
    ...gates.map((gate) => `${gate.id}: ${gate.question}\n${choicesText(gate)}`),
    titled('Holding the work up', status.holds.map(({ text }) => `  ${text}`).join('\n')),
    `Next: ${status.nextAction}`,
  );
}

export async function readStatus(dir: string): Promise<Status> {
  await noticeLeanEdits(dir);
  return withStore(dir, liveStatus);
}

export async function printStatus(dir: string, json?: boolean): Promise<void> {
  const status = await readStatus(dir);
  print({ json }, status, () => statusText(status));
}

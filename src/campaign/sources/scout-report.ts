import { sameAddress } from '../../text/address.ts';
import { oneLine, paragraphs, titled } from '../../text/format.ts';
import { field, isYes, type Job, partsOf, stepText, toolRuns, verdictOf } from '../model/job.ts';
import type { State } from '../state.ts';

interface CitedWork {
  citation: string;
  statement: string;
  gap: string;
  address?: string;
  retrieval: 'READ' | 'RESTATED' | 'BLOCKED' | 'MEMORY';
  loadBearing: boolean;
}

/** The Scout's citations. Belay decides what was read: only an address that it really retrieved in this job. */
export function citedWorks(state: State, job: Job): CitedWork[] {
  const retrieved = toolRuns(job).flatMap(({ key }) => state.tasks.get(key)?.result?.retrieved ?? []);
  return partsOf(job, 'result').map((step) => {
    const { statement, argument } = step;
    const [claimed, url] = [field(step, 'retrieval').toUpperCase(), field(step, 'url')];
    const wasRead = retrieved.some((address) => sameAddress(address, url));
    const honest = wasRead && (claimed === 'READ' || claimed === 'RESTATED');
    return {
      citation: field(step, 'source') || oneLine(statement, 120),
      statement,
      gap: argument,
      address: url || undefined,
      retrieval: honest || claimed === 'BLOCKED' ? claimed : 'MEMORY',
      loadBearing: isYes(step, 'bearing'),
    };
  });
}

export function scoutReport(state: State, job: Job): string {
  const verdict = verdictOf(job);
  const works = citedWorks(state, job).map(({ retrieval, citation, address, statement, gap }) =>
    [`[${retrieval}] ${citation}${address ? ` <${address}>` : ''}`, statement, gap && `Gap: ${gap}`]
      .filter(Boolean)
      .join('\n'),
  );
  const techniques = partsOf(job, 'technique').map(stepText);
  return paragraphs(
    verdict && `Verdict (${verdict.outcome}): ${stepText(verdict)}`,
    titled('Nearest known results:', paragraphs(...works)),
    titled('Techniques, and what obstructs them:', paragraphs(...techniques)),
  );
}

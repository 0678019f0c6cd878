import { oneLine } from '../../text/format.ts';
import { findingsOf } from '../certification/passes.ts';
import { type RuledFinding, severityOf, withoutPedantry } from '../certification/rulings.ts';
import { ruleOn, type TriageAsk } from '../certification/triage.ts';
import type { Job } from '../model/job.ts';
import { rulesOf } from '../rules.ts';
import { jobsOf, must, type State } from '../state.ts';
import type { Paper, PlacedFinding, Portion, ReviewEvent } from './model.ts';
import { placeQuote } from './place.ts';
import { itemId, itemsOf, textAt } from './request.ts';

export function refereeKey({ id }: Pick<Portion, 'id'>): string {
  return `verifier/${id}/pass-1`;
}

export function paperOf(state: State, { editionId }: Pick<Portion, 'editionId'>): Paper {
  return must(state.editions, editionId).paper;
}

/** Where a portion stands with Triage, or nothing while its referee has not finished. */
export function hearingOf(
  state: State,
  portion: Portion,
): { job: Job; ruled: RuledFinding[]; asks: TriageAsk[] } | undefined {
  const job = state.jobs.get(refereeKey(portion));
  if (job?.status !== 'done' || job.turns.at(-1)?.next !== 'done') return undefined;
  // One batch, so that an edit costs one referee and two Triages at most.
  const findings = [...findingsOf(job, portion.id, rulesOf(portion)), ...portion.carried];
  // Findings at one place are merged once they are placed in the paper, so no text is needed here.
  const refereed = { hash: portion.id, rules: portion.rules, steps: [] };
  const { ruled, asks } = ruleOn(state, refereed, [{ name: 'round', findings, complete: true, eager: false }]);
  return { job, ruled: ruled.map((one) => withoutPedantry(one, rulesOf(portion))), asks };
}

function standingOf({ standing, opinions }: RuledFinding): PlacedFinding['standing'] {
  if (standing === 'upheld' || standing === 'assumed') return standing;
  if (standing !== 'dismissed') return 'escalated';
  return opinions.some(({ outcome }) => outcome === 'pedantic') ? 'pedantic' : 'overruled';
}

function placed(state: State, portion: Portion, job: Job, all: RuledFinding[]): PlacedFinding[] {
  const paper = paperOf(state, portion);
  const items = itemsOf(paper, portion);
  const triages = jobsOf(state, 'triage', job.claimId).filter(({ portionId }) => portionId === portion.id);
  const steps = new Map([job, ...triages].flatMap((one) => one.steps).map((step) => [step.id, step]));
  return all.map((ruled) => {
    const { finding, opinions, gateKey } = ruled;
    const about = steps.get(finding.id)?.about.map((id) => id.toUpperCase()) ?? [];
    const named = items.filter((_, index) => about.includes(itemId(index)));
    // What a void pass wrote is one finding, with its quotations inside.
    const quote = finding.quote || (/<quote>(.*?)<\/quote>/s.exec(finding.text)?.[1] ?? '');
    const place = placeQuote(paper, [...named, ...items], quote);
    const proved = items.filter(({ proofs }) => proofs.length > 0);
    const suspects = [named, proved, items].find((some) => some.length > 0) ?? [];
    const ruling = opinions.find(({ outcome }) => outcome === 'upheld') ?? opinions[0];
    const said = steps.get(ruling?.stepId ?? '')?.statement;
    return {
      id: finding.note === 'earlier proof' ? `${finding.id.split('/')[0]}/${portion.id}` : finding.id,
      class: finding.class,
      keys: (place ? [place.item] : suspects).map(({ key }) => key),
      quote: place ? textAt(paper, place.span) : quote,
      summary: said || oneLine(finding.text, 300),
      report: finding.text,
      rulings: opinions.map(({ outcome, reason }) => `${outcome}: ${reason}`),
      standing: standingOf(ruled),
      severity: severityOf(ruled),
      same: opinions.flatMap(({ same }) => same),
      gateKey,
    };
  });
}

/** The event that closes a portion, once its referee and Triage have finished. */
export function closing(state: State, portion: Portion, hearing = hearingOf(state, portion)): ReviewEvent | undefined {
  if (portion.status !== 'open' || !hearing || hearing.asks.length > 0) return undefined;
  return { type: 'portion_closed', id: portion.id, findings: placed(state, portion, hearing.job, hearing.ruled) };
}

/** The store asks this inside the transaction, and the audit again from the raw log. */
export function isRightlyClosed(state: State, event: Extract<ReviewEvent, { type: 'portion_closed' }>): boolean {
  return JSON.stringify(event) === JSON.stringify(closing(state, must(state.portions, event.id)));
}

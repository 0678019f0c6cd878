import { oneLine } from '../../text/format.ts';
import type { Finding } from '../certification/model.ts';
import { findingsOf } from '../certification/passes.ts';
import { isCleared, type RuledFinding, severityOf, withoutPedantry } from '../certification/rulings.ts';
import { ruleOn, type TriageAsk } from '../certification/triage.ts';
import type { Job, ReplyStep } from '../model/job.ts';
import { rulesOf } from '../rules.ts';
import { jobsOf, must, type State } from '../state.ts';
import type { Item, Paper, PlacedFinding, Portion, ReviewEvent } from './model.ts';
import { locateIn, placeQuote, spansOf } from './place.ts';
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

/** The ids of the findings that the portions of other editions have taken over. */
export function carriedFrom(state: State, { editionId }: Pick<Portion, 'editionId'>): Set<string> {
  const others = state.portions.all().filter((other) => other.status !== 'dropped' && other.editionId !== editionId);
  return new Set(others.flatMap(({ carried }) => carried.map(({ id }) => id)));
}

function stepWith(jobs: Job[], id?: string): ReplyStep | undefined {
  return jobs.flatMap(({ steps }) => steps).find((step) => step.id === id);
}

function placeOf(paper: Paper, items: Item[], jobs: Job[], finding: Finding): Pick<PlacedFinding, 'keys' | 'quote'> {
  const about = stepWith(jobs, finding.id)?.about.map((id) => id.toUpperCase()) ?? [];
  const named = items.filter((_, index) => about.includes(itemId(index)));
  // What a void pass wrote is one finding, with its quotations inside.
  const quote = finding.quote || (/<quote>(.*?)<\/quote>/s.exec(finding.text)?.[1] ?? '');
  const places = placeQuote(paper, named, items, quote);
  const [place] = places;
  const proved = items.filter(({ proofs }) => proofs.length > 0);
  const suspects = [places.map(({ item }) => item), named, proved, items].find((some) => some.length > 0) ?? [];
  return {
    keys: suspects.map(({ key }) => key),
    // Of a quotation with a slip, the part that is in the paper.
    quote: place && !locateIn(paper, spansOf(place.item), quote) ? textAt(paper, place.span) : quote,
  };
}

/** The objections of an open portion that Triage has not cleared, each with the items that it falls on. */
export function unruledIn(state: State, portion: Portion): { finding: Finding; keys: string[]; quote: string }[] {
  const job = state.jobs.get(refereeKey(portion));
  const findings = hearingOf(state, portion)?.ruled.flatMap((one) => (isCleared(one) ? [] : one.finding)) ?? [
    ...(job ? findingsOf(job, portion.id, rulesOf(portion)) : []),
    ...portion.carried,
  ];
  if (findings.length === 0) return [];
  const paper = paperOf(state, portion);
  const items = itemsOf(paper, portion);
  return findings.map((finding) => ({ finding, ...placeOf(paper, items, job ? [job] : [], finding) }));
}

/** `jobs` wrote the finding and its rulings, and `items` are what its referee read. */
export function placed(paper: Paper, items: Item[], jobs: Job[], ruled: RuledFinding): PlacedFinding {
  const { finding, opinions, gateKey } = ruled;
  const { keys, quote } = placeOf(paper, items, jobs, finding);
  const ruling = opinions.find(({ outcome }) => outcome === 'upheld') ?? opinions[0];
  return {
    id: finding.id,
    class: finding.class,
    keys,
    quote,
    summary: stepWith(jobs, ruling?.stepId)?.statement || oneLine(finding.text, 300),
    report: finding.text,
    rulings: opinions.map(({ outcome, reason }) => `${outcome}: ${reason}`),
    standing: standingOf(ruled),
    severity: severityOf(ruled),
    same: opinions.flatMap(({ same }) => same),
    gateKey,
  };
}

/** The event that closes a portion, once its referee and Triage have finished. */
export function closing(state: State, portion: Portion, hearing = hearingOf(state, portion)): ReviewEvent | undefined {
  if (portion.status !== 'open' || !hearing || hearing.asks.length > 0) return undefined;
  const paper = paperOf(state, portion);
  const triages = jobsOf(state, 'triage', hearing.job.claimId).filter(({ portionId }) => portionId === portion.id);
  const findings = hearing.ruled.map((ruled) =>
    placed(paper, itemsOf(paper, portion), [hearing.job, ...triages], ruled),
  );
  return { type: 'portion_closed', id: portion.id, findings };
}

/** The store asks this inside the transaction, and the audit again from the raw log. */
export function isRightlyClosed(state: State, event: Extract<ReviewEvent, { type: 'portion_closed' }>): boolean {
  return JSON.stringify(event) === JSON.stringify(closing(state, must(state.portions, event.id)));
}

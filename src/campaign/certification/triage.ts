import { withoutSpace } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { locateQuote } from '../../text/quotation.ts';
import { isYes, type Job, stepText } from '../model/job.ts';
import { gateFor, type State } from '../state.ts';
import type { Finding, Proof } from './model.ts';

export const RULINGS = ['upheld', 'overruled', 'pedantic', 'needs-source', 'unclear'] as const;
type RulingOutcome = (typeof RULINGS)[number];

interface Opinion {
  outcome: RulingOutcome;
  reason: string;
  stepId: string;
  local: boolean;
  /** The findings that this Triage holds to be the same. */
  same: string[];
  /** The work that it asks for. */
  source?: string;
}

/** `pending` waits for Triage; `escalated` and `needs-source` wait for the person or a card. */
export type Standing = 'pending' | 'dismissed' | 'upheld' | 'escalated' | 'needs-source';

export interface RuledFinding {
  finding: Finding;
  opinions: Opinion[];
  standing: Standing;
  /** The key of the gate at which the person may decide it. */
  gateKey: string;
  byPerson: boolean;
  /** Ids of the findings that count as the same, its own included. */
  group: string[];
}

export interface TriageAsk {
  key: string;
  findings: Finding[];
  /** 1 for the first opinion on these findings. */
  number: number;
}

const dismisses = (opinion: Opinion | undefined): boolean =>
  opinion?.outcome === 'overruled' || opinion?.outcome === 'pedantic';

function contentHash(findings: Finding[]): string {
  return shortHash(JSON.stringify(findings.map((finding) => [finding.class, finding.quote, finding.text])));
}

/** A Triage is shown its findings as F1, F2, … One that rules both ways on a finding has not dismissed it. */
function opinionsIn(job: Job, findings: Finding[]): Map<string, Opinion> {
  const byLabel = new Map(findings.map((finding, index) => [`F${index + 1}`, finding]));
  const named = (labels: string[]): Finding[] => labels.flatMap((label) => byLabel.get(label.toUpperCase()) ?? []);
  const opinions = new Map<string, Opinion>();
  for (const step of job.steps) {
    const stated = RULINGS.find((ruling) => ruling === step.outcome);
    if (step.kind !== 'check' || !stated) continue;
    const same = named((step.extra.same ?? '').split(/[\s,]+/)).map(({ id }) => id);
    for (const finding of named(step.about)) {
      const earlier = opinions.get(finding.id);
      if (earlier && !dismisses(earlier)) continue;
      const outcome = finding.class === 'A' && stated === 'pedantic' ? 'unclear' : stated;
      const local = isYes(step, 'local');
      opinions.set(finding.id, {
        outcome,
        reason: stepText(step),
        stepId: step.id,
        local,
        same,
        source: step.extra.source,
      });
    }
  }
  return opinions;
}

/** Findings are the same when they quote the same place, or when a Triage says so. */
function groupsOf(proof: Proof, findings: Finding[], opinions: Map<string, Opinion[]>): Map<string, Finding[]> {
  const text = proof.steps.map(stepText).join('\n');
  const places = findings.map(({ quote }) => (quote ? locateQuote(text, quote) : undefined));
  const groups = new Map(findings.map((finding) => [finding.id, [finding]]));
  const join = (first: string, second: string): void => {
    const [a, b] = [groups.get(first), groups.get(second)];
    if (!a || !b || a === b) return;
    const both = [...a, ...b];
    for (const member of both) groups.set(member.id, both);
  };
  findings.forEach((finding, index) => {
    for (const id of (opinions.get(finding.id) ?? []).flatMap((opinion) => opinion.same)) join(finding.id, id);
    findings.slice(0, index).forEach((other, otherIndex) => {
      const [a, b] = [places[index], places[otherIndex]];
      const sameWords = finding.quote !== '' && withoutSpace(finding.quote) === withoutSpace(other.quote);
      if (sameWords || (a && b && a.start < b.end && b.start < a.end)) join(finding.id, other.id);
    });
  });
  return groups;
}

function needsTwo(finding: Finding, group: Finding[]): boolean {
  return group.some((member) => 'ABE'.includes(member.class) || member.source !== finding.source);
}

function standingOf([first, second]: Opinion[], twoNeeded: boolean, moreComing: boolean): Standing {
  if (first?.outcome === 'upheld') return 'upheld';
  if (first?.outcome === 'needs-source' || second?.outcome === 'needs-source') return 'needs-source';
  if (dismisses(first) && (second ? dismisses(second) : !twoNeeded)) return 'dismissed';
  return moreComing && !second && first?.outcome !== 'unclear' ? 'pending' : 'escalated';
}

/** Triage calls on one batch: a first opinion, a second, and one more for findings that either left out. */
const ASKS = 3;

export interface Batch {
  name: string;
  findings: Finding[];
  /** Whether all its findings are in, so that Triage can take them in one call. */
  complete: boolean;
  /** Ask for both opinions at once, so that they end with the passes that run beside them. */
  eager: boolean;
}

/** What is known of a batch part-way through its Triage calls. */
class Hearing {
  private readonly opinions: Map<string, Opinion[]>;

  constructor(
    private readonly proof: Proof,
    private readonly batch: Batch,
  ) {
    this.opinions = new Map(batch.findings.map((finding) => [finding.id, []]));
  }

  hear(job: Job, asked: Finding[]): void {
    for (const [id, opinion] of opinionsIn(job, asked)) this.opinions.get(id)?.push(opinion);
  }

  ask(number: number, findings: Finding[]): TriageAsk {
    return { key: `triage/${this.proof.hash}/${contentHash(findings)}/${this.batch.name}-${number}`, findings, number };
  }

  /** The findings that one Triage cannot dismiss. */
  grave(): Finding[] {
    const groups = groupsOf(this.proof, this.batch.findings, this.opinions);
    return this.batch.findings.filter((finding) => needsTwo(finding, groups.get(finding.id) ?? []));
  }

  rulings(mayAskAgain: boolean): RuledFinding[] {
    const { proof, batch } = this;
    const groups = groupsOf(proof, batch.findings, this.opinions);
    return batch.findings.map((finding, index) => {
      const [opinions, group] = [this.opinions.get(finding.id) ?? [], groups.get(finding.id) ?? []];
      const gateKey = `finding/${proof.hash}/${batch.name}/${index + 1}-${contentHash([finding])}`;
      const standing = standingOf(opinions, needsTwo(finding, group), mayAskAgain);
      return { finding, opinions, standing, gateKey, byPerson: false, group: group.map(({ id }) => id) };
    });
  }
}

interface Progress {
  ruled: RuledFinding[];
  /** The Triage calls that are needed next. */
  asks: TriageAsk[];
}

/** Goes through the Triage calls that have ended, and stops at the first that has not. */
function askTriage(state: State, proof: Proof, batch: Batch): Progress {
  const hearing = new Hearing(proof, batch);
  const grave = batch.eager ? hearing.grave() : [];
  const earlySecond = grave.length > 0 ? hearing.ask(2, grave) : undefined;
  let ruled = hearing.rulings(true);
  for (let number = 1; batch.complete && number <= ASKS; number++) {
    const pending = ruled.filter(({ standing }) => standing === 'pending').map(({ finding }) => finding);
    const ask = (number === 2 && earlySecond) || hearing.ask(number, pending);
    if (ask.findings.length === 0) break;
    const job = state.jobs.get(ask.key);
    if (job?.status !== 'done') return { ruled, asks: number === 1 && earlySecond ? [ask, earlySecond] : [ask] };
    hearing.hear(job, ask.findings);
    ruled = hearing.rulings(number < ASKS);
  }
  return { ruled, asks: [] };
}

/** How each finding of a batch stands. The person's word comes last, so that it never changes what a Triage was asked. */
export function ruleOn(state: State, proof: Proof, batch: Batch): Progress {
  const { ruled, asks } = askTriage(state, proof, batch);
  const withPerson = (one: RuledFinding): RuledFinding => {
    const choice = gateFor(state, one.gateKey)?.answer?.choice;
    return choice ? { ...one, standing: choice === 'dismiss' ? 'dismissed' : 'upheld', byPerson: true } : one;
  };
  return { ruled: ruled.map(withPerson), asks };
}

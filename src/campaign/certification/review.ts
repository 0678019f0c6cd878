import { PASSES } from '../limits.ts';
import { campaignOf, type State } from '../state.ts';
import type { Proof } from './model.ts';
import { passesOf, type RawPass } from './passes.ts';
import { type Batch, type RuledFinding, ruleOn, type TriageAsk } from './triage.ts';

export interface Pass extends RawPass {
  state: 'waiting' | 'reading' | 'in-triage' | 'clean' | 'upheld';
}

/** Where a bundle stands. It is computed from findings and rulings each time, never stored and never taken from a model. */
export interface Review {
  passes: Pass[];
  cleanPasses: number;
  findings: RuledFinding[];
  triageAsks: TriageAsk[];
  outcome: 'pending' | 'clean' | 'upheld';
}

function stateOf(pass: RawPass, standings: string[]): Pass['state'] {
  if (standings.includes('upheld')) return 'upheld';
  if (!pass.finished) return pass.started ? 'reading' : 'waiting';
  return standings.every((standing) => standing === 'dismissed') ? 'clean' : 'in-triage';
}

export function reviewOf(state: State, proof: Proof): Review {
  if (proof.defects.length > 0) return { passes: [], cleanPasses: 0, findings: [], triageAsks: [], outcome: 'upheld' };
  const raw = passesOf(state, proof);
  const batchOf = (name: string, members: RawPass[]): Batch => ({
    name,
    findings: members.flatMap((pass) => pass.findings),
    complete: members.every((pass) => pass.finished),
    eager: false,
  });
  const seats = raw.filter((pass) => !pass.external);
  const alone = campaignOf(state).firstPassAlone ? 1 : 0;
  const batches = [
    batchOf('first', seats.slice(0, alone)),
    batchOf('round', seats.slice(alone)),
    ...raw.filter((pass) => pass.external).map((pass) => batchOf(pass.id, [pass])),
    { name: 'carried', findings: proof.carried, complete: true, eager: true },
  ];
  const results = batches.filter((batch) => batch.findings.length > 0).map((batch) => ruleOn(state, proof, batch));
  const findings = results.flatMap((result) => result.ruled);
  const standings = new Map(findings.map((ruled) => [ruled.finding, ruled.standing]));
  const passes = raw.map((pass) => ({
    ...pass,
    state: stateOf(
      pass,
      pass.findings.map((finding) => standings.get(finding) ?? 'pending'),
    ),
  }));
  const cleanPasses = passes.filter((pass) => pass.state === 'clean').length;
  const allDismissed = findings.every((ruled) => ruled.standing === 'dismissed');
  const clean = allDismissed && cleanPasses >= PASSES && cleanPasses === passes.length;
  const upheld = findings.some((ruled) => ruled.standing === 'upheld');
  const triageAsks = results.flatMap((result) => result.asks);
  return { passes, cleanPasses, findings, triageAsks, outcome: upheld ? 'upheld' : clean ? 'clean' : 'pending' };
}

export function upheldIn(review: Review): RuledFinding[] {
  return review.findings.filter((ruled) => ruled.standing === 'upheld');
}

/** A critical error that two passes found and Triage did not call local: revising would be throwing good money after bad. */
export function fatalError(review: Review): RuledFinding | undefined {
  const critical = upheldIn(review).filter(({ finding }) => finding.class === 'B' && finding.note !== 'earlier proof');
  return critical.find((ruled) => {
    const same = critical.filter((other) => ruled.group.includes(other.finding.id));
    const local = same.some((other) => other.opinions.some((opinion) => opinion.local));
    return !local && same.some((other) => other.finding.source !== ruled.finding.source);
  });
}

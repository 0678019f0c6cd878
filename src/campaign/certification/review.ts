import { PASSES } from '../limits.ts';
import { rulesOf } from '../rules.ts';
import { campaignOf, type State } from '../state.ts';
import { assumptionsFound } from './assumptions.ts';
import { groupsOf } from './groups.ts';
import type { Assumption, Finding, Proof, Severity } from './model.ts';
import { passesOf, type RawPass } from './passes.ts';
import { isCleared, type RuledFinding, severityOf, withoutPedantry } from './rulings.ts';
import { type Batch, ruleOn, type TriageAsk } from './triage.ts';

export interface Pass extends RawPass {
  state: 'waiting' | 'reading' | 'in-triage' | 'clean' | 'upheld';
}

/** Where a bundle stands. It is computed from findings and rulings each time, never stored and never taken from a model. */
export interface Review {
  passes: Pass[];
  cleanPasses: number;
  findings: RuledFinding[];
  /** What the proof declares, and the citations that its referees could not check. */
  assumptions: Assumption[];
  triageAsks: TriageAsk[];
  outcome: 'pending' | 'clean' | 'upheld';
  /** Once it is upheld: minor if every defect has its mending. */
  severity?: Severity;
}

export function hasFirstPassAlone(state: State, proof: Proof): boolean {
  return Boolean(proof.firstPassAlone || campaignOf(state).firstPassAlone);
}

function batchesOf(state: State, proof: Proof, passes: RawPass[]): Batch[] {
  const batchOf = (name: string, members: RawPass[]): Batch => ({
    name,
    findings: members.flatMap((pass) => pass.findings),
    complete: members.every((pass) => pass.finished),
    eager: false,
  });
  const seats = passes.filter((pass) => !pass.external);
  const alone = hasFirstPassAlone(state, proof) ? 1 : 0;
  return [
    batchOf('first', seats.slice(0, alone)),
    batchOf('round', seats.slice(alone)),
    ...passes.filter((pass) => pass.external).map((pass) => batchOf(pass.id, [pass])),
    { name: 'carried', findings: proof.carried, complete: true, eager: true },
  ];
}

/** A work that was read and lacks the result is a major finding, with no need of Triage. */
export function lackingSources(state: State, assumptions: Assumption[]): RuledFinding[] {
  const lacks = assumptions.length > 0 ? state.requests.all().flatMap((request) => request.lacks ?? []) : [];
  return assumptions.flatMap(({ id, reference, text, quote = '' }): RuledFinding[] => {
    const lack = lacks.find(({ need }) => need === text);
    if (!lack) return [];
    const words = `The cited work was read, and does not give this result: ${reference}\n\n${lack.reason}`;
    const finding = { id: `lack-${id}`, class: 'D', quote, text: words, source: 'code', note: 'source' } as const;
    return [{ finding, opinions: [], standing: 'upheld', gateKey: finding.id, group: [finding] }];
  });
}

/** An external verdict has a Triage to itself, so what that Triage takes up is the verdict's too. */
export function raisedBy(pass: RawPass, findings: RuledFinding[]): RuledFinding[] {
  const own = new Set<Finding | undefined>(pass.findings);
  return findings.filter(({ finding, beside }) => own.has(finding) || (pass.external && own.has(beside)));
}

function stateOf(pass: RawPass, findings: RuledFinding[]): Pass['state'] {
  if (findings.some(({ standing }) => standing === 'upheld')) return 'upheld';
  if (!pass.finished) return pass.started ? 'reading' : 'waiting';
  return findings.every(isCleared) ? 'clean' : 'in-triage';
}

export function reviewOf(state: State, proof: Proof): Review {
  if (proof.defects.length > 0) {
    const nothing = { passes: [], cleanPasses: 0, findings: [], triageAsks: [] };
    return { ...nothing, assumptions: proof.assumptions, outcome: 'upheld', severity: 'major' };
  }
  const raw = passesOf(state, proof);
  const { ruled, asks } = ruleOn(state, proof, batchesOf(state, proof, raw));
  const groups = groupsOf(proof, ruled);
  const heard = ruled.map((one) =>
    withoutPedantry({ ...one, group: groups.get(one.finding.id) ?? [] }, rulesOf(proof)),
  );
  const assumed = new Map([...proof.assumptions, ...assumptionsFound(heard)].map((one) => [one.id, one]));
  const assumptions = [...assumed.values()];
  const findings = [
    ...heard,
    ...lackingSources(
      state,
      assumptions.filter(({ id }) => !proof.discharged[id]),
    ),
  ];
  const passes = raw.map((pass) => ({ ...pass, state: stateOf(pass, raisedBy(pass, heard)) }));
  const cleanPasses = Math.min(PASSES, passes.filter((pass) => pass.state === 'clean').length);
  const review = { passes, cleanPasses, findings, assumptions, triageAsks: asks };
  const standing = findings.filter((one) => !isCleared(one));
  if (standing.some((one) => one.standing === 'upheld'))
    return {
      ...review,
      outcome: 'upheld',
      severity: standing.every((one) => severityOf(one) === 'minor') ? 'minor' : 'major',
    };
  const isClean = standing.length === 0 && cleanPasses === PASSES && passes.every((pass) => pass.state === 'clean');
  return { ...review, outcome: isClean ? 'clean' : 'pending' };
}

/** What the referees say that they let pass as textbook. */
export function textbookIn({ passes }: Review): string[] {
  return [...new Set(passes.flatMap(({ textbook }) => (textbook && !/^none\W*$/i.test(textbook) ? [textbook] : [])))];
}

export function upheldIn(review: Review): RuledFinding[] {
  return review.findings.filter((ruled) => ruled.standing === 'upheld');
}

/** A critical error that two passes found and Triage did not call local: revising would be throwing good money after bad. */
export function fatalError(review: Review): RuledFinding | undefined {
  const critical = upheldIn(review).filter(
    (ruled) => ruled.finding.class === 'B' && ruled.finding.note !== 'earlier proof' && severityOf(ruled) === 'major',
  );
  return critical.find((ruled) => {
    const same = critical.filter((other) => other.group === ruled.group);
    const local = same.some((other) => other.opinions.some((opinion) => opinion.local));
    return !local && same.some((other) => other.finding.source !== ruled.finding.source);
  });
}

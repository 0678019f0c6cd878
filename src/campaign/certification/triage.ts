import { shortHash } from '../../text/hash.ts';
import type { Job } from '../model/job.ts';
import { rulesOf } from '../rules.ts';
import { gateFor, type State } from '../state.ts';
import { groupsOf } from './groups.ts';
import type { Finding, Refereed } from './model.ts';
import { findingOf } from './passes.ts';
import { needsTwo, opinionOf, opinionsIn, type RuledFinding, standingOf, takenUpIn } from './rulings.ts';

/** Triage calls on one batch: a first opinion, a second, and one more for findings that either left out. */
const ASKS = 3;

export interface TriageAsk {
  key: string;
  findings: Finding[];
  /** 1 for the first opinion on these findings. */
  number: number;
}

export interface Batch {
  name: string;
  findings: Finding[];
  /** Whether all its findings are in, so that Triage can take them in one call. */
  complete: boolean;
  /** Ask for both opinions at once, so that they end with the passes that run beside them. */
  eager: boolean;
}

function contentHash(findings: Finding[]): string {
  const content = ({ class: kind, quote, text, upheld }: Finding): unknown[] => [
    kind,
    quote,
    text,
    ...(upheld ? [upheld] : []),
  ];
  return shortHash(JSON.stringify(findings.map(content)));
}

/** What is known of a batch part-way through its Triage calls. */
class Hearing {
  private readonly heard: Pick<RuledFinding, 'finding' | 'opinions' | 'beside'>[];

  constructor(
    private readonly proof: Refereed,
    private readonly batch: Batch,
  ) {
    this.heard = batch.findings.map((finding) => ({ finding, opinions: [] }));
  }

  hear(job: Job, asked: Finding[]): void {
    const rules = rulesOf(this.proof);
    const said = opinionsIn(job, asked, rules);
    for (const { finding, opinions } of this.heard) opinions.push(...[said.get(finding.id) ?? []].flat());
    // An objection that no referee filed, and that Triage takes up, is upheld by that very act.
    for (const step of rules.failsClosed ? takenUpIn(job, asked) : [])
      this.heard.push({
        finding: { ...findingOf(step, 'triage'), note: 'triage' },
        opinions: [opinionOf(step, 'upheld')],
        beside: asked[0],
      });
  }

  ask(number: number, findings: Finding[]): TriageAsk {
    return { key: `triage/${this.proof.hash}/${contentHash(findings)}/${this.batch.name}-${number}`, findings, number };
  }

  rulings(mayAskAgain: boolean): RuledFinding[] {
    const { proof, batch } = this;
    const groups = groupsOf(proof, this.heard);
    return this.heard.map(({ finding, opinions, beside }, index) => {
      const one = { finding, opinions, beside, group: groups.get(finding.id) ?? [] };
      const gateKey = `finding/${proof.hash}/${batch.name}/${index + 1}-${contentHash([finding])}`;
      return { ...one, gateKey, standing: standingOf(one, mayAskAgain, rulesOf(proof)) };
    });
  }
}

interface Progress {
  ruled: RuledFinding[];
  /** The Triage calls that are needed next. */
  asks: TriageAsk[];
}

/** Goes through the Triage calls that have ended, and stops at the first that has not. */
function askTriage(state: State, proof: Refereed, batch: Batch): Progress {
  const hearing = new Hearing(proof, batch);
  let ruled = hearing.rulings(true);
  const findingsWhere = (test: (one: RuledFinding) => boolean): Finding[] =>
    ruled.filter(test).map(({ finding }) => finding);
  const grave = findingsWhere(({ finding, group }) => batch.eager && needsTwo(finding, group, rulesOf(proof)));
  const earlySecond = grave.length > 0 ? hearing.ask(2, grave) : undefined;
  for (let number = 1; batch.complete && number <= ASKS; number++) {
    const pending = findingsWhere(({ standing }) => standing === 'pending');
    const ask = (number === 2 && earlySecond) || hearing.ask(number, pending);
    if (ask.findings.length === 0) break;
    const job = state.jobs.get(ask.key);
    if (job?.status !== 'done') return { ruled, asks: number === 1 && earlySecond ? [ask, earlySecond] : [ask] };
    hearing.hear(job, ask.findings);
    ruled = hearing.rulings(number < ASKS);
  }
  return { ruled, asks: [] };
}

/** Very many findings are dealt out, since one reply has room for only so many rulings. */
function dealtOut(batch: Batch, size: number): Batch[] {
  const { name, findings } = batch;
  if (findings.length <= size) return findings.length > 0 ? [batch] : [];
  return Array.from({ length: Math.ceil(findings.length / size) }, (_, index) => ({
    ...batch,
    name: `${name}.${index + 1}`,
    findings: findings.slice(index * size, (index + 1) * size),
  }));
}

/** How each finding stands. The person's word comes last, so that it never changes what a Triage was asked. */
export function ruleOn(state: State, proof: Refereed, batches: Batch[]): Progress {
  const results = batches
    .flatMap((batch) => dealtOut(batch, rulesOf(proof).findingsPerTriage))
    .map((batch) => askTriage(state, proof, batch));
  const withPerson = (one: RuledFinding): RuledFinding => {
    const answer = gateFor(state, one.gateKey)?.answer;
    if (!answer) return one;
    return { ...one, standing: answer.choice === 'dismiss' ? 'dismissed' : 'upheld', byPerson: { note: answer.note } };
  };
  return { ruled: results.flatMap(({ ruled }) => ruled.map(withPerson)), asks: results.flatMap(({ asks }) => asks) };
}

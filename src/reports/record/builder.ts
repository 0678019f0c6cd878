import { claimsUsedBy, foundationsOf } from '../../campaign/certification/dependencies.ts';
import type { Proof, ProofStep } from '../../campaign/certification/model.ts';
import { reviewOf, upheldIn } from '../../campaign/certification/review.ts';
import type { RuledFinding } from '../../campaign/certification/rulings.ts';
import type { CallFinished, Event, LoggedEvent } from '../../campaign/events.ts';
import { type Claim, isCitable } from '../../campaign/model/claim.ts';
import type { Gate } from '../../campaign/model/gate.ts';
import { type Job, verdictOf } from '../../campaign/model/job.ts';
import { campaignOf, must, type State } from '../../campaign/state.ts';
import { examinedIds } from '../../record/graph.ts';
import { afterCited } from '../../record/order.ts';
import { ROOT_LANE, type RunRecord, type Step } from '../../record/types.ts';
import { type Drafted, distinct, stepsOfReply } from './reply-steps.ts';

const CHANGES_OF_DIRECTION = ['contract', 'amendment', 'ladder', 'weakening', 'lift', 'counterexample'];

const HINT_OPENING = 'A hint for ';

export function isHint({ lane, kind, statement }: Step): boolean {
  return lane === ROOT_LANE && kind === 'redirect' && statement.startsWith(HINT_OPENING);
}

function usedBy(step: Step): string[] {
  if (examinedIds(step).length === 0) return step.parents;
  const examined = new Set(examinedIds(step));
  return step.parents.filter((id) => !examined.has(id));
}

/** Follows a replay of the log, and makes the run record of a campaign in which R is the orchestrator and the person. */
export class RecordBuilder {
  private record: RunRecord = { messages: [], steps: [] };
  private readonly steps = new Map<string, Step>();
  /** The id that its own reply gave a step. */
  private readonly locals = new Map<string, string>();
  /** By bundle hash, the record's id for each step of the proof. */
  private readonly bundles = new Map<string, Map<string, string>>();
  private readonly latestProofs = new Map<string, string>();
  /** The newest proof that a step is part of. */
  private readonly holders = new Map<string, string>();
  private readonly objectedTo = new Set<string>();
  /** By finding, the checks that upheld it, each with the hash of the text that it was held against. */
  private readonly upholdings = new Map<string, { check: Step; hash: string }[]>();
  private readonly cards = new Map<string, string>();
  private rootSteps = 0;
  private at = '';

  constructor(private readonly state: State) {}

  /** Called before the event is applied, since a reply is read against its job as that then stood. */
  before({ at, event }: LoggedEvent): void {
    this.at = at;
    const { messages } = this.record;
    if (event.type === 'call_started')
      messages.push({ type: 'message', id: `to-${event.id}`, kind: 'brief', from: ROOT_LANE, to: event.id, at });
    if (event.type === 'call_finished' || event.type === 'call_failed')
      messages.push({ type: 'message', id: `from-${event.id}`, kind: 'return', from: event.id, to: ROOT_LANE, at });
    if (event.type === 'call_finished') this.addReply(event);
  }

  after({ event }: LoggedEvent): void {
    const { state } = this;
    switch (event.type) {
      case 'record_imported':
        if (campaignOf(state).mode === 'imported') this.record = event.record;
        break;
      case 'cards_added':
        for (const { id, citation, text } of event.cards)
          this.cards.set(id, this.byRoot('lemma', 'proved', `Source card ${id}: ${citation}`, { argument: text }));
        break;
      case 'proof_submitted':
        this.addProof(must(state.proofs, event.proof.id));
        break;
      case 'hint_given':
        this.byRoot(
          'redirect',
          'open',
          `${HINT_OPENING}${event.hint.claimId ?? 'every statement'}: ${event.hint.text}`,
        );
        break;
      case 'gate_answered':
        this.addAnswer(must(state.gates, event.id));
        break;
      case 'challenge_dismissed': {
        const proof = must(state.proofs, must(state.claims, event.id).proofId ?? '');
        for (const ruled of upheldIn(reviewOf(state, proof)))
          this.addRuling(proof, ruled, false, 'The challenge was dismissed.');
        break;
      }
      case 'claim_certified':
        this.closeHearing(must(state.proofs, event.proofId));
        this.addVerdict(event);
        break;
      case 'claim_freed':
      case 'claim_retracted':
      case 'contract_amended':
      case 'outcome_signed':
        this.addVerdict(event);
    }
  }

  /** Whether a pass is clean is known only after Triage, so the referees' checks are completed last. */
  finish(): RunRecord {
    const { state } = this;
    for (const proofId of this.latestProofs.values()) {
      const clean = reviewOf(state, must(state.proofs, proofId)).passes.filter((pass) => pass.state === 'clean');
      for (const { jobKeys } of clean) {
        const check = this.steps.get(verdictOf(must(state.jobs, jobKeys.at(-1) ?? ''))?.id ?? '');
        if (!check) continue;
        check.status = 'proved';
        delete check.outcome;
      }
    }
    return this.record;
  }

  private add(drafted: Drafted, lane: string): string {
    const step: Step = { type: 'step', lane, t: this.at } as Step;
    if (lane !== ROOT_LANE) step.return = `from-${lane}`;
    const isDefault = drafted.about?.length === 0 && drafted.kind !== 'check' && drafted.kind !== 'objection';
    for (const name in drafted) {
      const value = drafted[name as keyof Drafted];
      if (value !== undefined && !(name === 'about' && isDefault)) step[name as keyof Step] = value as never;
    }
    this.record.steps.push(step);
    this.steps.set(step.id, step);
    if (step.kind === 'objection') for (const id of examinedIds(step)) this.objectedTo.add(id);
    return step.id;
  }

  private byRoot(kind: Step['kind'], status: Step['status'], statement: string, rest: Partial<Drafted> = {}): string {
    const id = `${ROOT_LANE}-${++this.rootSteps}`;
    return this.add({ id, kind, status, statement, argument: '', parents: [], ...rest }, ROOT_LANE);
  }

  private stepsOfClaim(claim: Claim | undefined): string[] {
    const proof = this.state.proofs.get(claim?.proofId ?? '');
    return [...(this.bundles.get(proof?.hash ?? '')?.values() ?? [])];
  }

  /** A card's step, or all the steps of a certified claim's proof. */
  private cited(id: string): string[] {
    const [card, claim] = [this.cards.get(id), this.state.claims.get(id)];
    return card ? [card] : isCitable(claim) ? this.stepsOfClaim(claim) : [];
  }

  private shownTo(job: Job, id: string): string[] {
    const finding = /^F\d+$/i.test(id) ? job.given.findings?.ids?.[Number(id.slice(1)) - 1] : undefined;
    const step = finding ?? job.given.sketch?.ids?.findLast((other) => this.locals.get(other) === id);
    if (step) return this.steps.has(step) ? [step] : [];
    return job.shown.includes(id) ? this.cited(id) : [];
  }

  private addReply(event: CallFinished): void {
    const { state } = this;
    const job = must(state.jobs, must(state.calls, event.id).jobKey);
    const proof = state.proofs.get(job.proofId ?? '');
    const ids = this.bundles.get(proof?.hash ?? '');
    const shown = proof && ids && { proof, ids, cards: proof.cites.flatMap((id) => this.cards.get(id) ?? []) };
    for (const step of stepsOfReply(event, { job, shown, resolve: (id) => this.shownTo(job, id) })) {
      this.add(step, event.id);
      if (proof && job.role === 'triage') this.noteUpholding(step.id, proof);
    }
    for (const { id, local } of event.reading.steps) this.locals.set(id, local);
  }

  /** An author's step stands for itself, unless it was objected to or what it rests on has since been rewritten. */
  private standsFor(step: ProofStep, parents: string[]): string | undefined {
    const origin = step.origins.length === 1 ? this.steps.get(step.origins[0] ?? '') : undefined;
    if (!origin || this.objectedTo.has(origin.id) || origin.argument !== step.argument) return undefined;
    const holder = this.state.proofs.get(this.holders.get(origin.id) ?? '');
    const used = usedBy(origin);
    const isSame = used.length === parents.length && used.every((id) => parents.includes(id));
    const isFree = !holder || holder.status === 'rejected';
    return isSame && isFree && (origin.status === 'proved' || step.kind === 'verdict' || !step.proved)
      ? origin.id
      : undefined;
  }

  private rewritten(step: ProofStep, parents: string[]): string {
    const about = step.origins.filter((id) => this.steps.has(id) && !parents.includes(id));
    const rest = { argument: step.argument, parents: [...parents, ...about], about };
    // Never a verdict: R's verdict is the run's.
    return this.byRoot(
      step.kind === 'verdict' ? 'lemma' : step.kind,
      step.proved ? 'proved' : 'open',
      step.statement,
      rest,
    );
  }

  /** Code assembles a proof from a sketch, its lemmas and revisions. R writes each step that this has changed. */
  private addProof(proof: Proof): void {
    this.latestProofs.set(proof.hash, proof.id);
    if (this.bundles.has(proof.hash)) return;
    const ids = new Map<string, string>();
    const byId = new Map(proof.steps.map((step) => [step.id, step]));
    for (const step of afterCited(proof.steps, ({ uses }) => uses.map((id) => byId.get(id)))) {
      if (ids.has(step.id)) continue;
      const used: string[] = [];
      for (const name of step.uses) {
        const own = ids.get(name);
        for (const id of proof.cites.includes(name) ? this.cited(name) : own ? [own] : []) used.push(id);
      }
      const parents = distinct(used);
      const id = this.standsFor(step, parents) ?? this.rewritten(step, parents);
      ids.set(step.id, id);
      this.holders.set(id, proof.id);
    }
    this.bundles.set(proof.hash, new Map(proof.steps.map(({ id }) => [id, ids.get(id) ?? ''])));
  }

  /** The person's ruling supersedes a Triage's that went the other way. */
  private addRuling(proof: Proof, { finding, opinions }: RuledFinding, stands: boolean, argument: string): void {
    if (!this.steps.has(finding.id)) return;
    for (const { outcome, stepId } of opinions) {
      const check = this.steps.get(stepId);
      if (check && !stands && outcome === 'upheld') check.status = 'superseded';
    }
    const outcome = stands ? 'upheld' : 'overruled';
    const id = this.byRoot('check', 'proved', `The person has ${outcome} ${finding.id}.`, {
      argument,
      parents: [finding.id],
      outcome,
    });
    this.noteUpholding(id, proof);
  }

  private noteUpholding(id: string, { hash }: Proof): void {
    const check = this.steps.get(id);
    if (check?.kind !== 'check' || check.outcome !== 'upheld') return;
    for (const finding of check.parents)
      this.upholdings.set(finding, [...(this.upholdings.get(finding) ?? []), { check, hash }]);
  }

  /**
   * Two texts may be heard at once, and what was held against the other does not decide for the one that is certified.
   * A citation that became an assumption is tracked as one, and no longer stands as an objection.
   */
  private closeHearing(proof: Proof): void {
    for (const { finding, standing } of reviewOf(this.state, proof).findings) {
      const upholdings = finding.note === 'earlier proof' ? [] : (this.upholdings.get(finding.id) ?? []);
      for (const { check, hash } of upholdings) if (hash !== proof.hash) check.status = 'superseded';
      if (standing !== 'assumed' || !this.steps.has(finding.id)) continue;
      const ruling = { parents: [finding.id], outcome: 'overruled' };
      this.byRoot('check', 'proved', `${finding.id} has become a declared assumption of ${proof.claimId}.`, ruling);
    }
  }

  private addAnswer({ key, kind, claimId, question, choices, answer }: Gate): void {
    const label = choices.find(({ id }) => id === answer?.choice)?.label;
    if (CHANGES_OF_DIRECTION.includes(kind))
      this.byRoot('redirect', 'open', `${question} Answered: ${label}`, { argument: answer?.note ?? '' });
    const proofs = kind === 'finding' ? this.state.proofs.of(claimId ?? '').toReversed() : [];
    for (const proof of proofs) {
      const ruled = reviewOf(this.state, proof).findings.find(({ gateKey }) => gateKey === key);
      if (!ruled) continue;
      this.addRuling(proof, ruled, ruled.standing === 'upheld', answer?.note ?? '');
      break;
    }
  }

  /** Only a signature makes R's verdict proved. Until then each certified claim is a partial one. */
  private addVerdict(
    event: Extract<
      Event,
      { type: `claim_${'certified' | 'freed' | 'retracted'}` | 'outcome_signed' | 'contract_amended' }
    >,
  ): void {
    const { state } = this;
    const isSigned = event.type === 'outcome_signed';
    if (!isSigned && campaignOf(state).outcome !== 'open') return;
    const claim = must(state.claims, isSigned ? event.claimId : event.id);
    const proof = isCitable(claim) ? state.proofs.get(claim.proofId ?? '') : undefined;
    const under = proof ? [claim, ...(isSigned ? foundationsOf : claimsUsedBy)(state, proof)] : [];
    const parents = [...new Set(under.flatMap((one) => this.stepsOfClaim(one)))];
    const status = !proof ? 'open' : isSigned ? 'proved' : 'partial';
    const waiver = isSigned && event.waiver ? ` The external audit was waived: ${event.waiver}` : '';
    this.byRoot('verdict', status, `${claim.id} is ${claim.status}: ${claim.statement}`, {
      argument: isSigned ? `The person signed.${waiver}` : (claim.reason ?? 'Five passes were clean.'),
      parents,
      outcome: isSigned ? event.outcome : claim.status,
    });
  }
}

import { readReply } from '../agents/read-reply.ts';
import { bundleHash, isIntact } from '../campaign/certification/bundle.ts';
import { refereeTail } from '../campaign/certification/emphasis.ts';
import type { NewProof } from '../campaign/certification/model.ts';
import { passKey } from '../campaign/certification/passes.ts';
import { withoutRepeat } from '../campaign/certification/repeats.ts';
import type { CallFinished, CallStarted, Event } from '../campaign/events.ts';
import { citableIdsIn } from '../campaign/ids.ts';
import type { SandboxOffer } from '../campaign/model/campaign.ts';
import type { Job, Reading } from '../campaign/model/job.ts';
import type { RoleName } from '../campaign/model/role.ts';
import { paperOf, refereeKey } from '../campaign/review/hearing.ts';
import type { Portion } from '../campaign/review/model.ts';
import { paperText, portionText } from '../campaign/review/request.ts';
import { must, type State } from '../campaign/state.ts';
import { worstCaseUsd } from '../campaign/work/budget.ts';
import { inputTokenBound } from '../campaign/work/token-bound.ts';
import { paragraphs, titled } from '../text/format.ts';
import { ConversationAuditor } from './conversation.ts';
import { isSameJson } from './same.ts';

export type Report = (rule: string, ids: string[], message: string) => void;

const AUTHORS: RoleName[] = ['prover', 'reviser', 'refuter'];

/** The complaint is left out, since its wording may quote what only the provider said. */
const VERBATIM: (keyof Reading)[] = ['steps', 'next', 'tools', 'wasted', 'keepsSteps', 'aside'];

/** The rules about what each call was sent and what was made of its reply. It sees each event before it is applied. */
export class CallAuditor {
  private readonly instructions = new Map<string, string>();
  /** A conversation keeps the description of the sandbox that it began with, or none. */
  private readonly offers: (SandboxOffer | undefined)[] = [undefined];
  private readonly running = new Map<string, CallStarted>();
  /** By claim, all that the authors of its proofs have been shown. */
  private readonly delivered = new Map<string, Set<string>>();
  /** The argument of each step of an author, as its reply has it. */
  private readonly written = new Map<string, string>();
  private readonly conversations = new ConversationAuditor();

  constructor(
    private readonly state: State,
    private readonly report: Report,
  ) {}

  examine(event: Event): void {
    if (event.type === 'instructions_changed') this.instructions.set(event.role, event.text);
    else if (event.type === 'sandbox_described') this.offers.push(event.offer);
    else if (event.type === 'call_started') this.start(event);
    else if (event.type === 'call_finished') this.finish(event);
    else if (event.type === 'call_failed') this.running.delete(event.id);
    else if (event.type === 'proof_submitted') this.submit(event.proof);
  }

  private start(event: CallStarted): void {
    const job = must(this.state.jobs, event.jobKey);
    this.running.set(event.id, event);
    if (!(event.reservedUsd >= 0)) this.report('spend', [event.id], `${event.id} reserved no real amount.`);
    if (job.portionId) this.requirePortion(event, job, must(this.state.portions, job.portionId));
    else if (job.role === 'verifier' || job.id.startsWith('verifier/')) this.requireBlindness(event, job);
    if (!AUTHORS.includes(job.role)) return;
    const delivered = this.delivered.get(job.claimId) ?? new Set();
    this.delivered.set(job.claimId, delivered);
    for (const id of event.shown) {
      delivered.add(id);
      if (id === job.claimId || citableIdsIn(id)[0] !== id || event.prompt.material.includes(`### ${id}\n`)) continue;
      this.report(
        'delivered',
        [event.id, id],
        `${event.id} is said to have been shown ${id}, but its prompt lacks it.`,
      );
    }
  }

  private requireBlindness({ id, prompt }: CallStarted, job: Job): void {
    const { state } = this;
    const proof = must(state.proofs, job.proofId ?? '');
    const fault =
      (prompt.instructions !== this.instructions.get('verifier') && "instructions other than the referees' own") ||
      // The bundle was checked against its parts when it was sealed. A pass may outlive those, across an amendment.
      (prompt.material !== proof.bundle && `something other than exactly the bundle of ${proof.id}`) ||
      (!this.offers.some((offer) => prompt.tail === refereeTail(proof, job.seat ?? 1, offer)) &&
        'more after the bundle than its line of emphasis') ||
      this.conversations.leakIn(state, job, prompt.exchanges ?? []);
    if (fault) this.report('blind', [id], `The referee ${id} was sent ${fault}.`);
    if (job.id !== passKey(proof, job.seat ?? 1))
      this.report('tally', [id, proof.id], `${id} read ${proof.id}, but is counted for another pass or text.`);
  }

  /** A paper's referee is sent the paper and its own part, and Triage the findings too. */
  private requirePortion({ id, prompt }: CallStarted, job: Job, portion: Portion): void {
    const paper = paperOf(this.state, portion);
    const isReferee = job.role === 'verifier';
    const findings = !isReferee && titled('# FINDINGS\n', job.given.findings?.text);
    const fault =
      (prompt.instructions !== this.instructions.get(job.role) && 'instructions other than those of its role') ||
      (prompt.material !== paperText(paper) && 'something other than exactly the paper') ||
      (prompt.tail !== paragraphs(portionText(paper, portion), findings) && `other than exactly part ${portion.id}`) ||
      (isReferee && this.conversations.leakIn(this.state, job, prompt.exchanges ?? []));
    if (fault) this.report('blind', [id], `The ${isReferee ? 'referee' : 'Triage'} ${id} was sent ${fault}.`);
    if (isReferee ? job.id !== refereeKey(portion) : !job.id.startsWith(`triage/${portion.id}/`))
      this.report('tally', [id, portion.id], `${id} read part ${portion.id}, but is counted for another.`);
  }

  private finish(event: CallFinished): void {
    const { id, text, toolCalls, stop, price, reading } = event;
    const started = this.running.get(id);
    // A call that ends twice is the business of the rule on spending.
    if (!started) return;
    this.running.delete(id);
    const { prompt, maxTokens, reservedUsd, providerKind } = started;
    const job = must(this.state.jobs, started.jobKey);
    if (job.role === 'verifier') this.conversations.hear(job, event);
    const fresh = withoutRepeat(
      this.state,
      id,
      readReply(job, prompt, { callId: id, text, toolCalls, stop }, reading.rules),
    );
    if (!VERBATIM.every((part) => isSameJson(fresh[part], reading[part])))
      this.report('verbatim', [id], `What is recorded of ${id} is not what its stored reply says.`);
    if (AUTHORS.includes(job.role)) for (const step of reading.steps) this.written.set(step.id, step.argument);
    const worstUsd = price && providerKind !== 'replay' ? worstCaseUsd(inputTokenBound(prompt), maxTokens, price) : 0;
    if (worstUsd > reservedUsd + 1e-9)
      this.report(
        'spend',
        [id],
        `${id} reserved $${reservedUsd}, but its prompt and allowance could cost $${worstUsd}.`,
      );
  }

  private submit(proof: NewProof): void {
    const { state } = this;
    const claim = must(state.claims, proof.claimId);
    if (!isIntact(state, proof) || proof.hash !== bundleHash(proof.bundle, proof))
      this.report('blind', [proof.id], `The bundle of ${proof.id} is not the one that its parts make.`);
    for (const { id, argument, origins } of proof.steps) {
      const altered = origins.find((origin) => !argument.includes(this.written.get(origin) ?? ''));
      if (altered)
        this.report('verbatim', [proof.id, altered], `Step ${id} of ${proof.id} is not what ${altered} wrote.`);
    }

    // The person may cite anything, also in a proof that they put together from a model's steps.
    const refuter = claim.kind === 'negation' ? state.jobs.get(claim.sourceJob ?? '') : undefined;
    const isByProver = claim.attempts.some(({ number, cycle }) => number === proof.attempt && cycle);
    if (proof.own || !(refuter || isByProver)) return;
    // A card that arrives later is added to the bundle by code.
    const isResubmitted = state.proofs.of(claim.id).some(({ attempt }) => attempt === proof.attempt);
    for (const id of proof.cites) {
      if (this.delivered.get(claim.id)?.has(id) || refuter?.shown.includes(id)) continue;
      // A kept lemma is cited as the claim that it became, and what an author quoted as its card.
      if ([...(this.delivered.get(claim.id) ?? [])].some((shown) => state.lemmas.get(shown)?.certifiedAs === id))
        continue;
      const card = state.cards.get(id);
      if (card && (isResubmitted || this.written.has(card.origin ?? ''))) continue;
      this.report('delivered', [proof.id, id], `${proof.id} cites ${id}, which its authors were never shown.`);
    }
  }
}

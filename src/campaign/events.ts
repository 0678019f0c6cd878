import type { RunRecord } from '../record/types.ts';
import type { AmendEvent } from './amend/model.ts';
import type { ExternalVerdict, NewProof, Proof } from './certification/model.ts';
import type { Command } from './commands/command.ts';
import type { ImportEvent } from './imports/model.ts';
import type { LeanEvent } from './lean/model.ts';
import type { OwnMaterial } from './material.ts';
import type {
  BudgetState,
  Campaign,
  Errand,
  Hint,
  News,
  Origin,
  Outcome,
  Policy,
  SandboxOffer,
} from './model/campaign.ts';
import type { Attempt, ClaimStatus, Core, Ending, KeptLemma, NewClaim, Weakening } from './model/claim.ts';
import type { Answer, NewGate } from './model/gate.ts';
import type { NewJob, Reading, TaskResult, ToolName } from './model/job.ts';
import type { RoleName } from './model/role.ts';
import type { Effort, Fault, Price, Prompt, Said, Stop, Usage } from './model-call.ts';
import type { ReviewEvent } from './review/model.ts';
import type { RulesVersion } from './rules.ts';
import type { Card, Lack, SourceDocument, SourceRequest } from './sources/model.ts';

export type CampaignEvent =
  | { type: 'campaign_created'; origin: Origin; policy: Policy; repair: boolean }
  | { type: 'campaign_restored'; from: string }
  | { type: 'rules_adopted'; rules: RulesVersion }
  | { type: 'record_imported'; record: RunRecord }
  | { type: 'session_started' }
  | { type: 'session_ended'; reason: string; alert: boolean }
  | { type: 'policy_changed'; policy: Policy }
  | { type: 'sandbox_described'; offer: SandboxOffer }
  | { type: 'material_added'; material: OwnMaterial }
  | { type: 'instructions_changed'; role: RoleName; text: string }
  | { type: 'command_received'; id: string; command: Command; refusal?: string }
  | { type: 'cap_set'; capUsd: number }
  | { type: 'rest_released' }
  | { type: 'spending_doubted'; reason: string }
  /** The person's answer to what a restored or doubted campaign may still spend. */
  | { type: 'spending_confirmed'; allowedUsd: number }
  | { type: 'floor_set'; floor: BudgetState }
  | { type: 'shortfall_changed'; shortfall?: Campaign['shortfall'] }
  /** Why the campaign's series lets it start nothing, or that it no longer does. */
  | { type: 'series_held'; reason?: string }
  | { type: 'providers_retried' }
  | { type: 'overrun_seen' }
  | { type: 'discrepancy_found'; problems: string[] }
  | { type: 'discrepancy_cleared'; accepted: boolean }
  | { type: 'pause_set'; paused: boolean }
  | { type: 'repair_set'; allowed: boolean }
  | { type: 'order_set'; gateKind: string; choice?: string }
  | { type: 'ladder_approved' }
  | { type: 'outcome_signed'; outcome: Outcome; claimId: string; waiver?: string }
  | { type: 'hint_given'; hint: Hint }
  | { type: 'errand_given'; errand: Omit<Errand, 'done'> }
  | { type: 'errand_done'; id: string }
  | { type: 'gate_opened'; gate: NewGate }
  | { type: 'gate_answered'; id: string; answer: Answer }
  | { type: 'gate_withdrawn'; id: string }
  /** A line for the person. With a key, it also marks that the thing has been done. */
  | { type: 'noted'; text: string; key?: string; claimId?: string; alert?: News['alert'] };

export interface CallStarted {
  type: 'call_started';
  id: string;
  jobKey: string;
  identity: string;
  provider: string;
  providerKind: string;
  model: string;
  family: string;
  effort: Effort;
  maxTokens: number;
  prompt: Prompt;
  shown: string[];
  reservedUsd: number;
  /** The most that its reply can add to the price of each later call of the conversation. */
  carriedUsd?: number;
  /** For a call that goes in a batch: its name there, by which it is found even if the batch's id is lost. */
  batchTag?: string;
}

export interface CallFinished extends Said {
  type: 'call_finished';
  id: string;
  stop: Stop;
  usage?: Usage;
  price?: Price;
  costUsd: number;
  estimated: boolean;
  reading: Reading;
  concessions?: string[];
  /** After an outage, when to try again. */
  retryAt?: string;
}

export type WorkEvent =
  | { type: 'job_opened'; job: NewJob }
  | { type: 'job_cancelled'; key: string }
  /** The person gave up on getting a usable reply. The job ends with no steps. */
  | { type: 'job_dropped'; key: string }
  | CallStarted
  | { type: 'call_queued'; id: string; batchId: string }
  | CallFinished
  | { type: 'call_failed'; id: string; fault: Fault; message: string; retryAt?: string }
  | { type: 'task_opened'; key: string; claimId: string; tool: ToolName; input: string }
  | { type: 'task_finished'; key: string; result: TaskResult }
  | { type: 'task_cancelled'; key: string };

/** The statuses that need no certificate. `claim_certified` is the only road to the others. */
type ClosedStatus = Extract<ClaimStatus, 'rejected' | 'set-aside' | 'settled'>;

export interface ClaimCertified extends Pick<Proof, 'referees' | 'externalsClean'> {
  type: 'claim_certified';
  id: string;
  proofId: string;
  status: Extract<ClaimStatus, 'frozen' | 'conditional'>;
  /** Where a question was posed: the question with its answer, which is what is certified. */
  statement?: string;
  /** The citations that its referees could not check. */
  assumed: Proof['assumptions'];
  /** What becomes conditional with it, when today's referees find an assumption that older rules missed. */
  lowered: string[];
}

export type ClaimEvent =
  /** With `before`, the claim joins the ladder there; `null` is the end. */
  | { type: 'claim_added'; claim: NewClaim; before?: string | null; from?: { weakeningId?: string; lemmaId?: string } }
  | { type: 'claim_pinned'; id: string; statement: string; core: Core; barriers: string }
  | { type: 'claim_closed'; id: string; status: ClosedStatus; reason: string }
  | { type: 'claim_revived'; id: string; reason: string }
  | ClaimCertified
  | { type: 'claim_freed'; id: string }
  | { type: 'claim_challenged'; id: string; reason: string }
  | { type: 'challenge_dismissed'; id: string }
  | { type: 'claim_retracted'; id: string; reason: string; suspended: string[] }
  | { type: 'claim_read'; id: string }
  | { type: 'follow_up_done'; id: string }
  | { type: 'attempts_started'; claimId: string; attempts: Attempt[] }
  | ({ type: 'attempt_ended'; claimId: string; number: number; lemmas: KeptLemma[] } & Ending)
  /** A kept lemma goes to the referees as a claim that already says the same. */
  | { type: 'lemma_submitted'; id: string; claimId: string }
  | { type: 'proof_submitted'; proof: NewProof }
  | { type: 'proof_rejected'; id: string }
  | { type: 'proof_withdrawn'; id: string; reason: string }
  | { type: 'external_received'; proofId: string; verdict: ExternalVerdict }
  | { type: 'externals_heard'; proofId: string; heard: number; clean: number }
  | { type: 'assumption_discharged'; proofId: string; assumptionId: string; evidenceId: string }
  | { type: 'weakenings_pooled'; claimId: string; sourceJob: string; weakenings: Weakening[]; obstruction?: string };

export type SourceEvent =
  | { type: 'source_requested'; key: string; request: Omit<SourceRequest, 'status'> }
  | { type: 'source_declined'; id: string }
  | { type: 'document_added'; document: Omit<SourceDocument, 'read'> }
  | {
      type: 'cards_added';
      cards: Card[];
      documentId?: string;
      lacks?: (Lack & { requestId: string })[];
      whyNone?: string;
    }
  | { type: 'card_challenged'; id: string; reason: string }
  | { type: 'card_kept'; id: string }
  | { type: 'card_withdrawn'; id: string; reason: string; suspended: string[] };

export type Event =
  CampaignEvent | WorkEvent | ClaimEvent | SourceEvent | LeanEvent | AmendEvent | ImportEvent | ReviewEvent;

/** Where and when an event stands in the log. */
export interface Stamp {
  seq: number;
  at: string;
}

export interface LoggedEvent extends Stamp {
  event: Event;
}

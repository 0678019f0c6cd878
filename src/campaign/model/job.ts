import type { StepKind, StepStatus } from '../../record/types.ts';
import { paragraphs } from '../../text/format.ts';
import type { Fault, Stop, Usage } from '../model-call.ts';
import type { RulesVersion } from '../rules.ts';
import type { RoleName } from './role.ts';

/** The texts that a step may hold beside its statement and argument, as fields or attributes. */
type FieldName =
  | 'part'
  | 'title'
  | 'note'
  | 'quote'
  | 'source'
  | 'url'
  | 'retrieval'
  | 'plan'
  | 'milestone'
  | 'target'
  | 'axis'
  | 'loses'
  | 'evades'
  | 'limit'
  | 'implies'
  | 'cost'
  | 'fit'
  | 'run'
  | 'method'
  | 'suggests'
  | 'class'
  | 'severity'
  | 'same'
  | 'for'
  | 'code'
  | 'to';

/** A step as a model wrote it. */
export interface ReplyStep {
  /** Its id in the run record, such as `A7-2`. */
  id: string;
  /** The id that the reply gave it. `uses` and `about` speak in these. */
  local: string;
  kind: StepKind;
  status: StepStatus;
  statement: string;
  argument: string;
  uses: string[];
  about: string[];
  outcome?: string;
  /** The other attributes and fields, by lower-case name. */
  extra: Record<string, string>;
}

/** What a model may call. */
export type ModelTool = 'search' | 'read' | 'python' | 'recall' | 'lookup';
export type LeanTool = 'lean-find' | 'lean-statement' | 'lean-audit';
export type ToolName = ModelTool | LeanTool | 'fetch';

export interface ToolRequest {
  name: ModelTool;
  input: string;
  /** The vendor's id, for a call in its own form. */
  id?: string;
}

/** What a reply leaves to do. `continue` keeps its finished steps; `retry` starts again. */
export interface Reading {
  rules: RulesVersion;
  steps: ReplyStep[];
  next: 'done' | 'tools' | 'continue' | 'retry';
  tools: ToolRequest[];
  /** A tool turn that leaves the steps of earlier replies standing. */
  keepsSteps?: boolean;
  /** The reply brought the job no further, so it uses up one of the job's tries. */
  wasted: boolean;
  /** Why it is not done, in words for the model and the person. Prose that awaits its writing up has none. */
  complaint?: string;
  /** What it wrote outside its steps. */
  aside?: string;
  /** The call whose reply it is a copy of. */
  repeats?: string;
}

/** Text that a call is shown, with the ids of the things in it. */
export interface Material {
  text: string;
  ids?: string[];
}

export interface NewJob {
  /** Stable across restarts and rewordings of a prompt. */
  key: string;
  role: RoleName;
  label: string;
  claimId: string;
  proofId?: string;
  /** In the review of a paper, the part that it reads in place of a proof. */
  portionId?: string;
  /** Which of a role's side-by-side calls this is, from 1. It picks a referee's emphasis and model. */
  seat?: number;
  /** A Prover that is first asked as a chat would be, and is told the form of steps only if it needs them. */
  writesFreely?: boolean;
  /** Material particular to this job. The role table says which kinds a role may be given. */
  given: Record<string, Material>;
}

export interface Turn extends Omit<Reading, 'steps'> {
  callId: string;
  stop: Stop;
  /** Of a reply that was not accepted: for the person, and for Triage after a void pass. */
  text?: string;
  /** The finished steps of a reply that was not accepted, or of a Triage that was carried on. */
  strays?: ReplyStep[];
}

export interface Job extends Omit<NewJob, 'key'> {
  id: string;
  status: 'open' | 'done' | 'cancelled';
  openedAt: string;
  turns: Turn[];
  steps: ReplyStep[];
  shown: string[];
  model?: string;
  family?: string;
  runningCall?: string;
  /** The provider's failures since the last reply that it did not break off itself. */
  trouble?: {
    fault: Fault;
    message: string;
    provider: string;
    count: number;
    since: string;
    retryAt?: string;
    epoch: number;
    /** Whom the role was reaching, from the policy. */
    endpoint?: string;
  };
}

export interface Call {
  id: string;
  jobKey: string;
  role: RoleName;
  label: string;
  claimId: string;
  provider: string;
  providerKind: string;
  model: string;
  family: string;
  reservedUsd: number;
  carriedUsd?: number;
  /** It waits in a batch, whose id is known once the provider has confirmed it. */
  batch?: { tag: string; id?: string };
  startedAt: string;
  /** Where the log holds its prompt and its reply. */
  startSeq: number;
  endSeq?: number;
  endedAt?: string;
  ending?: Stop | Fault;
  costUsd?: number;
  estimated?: boolean;
  usage?: Usage;
}

/** Only a script that `finished` exited with status 0, within every limit. */
export type RunEnding = 'finished' | 'failed' | 'timeout' | 'output-limit' | 'cancelled' | 'unavailable';

export interface TaskResult {
  ok: boolean;
  text: string;
  /** For a script. Results that were stored before it was recorded have only `ok`. */
  ending?: RunEnding;
  /** The addresses that were really read. */
  retrieved?: string[];
  /** The steps that its text shows, which the caller may then cite. */
  stepIds?: string[];
  data?: unknown;
}

/** Work that needs no model: a script, a search, a Lean build. */
export interface Task {
  id: string;
  claimId: string;
  tool: ToolName;
  input: string;
  status: 'open' | 'done' | 'cancelled';
  openedAt: string;
  result?: TaskResult;
}

/** The time that a long search asks for in its first line. */
export function secondsAsked({ tool, input }: Pick<Task, 'tool' | 'input'>): number | undefined {
  return (tool === 'python' && Number(/^\s*#\s*seconds:\s*(\d+)/i.exec(input)?.[1])) || undefined;
}

export function verdictOf(job: Pick<Job, 'steps'>): ReplyStep | undefined {
  return job.steps.findLast((step) => step.kind === 'verdict');
}

export function stepText(step: Pick<ReplyStep, 'statement' | 'argument'>): string {
  return paragraphs(step.statement, step.argument);
}

/** It reports on a proof, so its reply is used whole or is void. */
export function isReport({ role }: Pick<Job, 'role'>): boolean {
  return role === 'verifier' || role === 'clerk';
}

/** The turns that count. Our own stop or crash uses up nothing, and nor does the provider's outage. */
export function countedTurns(job: Job): Turn[] {
  return job.turns.filter((turn) => turn.stop !== 'interrupted' && turn.stop !== 'outage');
}

/** Each tool request of a job, numbered from 1 as the model sees them, with the key of its task. */
export function toolRuns(job: Job): (ToolRequest & { number: number; key: string; callId: string })[] {
  return job.turns
    .flatMap((turn) => turn.tools.map((tool) => ({ ...tool, callId: turn.callId })))
    .map((tool, index) => ({ ...tool, number: index + 1, key: `${job.id}/run-${index + 1}` }));
}

/** The steps that a reply marks as one part of its answer, such as a reading or a rung. */
export function partsOf({ steps }: Pick<Job, 'steps'>, part: string): ReplyStep[] {
  return steps.filter((step) => field(step, 'part').toLowerCase() === part);
}

/** Empty where the step leaves it out. */
export function field(step: Pick<ReplyStep, 'extra'>, name: FieldName): string {
  return step.extra[name] ?? '';
}

export function isYes(step: Pick<ReplyStep, 'extra'>, attribute: string): boolean {
  return /^(yes|true)$/i.test(step.extra[attribute] ?? '');
}

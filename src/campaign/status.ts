import { oneLine } from '../text/format.ts';
import { type Backing, backingOf } from './certification/backing.ts';
import { batchHold, type Hold, holdsIn, providerHold, waitingRelayCalls } from './holds.ts';
import type { BudgetState, Mode, Outcome } from './model/campaign.ts';
import type { Claim, ClaimStatus } from './model/claim.ts';
import type { Gate } from './model/gate.ts';
import type { Job } from './model/job.ts';
import { campaignOf, type State } from './state.ts';
import { type TeamVerdict, teamNextAction, teamVerdict } from './teams/verdict.ts';
import { budgetState, spendingText } from './work/budget.ts';

export interface Status {
  name: string;
  mode: Mode;
  orchestrator: 'running' | 'stopped';
  outcome: Outcome;
  /** Where R is a model, its verdict. It is R's claim, and never the outcome. */
  claim?: TeamVerdict;
  replay: boolean;
  paused: boolean;
  budget: {
    state: BudgetState;
    spentUsd: number;
    capUsd: number;
    reservedUsd: number;
    estimatedUsd: number;
    /** Calls to a command, whose cost is unknown and not in `spentUsd`. */
    unpricedCalls: number;
    text: string;
  };
  calls: number;
  chain: {
    id: string;
    kind: Claim['kind'];
    parentId?: string;
    title: string;
    statement: string;
    status: ClaimStatus;
    backing?: Backing;
  }[];
  gates: Omit<Gate, 'key' | 'status' | 'answer'>[];
  /** The calls whose prompts wait in `relay/` for the person. */
  relay: string[];
  holds: Hold[];
  nextAction: string;
}

/** Every claim, in the order of the climb, with goals, lemmas and negations after the statement that they belong to. */
export function chainOf(state: State, claims: Claim[] = state.claims.all()): Claim[] {
  const { ladder } = campaignOf(state);
  const places = new Map(ladder.map((id, index) => [id, String(index).padStart(9, '0')]));
  const placeOf = ({ id, parentId }: Claim): string => {
    const parent = places.has(id) ? undefined : state.claims.get(parentId ?? '');
    return places.get(id) ?? `${parent ? placeOf(parent) : 'z'}/${id[0]}${id.slice(1).padStart(9, '0')}`;
  };
  const placed = claims.map((claim) => ({ claim, place: placeOf(claim) }));
  return placed.sort((a, b) => (a.place < b.place ? -1 : 1)).map(({ claim }) => claim);
}

function jobAction(state: State, job: Job): string {
  const call = state.calls.get(job.runningCall ?? '');
  if (call?.providerKind === 'relay')
    return `Answer relay/${call.id}.prompt.md in relay/${call.id}.reply.md (${job.label})`;
  if (call?.batch) return batchHold(call).text;
  const hold = providerHold(job);
  if (hold) return `${hold.text}; then: ${job.label}`;
  return `${job.label} (${job.role}${call ? `, call ${call.id}` : ''})`;
}

/** Exactly one, and never empty. */
export function nextAction(state: State): string {
  const campaign = campaignOf(state);
  if (campaign.mode === 'imported') return 'Nothing to run: this is an imported record. Look at it with `belay attach`';
  if (campaign.paused) return 'Resume the campaign with `belay resume`';
  const [gate] = state.gates.open();
  if (gate) return `Answer ${gate.id}: ${oneLine(gate.question)}`;
  const jobs = state.jobs.open();
  const job = jobs.find(providerHold) ?? jobs[0];
  if (job && campaign.heldBySeries && state.calls.open().length === 0) return campaign.heldBySeries;
  if (job) return jobAction(state, job);
  const [task] = state.tasks.open();
  if (task) return `Finish the ${task.tool} run for ${task.claimId}`;
  if (campaign.sessions === 0) return 'Start the orchestrator with `belay start`';
  if (['verify', 'prove', 'review'].includes(campaign.mode)) return 'Read the report in REPORT.md';
  if (campaign.outcome !== 'open') return 'Write it up with `belay export --format tex`';
  const afterRun = teamNextAction(state);
  if (afterRun) return afterRun;
  return 'Nothing is in flight. Give a hint, add a rung, or write up what stands with `belay export --format tex`';
}

/** `outside`: the holds that the log cannot know of. */
export function statusOf(state: State, isRunning: boolean, outside: Hold[] = []): Status {
  const campaign = campaignOf(state);
  const { name, outcome, paused, spentUsd, capUsd, reservedUsd, estimatedUsd, unpricedCalls } = campaign;
  const text = spendingText(campaign);
  // A review's root only stands for the paper, and nobody sets out to prove it.
  const chain = chainOf(state).filter(({ id }) => campaign.mode !== 'review' || id !== campaign.rootId);
  return {
    name,
    mode: campaign.mode,
    orchestrator: isRunning ? 'running' : 'stopped',
    outcome,
    claim: teamVerdict(state),
    replay: campaign.replay !== undefined,
    paused,
    budget: { state: budgetState(campaign), spentUsd, capUsd, reservedUsd, estimatedUsd, unpricedCalls, text },
    calls: campaign.callsFinished,
    chain: chain.map((claim) => {
      const { id, kind, parentId, title, statement, status } = claim;
      return { id, kind, parentId, title, statement, status, backing: backingOf(state, claim) };
    }),
    gates: state.gates.open().map(({ key: _key, status: _status, answer: _answer, ...gate }) => gate),
    relay: waitingRelayCalls(state),
    holds: [...outside, ...holdsIn(state)],
    nextAction: outside.find(({ kind }) => kind === 'disk')?.text ?? nextAction(state),
  };
}

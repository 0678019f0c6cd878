import type { Proof } from './certification/model.ts';
import type { Formalization } from './lean/model.ts';
import type { OwnMaterial } from './material.ts';
import type { Campaign, Done, Errand, Hint, News, Receipt, Spending } from './model/campaign.ts';
import type { Claim, KeptLemma, Weakening } from './model/claim.ts';
import type { Gate } from './model/gate.ts';
import type { Call, Job, Task } from './model/job.ts';
import type { RoleName } from './model/role.ts';
import type { Dismissal, Edition, Portion, Submission } from './review/model.ts';
import type { Card, SourceDocument, SourceRequest } from './sources/model.ts';

interface Rows {
  campaign: Campaign;
  claims: Claim;
  proofs: Proof;
  lemmas: KeptLemma;
  weakenings: Weakening;
  jobs: Job;
  calls: Call;
  tasks: Task;
  gates: Gate;
  requests: SourceRequest;
  documents: SourceDocument;
  cards: Card;
  material: OwnMaterial & { id: string };
  hints: Hint;
  errands: Errand;
  formalizations: Formalization;
  editions: Edition;
  portions: Portion;
  dismissals: Dismissal;
  submissions: Submission;
  spending: Spending;
  news: News;
  receipts: Receipt;
  done: Done;
}

/** Rows by id, in the order of their first `put`. Rules ask only for what is open or in one scope, so their cost does not grow. */
export interface Table<Row> {
  get(id: string): Row | undefined;
  put(row: Row): void;
  all(): Row[];
  of(scope: string): Row[];
  open(): Row[];
  last(count: number): Row[];
}

/** All that `apply` writes and everything else reads. It lives in SQLite, or in memory for an audit. */
export type State = { [Name in keyof Rows]: Table<Rows[Name]> };

export interface Index<Row> {
  scope?: (row: Row) => string | undefined;
  isOpen?: (row: Row) => boolean;
  /** Large fields that never change after the first `put`. A store may keep them apart, and fetch them when first read. */
  bulk?: (keyof Row & string)[];
}

const byClaim = (row: { claimId?: string }): string | undefined => row.claimId;
const hasOpenStatus = (row: { status: string }): boolean => row.status === 'open';

const INDEXES: { [Name in keyof Rows]: Index<Rows[Name]> } = {
  campaign: {},
  claims: {
    scope: (claim) => claim.parentId,
    // A rung that waits its turn is found through the campaign's ladder.
    isOpen: (claim) =>
      claim.followUp ||
      claim.challenge !== undefined ||
      claim.status === 'conditional' ||
      (claim.status === 'open' && claim.oldProofId !== undefined) ||
      (claim.status === 'open' &&
        (['negation', 'goal', 'lemma'].includes(claim.kind) || claim.attempts.some((attempt) => !attempt.ended))),
  },
  proofs: {
    scope: byClaim,
    bulk: ['steps', 'bundle'],
    isOpen: (proof) =>
      proof.status === 'in-review' || (proof.status === 'certified' && proof.externals.length > proof.externalsHeard),
  },
  lemmas: { scope: byClaim },
  weakenings: { scope: byClaim },
  jobs: { scope: (job) => `${job.role}/${job.claimId}`, isOpen: hasOpenStatus },
  calls: { scope: byClaim, isOpen: (call) => call.endSeq === undefined },
  tasks: { scope: byClaim, isOpen: hasOpenStatus },
  gates: { scope: (gate) => gate.key, isOpen: hasOpenStatus },
  requests: { scope: byClaim, isOpen: (request) => request.status === 'queued' },
  documents: { isOpen: (document) => !document.read },
  cards: {
    isOpen: (card) => card.challenge !== undefined || (!card.withdrawn && card.imported?.refereedAs !== undefined),
  },
  material: {},
  hints: { scope: (hint) => hint.claimId ?? '' },
  errands: { scope: byClaim, isOpen: (errand) => !errand.done },
  formalizations: { isOpen: (formalization) => formalization.active },
  editions: { bulk: ['paper'] },
  portions: {
    isOpen: ({ status, findings }) => status === 'open' || findings.some(({ standing }) => standing === 'escalated'),
  },
  submissions: {},
  dismissals: { scope: (dismissal) => dismissal.identity },
  spending: { scope: (spending) => spending.by },
  news: {},
  receipts: {},
  done: {},
};

type TableMaker = <Row extends { id: string }>(name: string, index: Index<Row>) => Table<Row>;

export function makeState(makeTable: TableMaker): State {
  const tables = Object.entries(INDEXES).map(([name, index]) => [name, makeTable(name, index as Index<Done>)]);
  return Object.fromEntries(tables) as State;
}

/** A row that the rules know to exist. */
export function must<Row>(table: Table<Row>, id: string): Row {
  const row = table.get(id);
  if (row === undefined) throw new Error(`The campaign has no ${id}`);
  return row;
}

type Change<Row> = NoInfer<Partial<Row>> | ((row: Row) => NoInfer<Partial<Row>>);

export function update<Row>(table: Table<Row>, id: string, change: Change<Row>): Row {
  const row = must(table, id);
  const changed = { ...row, ...(typeof change === 'function' ? change(row) : change) };
  table.put(changed);
  return changed;
}

export function campaignOf(state: State): Campaign {
  return must(state.campaign, 'campaign');
}

export function updateCampaign(state: State, change: Change<Campaign>): Campaign {
  return update(state.campaign, 'campaign', change);
}

export function jobsOf(state: State, role: RoleName, claimId: string): Job[] {
  return state.jobs.of(`${role}/${claimId}`);
}

/** The gate that asks this now, or that was answered. */
export function gateFor(state: State, key: string): Gate | undefined {
  return state.gates.of(key).find((gate) => gate.status !== 'withdrawn');
}

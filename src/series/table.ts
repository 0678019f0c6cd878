import { join, relative } from 'node:path';
import { refutationOf } from '../campaign/certification/freeze.ts';
import { withAnswer } from '../campaign/contract/question.ts';
import { waitingRelayCalls } from '../campaign/holds.ts';
import type { Outcome } from '../campaign/model/campaign.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { amountText } from '../campaign/work/budget.ts';
import { BadInput } from '../errors.ts';
import { HOLDS } from '../orchestrator/share.ts';
import { examinationOf, type VerificationStatus } from '../reports/verification.ts';
import { isRunning } from '../store/lock.ts';
import { withStore } from '../store/open.ts';
import type { Entry, Purse, SeriesKind } from '../store/purse.ts';
import type { Store } from '../store/store.ts';
import { dollars, plural } from '../text/format.ts';
import { logStamp } from './changes.ts';
import { measure } from './compare/measure.ts';

export interface Row {
  id: string;
  dir: string;
  /** As `prove` gives it. A run of `compare` certifies nothing, and is `pending` or `finished`. */
  status: VerificationStatus | 'finished';
  /** `open` until the person has signed. */
  outcome: Outcome;
  /** What the referees passed: the answer to a question, or else the statement or its denial. */
  answer: string | null;
  /** What a conditional answer rests on. */
  assumptions: string[];
  frozen: number;
  calls: number;
  costUsd: number;
  /** Some of its calls went to a command, whose cost is unknown. */
  isUnpriced?: boolean;
  /** What it waits for, if it is not at work and not finished. */
  waitsFor?: 'signature' | 'gate' | 'relay' | 'series' | 'start' | 'repair';
  nextAction: string;
}

export interface SeriesStatus {
  dir: string;
  kind: SeriesKind;
  orchestrator: 'running' | 'stopped';
  paused: boolean;
  budget: { spentUsd: number; reservedUsd: number; capUsd: number; text: string };
  calls: number;
  problems: Row[];
  nextAction: string;
}

/** A run of `compare` has no referees, and so no answer. */
function resultIn(store: Store, kind: SeriesKind): Pick<Row, 'status' | 'answer' | 'assumptions'> {
  const { state } = store;
  if (kind === 'compare')
    return { status: measure(state).finished ? 'finished' : 'pending', answer: null, assumptions: [] };
  const { status, root, statement, assumptions } = examinationOf(store);
  if (status === 'pending' || status === 'rejected') return { status, answer: null, assumptions: [] };
  const denial = status === 'refuted' ? refutationOf(state, root) : undefined;
  const [certified, question] = [denial?.statement ?? statement, withAnswer(root.question ?? root.statement, '')];
  return { status, answer: certified.startsWith(question) ? certified.slice(question.length) : certified, assumptions };
}

/** The assumptions come first, so that no cut can drop them. */
export function answerText({ answer, assumptions }: Row): string {
  return assumptions.length > 0 ? `Assuming ${assumptions.join('; ')}: ${answer}` : (answer ?? '');
}

export function wayOn(state: State): string {
  return campaignOf(state).sessions === 0 ? 'It has not begun' : nextAction(state);
}

function waitOf(state: State, status: Row['status']): Row['waitsFor'] {
  const { heldBySeries, sessions } = campaignOf(state);
  const gates = state.gates.open();
  if (gates.length > 0) return gates.every(({ kind }) => kind === 'sign-off') ? 'signature' : 'gate';
  if (waitingRelayCalls(state).length > 0) return 'relay';
  if (status !== 'pending') return undefined;
  return sessions === 0 ? 'start' : heldBySeries ? 'series' : undefined;
}

function rowOf(store: Store, id: string, kind: SeriesKind): Row {
  return store.snapshot((state) => {
    const { outcome, callsFinished, spentUsd, unpricedCalls } = campaignOf(state);
    const { status, answer, assumptions } = resultIn(store, kind);
    const waitsFor = waitOf(state, status);
    return {
      id,
      dir: store.dir,
      status,
      outcome,
      answer,
      assumptions,
      frozen: state.claims.all().filter((claim) => claim.status === 'frozen').length,
      calls: callsFinished,
      costUsd: spentUsd,
      isUnpriced: unpricedCalls > 0 || undefined,
      waitsFor,
      nextAction: wayOn(state),
    };
  });
}

/** A row's outcome in a word or two. Nothing is called proved or refuted that the person has not signed. */
export function outcomeText({ status, outcome, waitsFor }: Row): string {
  if (outcome !== 'open') return `${outcome}, signed`;
  if (waitsFor === 'gate') return 'needs you';
  if (status === 'frozen') return waitsFor === 'signature' ? 'frozen, to sign' : 'frozen';
  if (status === 'refuted') return waitsFor === 'signature' ? 'false, to sign' : 'false';
  if (status === 'rejected') return 'not solved';
  if (status !== 'pending') return status;
  const waits = {
    relay: 'relay waits',
    series: 'held',
    start: 'not begun',
    repair: 'unreadable',
    signature: 'pending',
  };
  return waitsFor ? waits[waitsFor] : 'pending';
}

function nextStep({ dir, orchestrator, paused, problems }: Omit<SeriesStatus, 'nextAction'>): string {
  const shown = (path: string): string => relative('.', path) || '.';
  const waiting = (cause: Row['waitsFor']): Row[] => problems.filter(({ waitsFor }) => waitsFor === cause);
  if (paused) return `Resume it with \`belay resume ${shown(dir)}\``;
  const [asker, ...others] = [...waiting('repair'), ...waiting('gate'), ...waiting('relay')];
  if (asker)
    return `In ${shown(asker.dir)}${others.length > 0 ? ` (and ${others.length} more wait for you)` : ''}: ${asker.nextAction}`;
  const pending = problems.filter(({ status }) => status === 'pending');
  const count = `${pending.length} of ${plural(problems.length, 'problem')} pending`;
  if (pending.some((row) => row.nextAction === HOLDS.money))
    return `The cap does not cover the next call, with ${count}. Raise it with \`belay budget ${shown(dir)} DOLLARS\`, or let smaller calls use the rest with \`belay order ${shown(dir)} budget use-rest\``;
  const working = pending.find(({ waitsFor }) => !waitsFor) ?? pending[0];
  if (working && orchestrator === 'running') return `Wait, with ${count}. ${working.id}: ${working.nextAction}`;
  if (working) return `Go on with \`belay start ${shown(dir)}\`; ${count}. ${working.id}: ${working.nextAction}`;
  const unsigned = waiting('signature').length;
  if (unsigned > 0) return `Read and sign ${plural(unsigned, 'result')}: \`belay attach ${shown(dir)}\``;
  return 'Nothing is left to do';
}

/** The one table of a series. Reading it again opens only the logs that have changed. */
export class SeriesTable {
  private readonly rows = new Map<string, { stamp: string; row: Row }>();

  constructor(private readonly purse: Purse) {}

  async read(): Promise<SeriesStatus> {
    const { purse } = this;
    const { kind, capUsd, paused } = purse.terms();
    const problems: Row[] = [];
    for (const entry of purse.entries()) problems.push(await this.rowFor(entry, kind));
    const total = purse.total();
    const spent = amountText({ costUsd: total.spentUsd, isUnpriced: problems.some(({ isUnpriced }) => isUnpriced) });
    const status = {
      dir: purse.dir,
      kind,
      orchestrator: isRunning(purse.dir) ? ('running' as const) : ('stopped' as const),
      paused,
      budget: { ...total, capUsd, text: `${spent} of ${dollars(capUsd)}` },
      calls: problems.reduce((sum, { calls }) => sum + calls, 0),
      problems,
    };
    return { ...status, nextAction: nextStep(status) };
  }

  private async rowFor({ folder, id }: Entry, kind: SeriesKind): Promise<Row> {
    const dir = join(this.purse.dir, folder);
    const [stamp, known] = [logStamp(dir), this.rows.get(folder)];
    if (known?.stamp === stamp) return known.row;
    const row = await withStore(dir, (store) => rowOf(store, id, kind)).catch((error): Row => {
      if (!(error instanceof BadInput)) throw error;
      const nothing = { status: 'pending', outcome: 'open', answer: null, frozen: 0, calls: 0, costUsd: 0 } as const;
      return { id, dir, ...nothing, assumptions: [], waitsFor: 'repair', nextAction: error.message };
    });
    this.rows.set(folder, { stamp, row });
    return row;
  }
}

import { oneLine, paragraphs, titled } from '../text/format.ts';
import { closureOf } from './attack/steps.ts';
import { doubtedIn, hasMark } from './certification/marks.ts';
import type { ProofStep } from './certification/model.ts';
import { REPORTED_LEMMAS } from './limits.ts';
import type { Candidate, Core, MissingLemma } from './model/claim.ts';
import { field, isYes, type Job, partsOf, type ReplyStep, stepText, verdictOf } from './model/job.ts';
import type { RoleName } from './model/role.ts';

/* One reader for each role's reply. The role table checks what it gives, and the machines use the same. */

type Reply = Pick<Job, 'steps'>;

export const OUTCOMES = {
  scout: ['settled', 'partial', 'none-found', 'unclear'],
  prover: ['complete', 'partial', 'plan-refuted', 'no-progress', 'falsified'],
  refuter: ['falsified', 'near-miss', 'no-counterexample', 'infeasible'],
  weakener: ['retreat', 'against'],
  lifter: ['same-obstruction', 'different-obstruction', 'no-obstruction'],
  matcher: ['gives', 'differs'],
  comparer: ['same', 'differs'],
  judge: ['correct', 'wrong'],
} as const satisfies Partial<Record<RoleName, readonly string[]>>;

export type OutcomeOf<Role extends keyof typeof OUTCOMES> = (typeof OUTCOMES)[Role][number];

/** Nothing for a job that is unfinished or was dropped. */
export function outcomeOf<Role extends keyof typeof OUTCOMES>(
  role: Role,
  job: Job | undefined,
): OutcomeOf<Role> | undefined {
  const stated = job?.status === 'done' ? job.steps.findLast(({ kind }) => kind === 'verdict')?.outcome : undefined;
  return OUTCOMES[role].find((outcome) => outcome === stated);
}

function titleOf(step: ReplyStep, length = 70): string {
  return oneLine(field(step, 'title') || step.statement, length);
}

function textOf(reply: Reply, part: string): string {
  return paragraphs(...partsOf(reply, part).map(stepText));
}

interface Titled {
  title: string;
  statement: string;
  argument: string;
}

function titledOf(step: ReplyStep, length?: number): Titled {
  return { title: titleOf(step, length), statement: step.statement, argument: step.argument };
}

interface ContractReply extends Omit<Core, 'quantifiers'> {
  readings: (Titled & { note: string; recommended: boolean; degenerate: boolean })[];
  barriers: string;
}

/** A doubt that the drafter put in some other field stays with the result. */
function knownText(step: ReplyStep): string {
  const doubts = Object.values(step.extra).filter((text) => hasMark(text) || doubtedIn(text).length > 0);
  return [stepText(step), ...doubts].join(' ');
}

export function readContract(reply: Reply): ContractReply {
  return {
    readings: partsOf(reply, 'reading').map((step) => ({
      ...titledOf(step, 90),
      note: field(step, 'note'),
      recommended: isYes(step, 'recommended'),
      degenerate: isYes(step, 'degenerate'),
    })),
    definitions: textOf(reply, 'definitions'),
    conventions: textOf(reply, 'conventions'),
    solution: textOf(reply, 'solution'),
    known: paragraphs(...partsOf(reply, 'known').map(knownText)),
    barriers: textOf(reply, 'barriers'),
  };
}

export function readRungs(reply: Reply): (Titled & { jump: boolean; settled: boolean })[] {
  return partsOf(reply, 'rung').map((step) => ({
    ...titledOf(step),
    jump: isYes(step, 'jump'),
    settled: isYes(step, 'settled'),
  }));
}

function candidateOf(step: ReplyStep): Candidate {
  return {
    local: step.local,
    title: titleOf(step),
    statement: step.statement,
    axis: field(step, 'axis'),
    givesUp: field(step, 'loses'),
    evades: field(step, 'evades'),
    doesNotEstablish: field(step, 'limit'),
    assessment: step.argument,
    implies: field(step, 'implies').split(/[\s,]+/),
    discarded: isYes(step, 'discarded'),
  };
}

export function readMenu(reply: Reply): { obstruction: string; candidates: Candidate[] } {
  return { obstruction: textOf(reply, 'obstruction'), candidates: partsOf(reply, 'candidate').map(candidateOf) };
}

export const PLAN_CLASSES = ['reduction', 'construction', 'refutation', 'weakening', 'transfer', 'barrier'] as const;

export interface Plan {
  id: string;
  class?: (typeof PLAN_CLASSES)[number];
  text: string;
  /** What it would prove instead of the statement. */
  target?: Candidate;
}

export function readPlans({ steps }: Reply): Plan[] {
  return steps
    .filter((step) => field(step, 'plan'))
    .map((step) => {
      const [named, statement] = [field(step, 'plan'), field(step, 'target')];
      const weaker = { statement, axis: field(step, 'axis') || named, assessment: stepText(step) };
      return {
        id: step.id,
        class: PLAN_CLASSES.find((known) => known === named.toLowerCase()),
        text: paragraphs(`${named}: ${stepText(step)}`, titled('Milestone:', field(step, 'milestone'))),
        target: statement ? { ...candidateOf(step), ...weaker } : undefined,
      };
    });
}

/** The lemmas that an author lacks. A sketch whose own Provers name none lacks the lemmas that they left open. */
export function readMissing(replies: Reply[], steps: ProofStep[]): MissingLemma[] {
  const blocked = replies
    .flatMap((reply) => reply.steps)
    .filter(({ kind, status }) => kind === 'lemma' && status === 'blocked');
  const lacking =
    blocked.length > 0 || replies.length < 2
      ? blocked
      : steps.filter(({ kind, proved }) => kind === 'lemma' && !proved);
  return lacking.flatMap(({ statement, argument }) => (statement ? [{ statement, why: argument }] : []));
}

/** The steps that an unfinished proof offers as its achievement: those marked so, or else its last lemmas that no other uses. */
export function readResults(replies: Reply[], steps: ProofStep[]): string[] {
  const marked = new Set(
    replies.flatMap((reply) => reply.steps.flatMap((step) => (isYes(step, 'main') ? [step.id] : []))),
  );
  const proved = steps.filter((step) => step.kind === 'lemma' && closureOf(steps, step));
  const main = proved.filter(({ origins }) => origins.some((origin) => marked.has(origin)));
  const tops = proved.filter(({ id }) => !proved.some(({ uses }) => uses.includes(id)));
  return (main.length > 0 ? main : tops).slice(-REPORTED_LEMMAS).map(({ id }) => id);
}

interface LiftReply {
  /** Where the proof uses its restriction. */
  uses: { cost: string; quote: string; text: string }[];
  strongest: string;
  targets: (Titled & { doesNotEstablish: string })[];
}

export function readLift(reply: Reply): LiftReply {
  return {
    uses: partsOf(reply, 'use').map((step) => ({
      cost: field(step, 'cost').toUpperCase(),
      quote: field(step, 'quote'),
      text: stepText(step),
    })),
    strongest: textOf(reply, 'strongest'),
    targets: partsOf(reply, 'target').map((step) => ({ ...titledOf(step), doesNotEstablish: field(step, 'limit') })),
  };
}

export function readProblems(reply: Reply): (Titled & { quote: string })[] {
  return partsOf(reply, 'problem').map((step) => ({ ...titledOf(step), quote: field(step, 'quote') }));
}

/** `place` counts the problems from 0, as they were listed. */
export function readRanking(reply: Reply): { place: number; fit: string; reasons: string }[] {
  return partsOf(reply, 'ranking').flatMap((step) =>
    step.about
      .slice(0, 1)
      .map((label) => ({ place: Number(label.slice(1)) - 1, fit: field(step, 'fit'), reasons: stepText(step) })),
  );
}

/** The results that a Selector chose from those it was offered, the best first. */
export function readSelection(steps: ReplyStep[], { given }: Job): string[] {
  const named = verdictOf({ steps })?.statement.match(/\bL\d+\b/g) ?? [];
  return [...new Set(named)].filter((id) => given.results?.ids?.includes(id));
}

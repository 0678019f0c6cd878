import { paragraphs } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { PASSES } from '../limits.ts';
import { field, type Job, type ReplyStep, stepText, verdictOf } from '../model/job.ts';
import { type Rules, rulesOf } from '../rules.ts';
import type { State } from '../state.ts';
import { EMPHASES, isLong } from './emphasis.ts';
import type { ExternalVerdict, Finding, FindingClass, Proof } from './model.ts';

/** One referee's reading of a bundle, before Triage. */
export interface RawPass {
  /** `1` to `5`, or an external verdict's id. */
  id: string;
  label: string;
  /** The jobs that it needs: one referee, or the clerks of an external verdict. */
  jobKeys: string[];
  external?: ExternalVerdict;
  started: boolean;
  finished: boolean;
  voids: number;
  findings: Finding[];
  /** What the proof really proves, in the referee's words. */
  proves?: string;
  /** The outside theorems that it let pass as textbook. */
  textbook?: string;
  callId?: string;
  model?: string;
  family?: string;
}

export function passKey(proof: Proof, seat: number): string {
  return `verifier/${proof.hash}/pass-${seat}`;
}

const CONFIRMING = ['upheld', 'holds', 'clean', 'ok'];

/** Whether a referee plainly speaks against the proof in this step, whatever it is labelled. */
export function isObjection(step: ReplyStep): boolean {
  if (step.kind === 'verdict') return false;
  const adverse = step.kind === 'check' && !CONFIRMING.includes(step.outcome ?? 'holds');
  return (
    adverse ||
    step.kind === 'objection' ||
    step.kind === 'blocked' ||
    step.status === 'refuted' ||
    'class' in step.extra
  );
}

/** Any step of a report that does not plainly confirm the proof. */
export function isFinding(step: ReplyStep, { failsClosed }: Rules): boolean {
  const confirms = step.kind === 'check' && step.status === 'proved' && CONFIRMING.includes(step.outcome ?? '');
  return isObjection(step) || (failsClosed && step.kind !== 'verdict' && !confirms);
}

export function findingOf(step: ReplyStep, source: string): Finding {
  const letter = /^(?:class\s*)?\(?([A-E])\b/i.exec(field(step, 'class'))?.[1]?.toUpperCase();
  // With no readable class, it is taken as a critical error.
  return {
    id: step.id,
    class: (letter ?? 'B') as FindingClass,
    quote: field(step, 'quote'),
    text: stepText(step),
    source,
  };
}

/** All of a report that its findings do not hold. */
function restOfReport(job: Job, rules: Rules): string {
  const unfiled = job.steps.map((step) =>
    isFinding(step, rules)
      ? paragraphs(field(step, 'note'), field(step, 'source'))
      : paragraphs(stepText(step), field(step, 'note')),
  );
  return paragraphs(...job.turns.map(({ aside }) => aside), ...unfiled);
}

export function findingsOf(job: Job, source: string, rules: Rules): Finding[] {
  const filed = (steps: ReplyStep[]): Finding[] =>
    steps.filter((step) => isFinding(step, rules)).map((step) => findingOf(step, source));
  const final = filed(job.steps);
  const isUnrepeated = (early: Finding): boolean =>
    !final.some((one) => one.class === early.class && one.quote === early.quote && one.text === early.text);
  const fromVoids = job.turns.flatMap((turn): Finding[] => {
    const objections = filed(turn.strays ?? []);
    // Our own stop is no void, but an objection that was finished before it still counts.
    if (turn.stop === 'interrupted') return objections;
    if (turn.next === 'tools') return objections.filter(isUnrepeated);
    if (!turn.text?.trim() || turn.repeats) return [];
    const text = `A referee's report could not be used (${turn.complaint}). Rule on any objection in what it wrote:\n\n${turn.text}`;
    const drift = objections.filter((objection) => objection.class === 'A');
    return [{ id: `${turn.callId}-void`, class: 'B', quote: '', text, source, note: 'void pass' }, ...drift];
  });
  const [first, ...others] = final;
  if (!first) return fromVoids;
  // The report goes inside a finding, so that nobody can dismiss that finding without having read it.
  return [...fromVoids, rules.failsClosed ? { ...first, report: restOfReport(job, rules) } : first, ...others];
}

function summary(jobs: (Job | undefined)[], source: string, rules: Rules): Omit<RawPass, 'id' | 'label' | 'jobKeys'> {
  const present = jobs.filter((job) => job !== undefined);
  const last = present.at(-1);
  const verdict = last && verdictOf(last);
  return {
    started: present.some((job) => job.runningCall !== undefined || job.turns.length > 0),
    finished: jobs.every((job) => job?.status === 'done' && job.turns.at(-1)?.next === 'done'),
    voids: present.flatMap((job) => job.turns).filter((turn) => turn.wasted).length,
    findings: present.flatMap((job) => findingsOf(job, source, rules)),
    proves: verdict?.statement,
    textbook: verdict && field(verdict, 'note'),
    callId: last?.runningCall ?? last?.turns.at(-1)?.callId,
    model: last?.model,
    family: last?.family,
  };
}

/** A clerk turns the prose into findings. "No findings" is believed only when a second clerk says so too. */
function externalPass(state: State, proof: Proof, external: ExternalVerdict): RawPass {
  const key = (number: number): string => `clerk/${proof.hash}/${shortHash(external.text)}/reading-${number}`;
  const source = `${proof.hash}/${external.id}`;
  const first = summary([state.jobs.get(key(1))], source, rulesOf(proof));
  const jobKeys = first.finished && first.findings.length === 0 ? [key(1), key(2)] : [key(1)];
  const read = summary(jobKeys.map(state.jobs.get), source, rulesOf(proof));
  return {
    ...read,
    id: external.id,
    label: 'external',
    jobKeys,
    external,
    model: external.referee,
    family: 'external',
  };
}

/** The passes that the proof needs. An external verdict takes the place of one that has not begun; none that has begun is dropped. */
export function passesOf(state: State, proof: Proof): RawPass[] {
  const seats = EMPHASES.map((label, index): RawPass => {
    const key = passKey(proof, index + 1);
    return {
      ...summary([state.jobs.get(key)], `${proof.hash}/${index + 1}`, rulesOf(proof)),
      id: String(index + 1),
      label,
      jobKeys: [key],
    };
  });
  const begun = seats.filter((seat) => seat.started).length;
  // On a long proof each pass has a part of the text to answer for, so none is replaced.
  const replaceable = Math.min(proof.externals.length, rulesOf(proof).replaceablePasses);
  const replaced = replaceable > 0 && isLong(proof) ? 0 : replaceable;
  const wanted = seats.filter((seat) => !seat.started).slice(0, Math.max(0, PASSES - begun - replaced));
  return [
    ...seats.filter((seat) => seat.started || wanted.includes(seat)),
    ...proof.externals.map((external) => externalPass(state, proof, external)),
  ];
}

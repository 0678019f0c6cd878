import { shortHash } from '../../text/hash.ts';
import { PASSES } from '../limits.ts';
import { type Job, type ReplyStep, stepText, verdictOf } from '../model/job.ts';
import type { State } from '../state.ts';
import type { ExternalVerdict, Finding, FindingClass, Proof } from './model.ts';

export const EMPHASES = [
  'general',
  'statement drift',
  'line by line',
  'hypotheses and citations',
  'counterexample to a step',
] as const;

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
  callId?: string;
  model?: string;
  family?: string;
}

export function passKey(proof: Proof, seat: number): string {
  return `verifier/${proof.hash}/pass-${seat}`;
}

/** Any step in which a referee speaks against the proof is a finding, whatever it is labelled. */
export function isObjection(step: ReplyStep): boolean {
  if (step.kind === 'verdict') return false;
  const adverse = step.kind === 'check' && !['upheld', 'holds', 'clean', 'ok', undefined].includes(step.outcome);
  return (
    adverse ||
    step.kind === 'objection' ||
    step.kind === 'blocked' ||
    step.status === 'refuted' ||
    'class' in step.extra
  );
}

function findingOf(step: ReplyStep, source: string): Finding {
  const letter = /^(?:class\s*)?\(?([A-E])\b/i.exec(step.extra.class ?? '')?.[1]?.toUpperCase();
  // With no readable class, it is taken as a critical error.
  return {
    id: step.id,
    class: (letter ?? 'B') as FindingClass,
    quote: step.extra.quote ?? '',
    text: stepText(step),
    source,
  };
}

function findingsOf(job: Job, source: string): Finding[] {
  const fromVoids = job.turns.flatMap((turn): Finding[] => {
    const objections = (turn.strays ?? []).filter(isObjection).map((step) => findingOf(step, source));
    // Our own stop is no void, but an objection that was finished before it still counts.
    if (turn.stop === 'interrupted') return objections;
    if (!turn.text?.trim()) return [];
    const text = `A referee's report could not be used (${turn.complaint}). Rule on any objection in what it wrote:\n\n${turn.text}`;
    const drift = objections.filter((objection) => objection.class === 'A');
    return [{ id: `${turn.callId}-void`, class: 'B', quote: '', text, source, note: 'void pass' }, ...drift];
  });
  return [...fromVoids, ...job.steps.filter(isObjection).map((step) => findingOf(step, source))];
}

function summary(jobs: (Job | undefined)[], source: string): Omit<RawPass, 'id' | 'label' | 'jobKeys'> {
  const present = jobs.filter((job) => job !== undefined);
  const last = present.at(-1);
  return {
    started: present.some((job) => job.runningCall !== undefined || job.turns.length > 0),
    finished: jobs.every((job) => job?.status === 'done' && job.turns.at(-1)?.next === 'done'),
    voids: present.flatMap((job) => job.turns).filter((turn) => turn.wasted).length,
    findings: present.flatMap((job) => findingsOf(job, source)),
    proves: last && verdictOf(last)?.statement,
    callId: last?.runningCall ?? last?.turns.at(-1)?.callId,
    model: last?.model,
    family: last?.family,
  };
}

/** A clerk turns the prose into findings. "No findings" is believed only when a second clerk says so too. */
function externalPass(state: State, proof: Proof, external: ExternalVerdict): RawPass {
  const key = (number: number): string => `clerk/${proof.hash}/${shortHash(external.text)}/reading-${number}`;
  const source = `${proof.hash}/${external.id}`;
  const first = summary([state.jobs.get(key(1))], source);
  const jobKeys = first.finished && first.findings.length === 0 ? [key(1), key(2)] : [key(1)];
  const read = summary(jobKeys.map(state.jobs.get), source);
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
      ...summary([state.jobs.get(key)], `${proof.hash}/${index + 1}`),
      id: String(index + 1),
      label,
      jobKeys: [key],
    };
  });
  const begun = seats.filter((seat) => seat.started).length;
  const wanted = seats.filter((seat) => !seat.started).slice(0, Math.max(0, PASSES - begun - proof.externals.length));
  return [
    ...seats.filter((seat) => seat.started || wanted.includes(seat)),
    ...proof.externals.map((external) => externalPass(state, proof, external)),
  ];
}

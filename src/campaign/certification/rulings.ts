import { field, isYes, type Job, type ReplyStep, stepText } from '../model/job.ts';
import type { Rules } from '../rules.ts';
import { admitsGap } from './marks.ts';
import type { Finding, Severity } from './model.ts';

export const RULINGS = ['upheld', 'overruled', 'pedantic', 'needs-source', 'unclear'] as const;

/** What one Triage said of one finding. */
export interface Opinion {
  outcome: (typeof RULINGS)[number];
  reason: string;
  stepId: string;
  local: boolean;
  /** The whole repair, where Triage could write it out. */
  mending?: string;
  /** The findings that this Triage holds to be the same. */
  same: string[];
  /** The work that it asks for. */
  source?: string;
}

/** `pending` waits for Triage, and `escalated` for the person. `needs-source`, of version 1, waits for a card. */
export type Standing = 'pending' | 'dismissed' | 'assumed' | 'upheld' | 'escalated' | 'needs-source';

export interface RuledFinding {
  finding: Finding;
  opinions: Opinion[];
  standing: Standing;
  /** The key of the gate at which the person may decide it. */
  gateKey: string;
  /** Their note, if the person has decided it. */
  byPerson?: { note: string };
  /** Where Triage took it up: a finding that Triage was ruling on. */
  beside?: Finding;
  /** The findings that count as the same, its own included. They all share this list. */
  group: Finding[];
}

export function dismisses(opinion: Opinion | undefined): boolean {
  return opinion?.outcome === 'overruled' || opinion?.outcome === 'pedantic';
}

const isLenient = (opinion: Opinion | undefined): boolean => dismisses(opinion) || opinion?.outcome === 'needs-source';

/** Whether it no longer stands in the way of its pass. */
export function isCleared({ standing }: Pick<RuledFinding, 'standing'>): boolean {
  return standing === 'dismissed' || standing === 'assumed';
}

/** A grade is no mending: it must be written out, with no gap of its own. */
function mendingIn(step: ReplyStep, outcome: Opinion['outcome']): string | undefined {
  if (outcome === 'pedantic') return step.argument || step.statement || undefined;
  const isMinor = outcome === 'upheld' && field(step, 'severity').toLowerCase() === 'minor';
  return (isMinor && !admitsGap(step.argument) && step.argument) || undefined;
}

export function opinionOf(step: ReplyStep, outcome: Opinion['outcome'], same: string[] = []): Opinion {
  const mending = mendingIn(step, outcome);
  const local = isYes(step, 'local') || (outcome === 'upheld' && mending !== undefined);
  return {
    outcome,
    reason: stepText(step),
    stepId: step.id,
    local,
    mending,
    same,
    source: field(step, 'source') || undefined,
  };
}

function outcomeOn(finding: Finding, step: ReplyStep, rules: Rules): Opinion['outcome'] | undefined {
  const stated = step.kind === 'check' ? RULINGS.find((ruling) => ruling === step.outcome) : undefined;
  // Either the pinned statement is proved or it is not, and no paper can say which.
  if (finding.class === 'A' && (stated === 'pedantic' || (stated === 'needs-source' && rules.assumesCitations)))
    return 'unclear';
  if (!rules.failsClosed || step.kind === 'verdict' || stated === 'upheld') return stated;
  return stated && step.status === 'proved' ? stated : 'unclear';
}

const labelled = (findings: Finding[]): Map<string, Finding> =>
  new Map(findings.map((finding, index) => [`F${index + 1}`, finding]));

/** Neither a retry nor a continuation can bury what an unfinished reply said. */
const unfinishedSteps = ({ turns, steps }: Job): ReplyStep[] =>
  turns.flatMap(({ strays = [] }) => strays).filter(({ id }) => !steps.some((step) => step.id === id));

/** What a Triage holds against the proof beside its rulings: an objection, or whatever it upholds of no finding that it was shown. */
export function takenUpIn(job: Job, findings: Finding[]): ReplyStep[] {
  const labels = labelled(findings);
  const isAdverse = (step: ReplyStep): boolean =>
    step.kind !== 'verdict' && (step.outcome === 'upheld' || step.status === 'refuted' || 'class' in step.extra);
  const isRuling = ({ about }: ReplyStep): boolean => about.some((label) => labels.has(label.toUpperCase()));
  return [
    ...unfinishedSteps(job).filter(({ kind }) => kind === 'objection'),
    ...job.steps.filter((step) => step.kind === 'objection' || (isAdverse(step) && !isRuling(step))),
  ];
}

/** A Triage is shown its findings as F1, F2, … One that rules both ways on a finding has not dismissed it. */
export function opinionsIn(job: Job, findings: Finding[], rules: Rules): Map<string, Opinion> {
  const byLabel = labelled(findings);
  const named = (labels: string[]): Finding[] => labels.flatMap((label) => byLabel.get(label.toUpperCase()) ?? []);
  const unfinished = rules.failsClosed ? unfinishedSteps(job) : [];
  const opinions = new Map<string, Opinion>();
  for (const step of [...unfinished.filter(({ outcome }) => outcome === 'upheld'), ...job.steps]) {
    const same = named(field(step, 'same').split(/[\s,]+/)).map(({ id }) => id);
    for (const finding of named(step.about)) {
      const [earlier, outcome] = [opinions.get(finding.id), outcomeOn(finding, step, rules)];
      if (!outcome) continue;
      const opinion = opinionOf(step, outcome, same);
      const isGraver = !earlier || (rules.failsClosed ? gravity(opinion) > gravity(earlier) : dismisses(earlier));
      if (isGraver) opinions.set(finding.id, opinion);
    }
  }
  return opinions;
}

function gravity({ outcome, mending }: Opinion): number {
  if (outcome === 'upheld') return mending ? 4 : 5;
  return ['overruled', 'pedantic', 'needs-source', 'unclear'].indexOf(outcome);
}

/** Whether one Triage alone cannot dismiss it. */
export function needsTwo(finding: Finding, group: Finding[], { alwaysTwoTriages }: Rules): boolean {
  return alwaysTwoTriages || group.some((member) => 'ABE'.includes(member.class) || member.source !== finding.source);
}

export function standingOf(
  { finding, opinions: [first, second], group }: Pick<RuledFinding, 'finding' | 'opinions' | 'group'>,
  mayAskAgain: boolean,
  rules: Rules,
): Standing {
  if (first?.outcome === 'upheld') return 'upheld';
  const wantsSource = [first, second].some((opinion) => opinion?.outcome === 'needs-source');
  if (wantsSource && !rules.assumesCitations) return 'needs-source';
  const isAgreed = isLenient(first) && (second ? isLenient(second) : !needsTwo(finding, group, rules));
  if (isAgreed) return finding.binding ? 'escalated' : wantsSource ? 'assumed' : 'dismissed';
  return mayAskAgain && !second && first?.outcome !== 'unclear' ? 'pending' : 'escalated';
}

/** What several passes raised is mended, not waved through, and nor is the twin of a class A finding. */
export function withoutPedantry(ruled: RuledFinding, { tooManyForPedantry, failsClosed }: Rules): RuledFinding {
  const { opinions, group, standing, byPerson } = ruled;
  if (byPerson || standing === 'upheld' || !opinions.some(({ outcome }) => outcome === 'pedantic')) return ruled;
  const raisers = new Set(group.filter(({ note }) => !note).map(({ source }) => source));
  if (raisers.size >= tooManyForPedantry) return { ...ruled, standing: 'upheld' };
  const isDrift = failsClosed && isCleared(ruled) && group.some((member) => member.class === 'A');
  return isDrift ? { ...ruled, standing: 'escalated' } : ruled;
}

/** Minor only if every Triage that took it seriously wrote out its mending. */
export function severityOf({ finding, opinions, standing }: RuledFinding): Severity {
  const serious = opinions.filter((opinion) => !isLenient(opinion));
  const isMended =
    standing === 'upheld' || finding.binding ? opinions.some(({ mending }) => mending) : opinions.length > 0;
  return isMended && serious.every(({ mending }) => mending) ? 'minor' : 'major';
}

/** Its standing in a reader's words. What was upheld against an earlier text and no longer holds was not wrong. */
export function standingWord({ finding, standing, byPerson }: RuledFinding): string {
  return standing === 'dismissed' && finding.upheld && !byPerson ? 'repaired' : standing;
}

/** Each defect once: the findings that count as the same and met the same end. */
export function distinctFindings(findings: RuledFinding[]): [RuledFinding, ...RuledFinding[]][] {
  const defects = new Map<string, [RuledFinding, ...RuledFinding[]]>();
  for (const ruled of findings) {
    const key = `${(ruled.group[0] ?? ruled.finding).id} ${standingWord(ruled)}`;
    const same = defects.get(key);
    if (same) same.push(ruled);
    else defects.set(key, [ruled]);
  }
  return [...defects.values()];
}

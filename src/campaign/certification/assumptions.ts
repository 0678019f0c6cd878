import { clip, oneLine, paragraphs, withoutSpace } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Claim } from '../model/claim.ts';
import { stepText } from '../model/job.ts';
import type { Rules } from '../rules.ts';
import { doubtedIn, type Mark, marksIn } from './marks.ts';
import type { Assumption, NewProof, ProofStep } from './model.ts';
import type { RuledFinding } from './rulings.ts';

const CITATION = /\\[a-z]{0,9}cite[a-z]{0,9}\*?\s?(?:\[[^\]]{0,200}\]\s?){0,2}\{([^{}]{1,500})\}|@([\w:./-]*\w)/gi;
const AROUND_CITATION = 1500;

function assumption({ reference, passage }: Omit<Mark, 'kind'>, stepId: string): Assumption {
  const named = clip(reference || 'an unnamed result', 300);
  return { id: shortHash(withoutSpace(named + passage)), reference: named, text: passage, stepId };
}

/** One for each work that a step cites, with every passage in which it does. */
function citationsIn(step: ProofStep, works: Record<string, string>): Assumption[] {
  const text = stepText(step);
  const uses = new Map<string, { quote: string; passage: string }[]>();
  for (const { 0: quote, 1: keys, 2: markdownKey = '', index } of text.matchAll(CITATION)) {
    const cited = keys?.split(',') ?? (Object.hasOwn(works, markdownKey) ? [markdownKey] : []);
    const passage = text.slice(Math.max(0, index - AROUND_CITATION), index + AROUND_CITATION);
    for (const key of cited.map((one) => one.trim())) uses.set(key, [...(uses.get(key) ?? []), { quote, passage }]);
  }
  return [...uses].map(([key, around]) => {
    const reference = oneLine(`[${key}] ${Object.hasOwn(works, key) ? works[key] : ''}`);
    const passage = paragraphs(...new Set(around.map((use) => use.passage)));
    return { ...assumption({ reference, passage }, step.id), quote: around[0]?.quote };
  });
}

/** All that a proof can be seen to take on trust, before any referee has read it. */
export function assumptionsOf(
  { core }: Claim,
  { steps, works = {} }: Pick<NewProof, 'steps' | 'works'>,
  rules: Rules,
): Assumption[] {
  const assumedIn = (text: string): Mark[] => marksIn(text, rules).filter(({ kind }) => kind === 'assumed');
  const unseen = (): Mark[] => [
    ...steps.flatMap(({ remarks = [] }) => remarks.flatMap(assumedIn)),
    ...Object.values(core).flatMap((part) => marksIn(part, rules)),
    ...doubtedIn(core.known),
  ];
  const found = [
    ...steps.flatMap((step) => assumedIn(stepText(step)).map((mark) => assumption(mark, step.id))),
    ...(rules.assumesCitations ? steps.flatMap((step) => citationsIn(step, works)) : []),
    ...(rules.marksAnywhere ? unseen().map((mark) => assumption(mark, '')) : []),
  ];
  return [...new Map(found.map((one) => [one.id, one])).values()];
}

/** The citations that referees could not check, each place once. */
export function assumptionsFound(findings: RuledFinding[]): Assumption[] {
  const assumed = findings.filter(({ standing }) => standing === 'assumed');
  const isFirst = (one: RuledFinding): boolean =>
    assumed.find((other) => other.group === one.group && workOf(other) === workOf(one)) === one;
  return assumed.filter(isFirst).map((ruled) => {
    const { quote, text } = ruled.finding;
    const needed = ruled.opinions.find(({ outcome }) => outcome === 'needs-source')?.reason;
    const passage = paragraphs(quote && `At “${quote}”`, text, needed);
    return {
      ...assumption({ reference: workOf(ruled), passage }, ''),
      quote,
      unnamed: !ruled.opinions.some(({ source }) => source),
    };
  });
}

/** The work that Triage asks for. */
export function workOf({ finding, opinions }: RuledFinding): string {
  return opinions.find(({ source }) => source)?.source ?? oneLine(finding.quote || finding.text, 200);
}

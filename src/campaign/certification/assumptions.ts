import { clip, oneLine, paragraphs, withoutSpace } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Span } from '../../text/quotation.ts';
import type { Claim } from '../model/claim.ts';
import { stepText } from '../model/job.ts';
import type { Rules } from '../rules.ts';
import { doubtedIn, type Mark, marksIn } from './marks.ts';
import type { Assumption, NewProof, ProofStep } from './model.ts';
import type { RuledFinding } from './rulings.ts';

const CITATION =
  /\\[a-z]{0,9}cite[a-z]{0,9}\*?\s{0,9}(?:\[[^\]]{0,200}\]\s{0,9}){0,2}\{([^{}]{1,500})\}|\{cite(?::\w{1,9})?\}`([^`\n]{1,500})`|@([\w:./-]*\w)/gi;
const AROUND_CITATION = 1500;

function assumption({ reference, passage }: Omit<Mark, 'kind'>, stepId: string): Assumption {
  const named = clip(reference || 'an unnamed result', 300);
  return { id: shortHash(withoutSpace(named + passage)), reference: named, text: passage, stepId };
}

/** One for each work that a step cites, with every passage in which it does. */
function citationsIn(step: ProofStep, works: Record<string, string>): Assumption[] {
  const text = stepText(step);
  const uses = new Map<string, { quote: string; spans: Span[] }>();
  for (const { 0: quote, 1: latexKeys, 2: mystKeys, 3: markdownKey = '', index } of text.matchAll(CITATION)) {
    const cited = (latexKeys ?? mystKeys)?.split(/[,;]/) ?? (Object.hasOwn(works, markdownKey) ? [markdownKey] : []);
    const [start, end] = [Math.max(0, index - AROUND_CITATION), index + AROUND_CITATION];
    for (const key of cited.map((one) => one.trim())) {
      const use = uses.get(key) ?? { quote, spans: [] };
      const last = use.spans.at(-1);
      if (last && last.end >= start) last.end = end;
      else use.spans.push({ start, end });
      uses.set(key, use);
    }
  }
  return [...uses].map(([key, { quote, spans }]) => {
    const reference = oneLine(`[${key}] ${Object.hasOwn(works, key) ? works[key] : ''}`);
    const passage = paragraphs(...spans.map(({ start, end }) => text.slice(start, end)));
    return { ...assumption({ reference, passage }, step.id), quote };
  });
}

/** Marks with one reference may stand for different results, and a card that gives one must not discharge the rest. */
function toldApart(marks: Mark[]): Mark[] {
  const counts = new Map<string, number>();
  for (const { reference } of marks) counts.set(reference, (counts.get(reference) ?? 0) + 1);
  return marks.map((mark) =>
    mark.follows === undefined || counts.get(mark.reference) === 1
      ? mark
      : {
          ...mark,
          passage: paragraphs(mark.passage, `Of its marks, the one meant follows “${oneLine(mark.follows)}”.`),
        },
  );
}

/** All that a proof can be seen to take on trust, before any referee has read it. */
export function assumptionsOf(
  { core }: Claim,
  { steps, works = {} }: Pick<NewProof, 'steps' | 'works'>,
  rules: Rules,
): Assumption[] {
  const assumedIn = (text: string): Mark[] => toldApart(marksIn(text, rules).filter(({ kind }) => kind === 'assumed'));
  const unseen = (): Mark[] => [
    ...steps.flatMap(({ remarks = [] }) => remarks.flatMap(assumedIn)),
    ...Object.values(core).flatMap((part) => toldApart(marksIn(part, rules))),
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

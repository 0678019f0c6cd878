import { oneLine, paragraphs, titled } from '../../text/format.ts';
import { deadPlansText } from '../attack/briefing.ts';
import { findingText } from '../certification/findings.ts';
import type { Proof, ProofStep } from '../certification/model.ts';
import { reviewOf } from '../certification/review.ts';
import { coreText } from '../contract/core.ts';
import { originText } from '../imports/cards.ts';
import type { Claim } from '../model/claim.ts';
import type { Gate } from '../model/gate.ts';
import { type Call, stepText, toolRuns } from '../model/job.ts';
import { campaignOf, must, type State } from '../state.ts';
import { answerText, exchangeOf, servesQuestion } from './conversation.ts';
import { paperEntry } from './paper.ts';
import { claimSummary } from './standing.ts';

const PAGE_CHARACTERS = 16_000;
const MOST_HITS = 20;

/** The tables whose rows have an id that the person and the colleague can open. */
const NAMED = ['claims', 'proofs', 'calls', 'lemmas', 'cards', 'weakenings', 'gates', 'errands'] as const;

export interface Reference {
  table: (typeof NAMED)[number];
  id: string;
}

/** A step, such as `A7-2`, is found in its call. */
export function referenceTo(state: State, name: string): Reference | undefined {
  const id = name.toLowerCase() === 'root' ? campaignOf(state).rootId : name.toUpperCase().replace(/-\d+$/, '');
  const table = NAMED.find((one) => state[one].get(id));
  return table && { table, id };
}

/** Each thing of this campaign that a text names, once. */
export function referencesIn(state: State, text: string): Reference[] {
  const names = new Set(text.match(/\b(?:[A-Z]\d+|root)\b/g));
  return [...names].flatMap((name) => referenceTo(state, name) ?? []);
}

function stepsText(steps: ProofStep[]): string {
  return paragraphs(
    ...steps.flatMap((step) => [
      `Step ${step.id}. ${stepText(step)}`,
      ...(step.runs ?? []).map(({ script, output }) => `Script:\n${script}\nOutput:\n${output}`),
    ]),
  );
}

function claimEntry(state: State, claim: Claim): string {
  const calls = state.calls.of(claim.id).map(({ id, role }) => `${id} (${role})`);
  return paragraphs(
    claimSummary(state, claim),
    coreText(claim),
    titled('Attempts that ended:', deadPlansText(claim, claim.attempts.length)),
    titled('Calls:', calls.join(', ')),
  );
}

function proofEntry(state: State, proof: Proof): string {
  const { passes, findings } = reviewOf(state, proof);
  return paragraphs(
    `${proof.id}, a proof of ${proof.claimId}, is ${proof.status}. It cites ${proof.cites.join(', ') || 'nothing'}.`,
    titled('The free checks found:', proof.defects.join('\n')),
    passes.map((pass) => `Pass ${pass.id} (${pass.callId ?? 'no call'}): ${pass.state}`).join('\n'),
    ...findings.map((ruled) => `A finding, ${ruled.standing}. ${findingText(ruled)}`),
    stepsText(proof.steps),
  );
}

function callEntry(state: State, call: Call): string {
  const job = must(state.jobs, call.jobKey);
  const turn = job.turns.find(({ callId }) => callId === call.id);
  return paragraphs(
    `${call.id}, ${call.role}: ${call.label} (${call.ending ?? 'running'})`,
    titled('Its reply was not accepted:', turn?.complaint),
    turn?.text ?? turn?.aside,
    ...job.steps.map((step) =>
      paragraphs(
        `${step.id} (${[step.kind, step.status, step.outcome].filter(Boolean).join(', ')}): ${stepText(step)}`,
        ...Object.entries(step.extra).map(([name, text]) => `${name}: ${text}`),
      ),
    ),
    ...toolRuns(job).map(
      ({ number, name, input, key }) =>
        `Run ${number} (${name}):\n${input}\nIts result:\n${state.tasks.get(key)?.result?.text ?? 'None yet.'}`,
    ),
  );
}

function gateEntry({ id, question, evidence, answer, status }: Gate): string {
  return paragraphs(
    `${id} (${answer ? `answered ${answer.choice} ${answer.note}`.trim() : status}): ${question}`,
    ...evidence.map(({ heading, text }) => titled(`${heading}:`, text)),
  );
}

const ENTRIES: Record<Reference['table'], (state: State, id: string) => string> = {
  claims: (state, id) => claimEntry(state, must(state.claims, id)),
  proofs: (state, id) => proofEntry(state, must(state.proofs, id)),
  calls: (state, id) => callEntry(state, must(state.calls, id)),
  gates: (state, id) => gateEntry(must(state.gates, id)),
  lemmas(state, id) {
    const { claimId, statement, steps, certifiedAs } = must(state.lemmas, id);
    const fate = certifiedAs ? `went to the referees as ${certifiedAs}` : 'is not refereed';
    return paragraphs(`${id}, kept from ${claimId}, ${fate}: ${statement}`, stepsText(steps));
  },
  cards(state, id) {
    const { citation, text, withdrawn } = must(state.cards, id);
    return paragraphs(
      `${id}${withdrawn ? ', which is withdrawn' : ''}: ${citation}`,
      originText(must(state.cards, id)),
      text,
    );
  },
  weakenings(state, id) {
    const { claimId, statement, assessment } = must(state.weakenings, id);
    return paragraphs(`${id} weakens ${claimId}: ${statement}`, assessment);
  },
  errands(state, id) {
    const errand = must(state.errands, id);
    return paragraphs(
      `${id} (${errand.kind}): ${errand.text}`,
      errand.kind === 'ask' && answerText(exchangeOf(state, errand)),
    );
  },
};

export function entryOf(state: State, { table, id }: Reference): string {
  return ENTRIES[table](state, id);
}

function* searchable(state: State): Generator<[id: string, text: string]> {
  for (const { id, title, statement } of state.claims.all()) yield [id, `${title}\n${statement}`];
  for (const { id, statement } of [...state.lemmas.all(), ...state.weakenings.all()]) yield [id, statement];
  for (const { id, text } of state.cards.all()) yield [id, text];
  for (const { id, steps } of state.proofs.all().reverse()) yield [id, steps.map(stepText).join('\n')];
  for (const job of state.jobs.all().reverse())
    if (!servesQuestion(job)) for (const step of job.steps) yield [step.id, stepText(step)];
}

function search(state: State, query: string): string {
  const words = query.toLowerCase().split(/\s+/);
  const hits: string[] = [];
  for (const [id, text] of searchable(state)) {
    const lower = text.toLowerCase();
    if (!words.every((word) => lower.includes(word))) continue;
    const start = Math.max(0, lower.indexOf(words[0] ?? '') - 100);
    if (hits.push(`${id}: ${oneLine(text.slice(start, start + 400))}`) === MOST_HITS) break;
  }
  return hits.join('\n') || 'Nothing has that id or all of those words.';
}

/** The colleague's tool: by ids, or by words. */
export function lookUp(state: State, query: string, page: number): string {
  const references = query
    .trim()
    .split(/[\s,]+/)
    .map((name) => referenceTo(state, name));
  const text = references.every((one) => one !== undefined)
    ? paragraphs(...references.map((one) => entryOf(state, one)))
    : (paperEntry(state, query.trim()) ?? search(state, query.trim()));
  const pages = Math.ceil(text.length / PAGE_CHARACTERS);
  const part = text.slice((page - 1) * PAGE_CHARACTERS, page * PAGE_CHARACTERS);
  return pages > 1 || page !== 1 ? paragraphs(part, `[Page ${page} of ${pages}.]`) : part;
}

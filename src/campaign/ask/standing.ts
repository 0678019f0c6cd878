import { clip, oneLine, paragraphs, titled } from '../../text/format.ts';
import { deadPlansText } from '../attack/briefing.ts';
import { unrefereedLemmas } from '../attack/lemmas.ts';
import { notebookText } from '../attack/notebook.ts';
import { backingText } from '../certification/backing.ts';
import { conditionsOf } from '../certification/dependencies.ts';
import { coreText } from '../contract/core.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { type Job, stepText, verdictOf } from '../model/job.ts';
import { campaignOf, must, type State } from '../state.ts';
import { chainOf } from '../status.ts';
import { budgetState, spendingText } from '../work/budget.ts';
import { answerText, exchangeOf, questionKey, questionsOf, servesQuestion } from './conversation.ts';
import { paperSummary } from './paper.ts';

/** The summary stays bounded as the campaign grows. Whatever it leaves out can be looked up. */
const SHOWN = { claims: 60, failing: 6, attempts: 4, rows: 24, calls: 40, exchanges: 8, contract: 16_000 };

export function claimSummary(state: State, claim: Claim): string {
  const { id, kind, parentId, status, reason, challenge } = claim;
  const proofs = state.proofs.of(id).map((proof) => `${proof.id} (${proof.status})`);
  return [
    `${id} (${kind}${parentId ? ` of ${parentId}` : ''}) is ${status}: ${oneLine(claim.statement, 500)}`,
    isCitable(claim) && `Backing: ${backingText(state, claim)}`,
    titled('It assumes:', oneLine(conditionsOf(state, claim).join('; '), 600)),
    reason && `Why: ${oneLine(reason, 400)}`,
    challenge && `Challenged: ${oneLine(challenge.reason, 400)}`,
    proofs.length > 0 && `Proofs: ${proofs.slice(-SHOWN.rows).join(', ')}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function recentCalls(state: State): string[] {
  return state.calls.last(SHOWN.calls).flatMap(({ id, jobKey, label, ending = 'running' }) => {
    const job = must(state.jobs, jobKey);
    const verdict = job.turns.at(-1)?.callId === id ? verdictOf(job) : undefined;
    const said = verdict ? `${verdict.outcome}: ${oneLine(stepText(verdict), 200)}` : ending;
    return servesQuestion(job) ? [] : [`${id}, ${job.role}, ${label}; ${said}`];
  });
}

/** The Ledger, as the colleague reads it. */
export function standingText(state: State): string {
  const campaign = campaignOf(state);
  const root = must(state.claims, campaign.rootId);
  const claims = state.claims.all();
  const byChange = claims.toSorted((a, b) => a.changedAt.localeCompare(b.changedAt));
  const shown = chainOf(state, [...new Set([root, ...byChange.slice(-SHOWN.claims)])]);
  const failing = byChange.filter(({ attempts }) => attempts.some(({ ended }) => ended && !ended.certified));
  const list = (heading: string, lines: string[], count = SHOWN.rows): string =>
    titled(`## ${heading}`, lines.slice(-count).join('\n'));
  return paragraphs(
    `The campaign "${campaign.name}" (${campaign.mode}) has the outcome ${campaign.outcome}${campaign.paused ? ', and is paused' : ''}. ` +
      `The budget is ${budgetState(campaign)}: ${spendingText(campaign)}.`,
    `The Contract of ${root.id}${root.pinned ? '' : ', which is not yet approved'}:`,
    clip(coreText(root), SHOWN.contract),
    titled(
      `## STATEMENTS (${shown.length} of ${claims.length})`,
      paragraphs(...shown.map((claim) => claimSummary(state, claim))),
    ),
    paperSummary(state),
    ...failing
      .slice(-SHOWN.failing)
      .map((claim) =>
        titled(`## ATTEMPTS AT ${claim.id} THAT ENDED`, clip(deadPlansText(claim, SHOWN.attempts), 6000)),
      ),
    list(
      'KEPT LEMMAS (not refereed)',
      unrefereedLemmas(state).map(({ id, claimId, statement }) => `${id}, from ${claimId}: ${oneLine(statement, 400)}`),
    ),
    titled('## EXPERIMENTS', notebookText(state, shown)),
    list(
      'SOURCE CARDS',
      state.cards
        .all()
        .map(({ id, citation, withdrawn }) => `${id}${withdrawn ? ' (withdrawn)' : ''}: ${oneLine(citation, 200)}`),
    ),
    list(
      'WEAKENINGS IN THE POOL',
      state.weakenings.last(SHOWN.rows).map(({ id, statement }) => `${id}: ${oneLine(statement, 200)}`),
    ),
    list(
      "THE MATHEMATICIAN'S HINTS",
      state.hints.last(SHOWN.rows).map(({ claimId = 'all', text }) => `For ${claimId}: ${oneLine(text, 400)}`),
    ),
    list(
      "THE MATHEMATICIAN'S DATA AND CODE, WHICH SCRIPTS CAN READ",
      state.material.all().map(({ name }) => name),
    ),
    list('RECENT CALLS', recentCalls(state), SHOWN.calls),
    list(
      'WORK IN HAND',
      state.jobs.open().flatMap((job) => (servesQuestion(job) ? [] : [job.label])),
    ),
    list(
      'GATES THAT WAIT FOR THE MATHEMATICIAN',
      state.gates.open().map(({ id, question }) => `${id}: ${oneLine(question, 400)}`),
    ),
  );
}

/** The questions before this job's, with their answers. */
export function conversationBefore(state: State, job: Job): string {
  const questions = questionsOf(state);
  const earlier = questions.slice(
    0,
    questions.findIndex((errand) => questionKey(errand) === job.id),
  );
  return paragraphs(
    ...earlier.slice(-SHOWN.exchanges).map((errand) => {
      const answer = clip(answerText(exchangeOf(state, errand)), 6000);
      return `${errand.id}. They asked: ${clip(errand.text, 3000)}\nYou answered: ${answer}`;
    }),
  );
}

import { paragraphs, titled } from '../../text/format.ts';
import { type Agenda, type GatePage, opening } from '../agenda.ts';
import { refuterJob } from '../attack/counterexample.ts';
import { followsHarness } from '../attack/progress.ts';
import type { Event } from '../events.ts';
import { claimKey, nextId } from '../ids.ts';
import type { Claim } from '../model/claim.ts';
import type { Answer } from '../model/gate.ts';
import { type Job, stepText, verdictOf } from '../model/job.ts';
import { readRungs } from '../replies.ts';
import { ladderText, ONE_RUNG, parseLadder, type Rung, reordered, rungClaim } from './rungs.ts';

function ladderPage(root: Claim, job: Job): GatePage<'ladder'> {
  const rungs = readRungs(job);
  const kept = rungs.filter((rung) => !rung.settled);
  const verdict = verdictOf(job);
  return {
    kind: 'ladder',
    claimId: root.id,
    question: `Climb these ${kept.length} rungs, in this order, and then attack the conjecture?`,
    evidence: [
      ...kept.map((rung, index) => ({
        heading: `${index + 1}. ${rung.title}${rung.jump ? ' (difficulty jumps here)' : ''}`,
        text: paragraphs(rung.statement, titled('What it adds:', rung.argument)),
      })),
      { heading: 'Top: the conjecture', text: root.statement },
      ...rungs
        .filter((rung) => rung.settled)
        .map((rung) => ({
          heading: `Left out, as already in the literature: ${rung.title}`,
          text: stepText(rung),
        })),
      ...(verdict ? [{ heading: "The planner's view", text: stepText(verdict) }] : []),
    ],
    choices: [
      {
        id: 'approve',
        label: 'Approve the ladder',
        draft: ladderText(kept),
        leadsTo: kept.flatMap(() => ONE_RUNG),
      },
      { id: 'reorder', label: 'Keep some rungs, in another order', needsNote: 'their numbers, such as "2 1 4"' },
      { id: 'top', label: 'No ladder: go straight at the conjecture', leadsTo: ['strategist', 'prover', ...ONE_RUNG] },
      { id: 'replan', label: 'Plan again', needsNote: 'what to change', leadsTo: ['planner'] },
    ],
    recommended: 'approve',
  };
}

/** The rungs that an answer keeps. It throws on a note or an edit that cannot be read. */
export function chosenRungs(page: Pick<GatePage, 'choices'>, { choice, note, edited }: Omit<Answer, 'by'>): Rung[] {
  const draft = page.choices.find(({ id }) => id === 'approve')?.draft ?? '';
  if (choice === 'approve') return parseLadder(edited ?? draft);
  return choice === 'reorder' ? reordered(parseLadder(draft), note) : [];
}

export function planLadder(agenda: Agenda, root: Claim): void {
  for (const notes: string[] = []; ; ) {
    const key = `${claimKey(root)}/plan-${notes.length + 1}`;
    const job = agenda.job({
      key: `planner/${key}`,
      role: 'planner',
      label: 'Plan the ladder',
      claimId: root.id,
      given: () => ({ note: { text: paragraphs(...notes) } }),
    });
    if (!job) return;
    const page = ladderPage(root, job);
    const answer = agenda.gate(`ladder/${key}`, () => page);
    if (!answer) return;
    if (answer.choice !== 'replan') {
      const rungs = chosenRungs(page, answer).map((rung, index) =>
        rungClaim(nextId(agenda.state, 'I', index), root, rung),
      );
      // A false rung is best found before the climb reaches it.
      const checked = followsHarness(agenda.campaign) ? [] : rungs;
      agenda.record(
        { type: 'ladder_approved' },
        ...rungs.map((claim): Event => ({ type: 'claim_added', claim, before: root.id })),
        ...checked.map((claim) => opening(refuterJob(claim, 'sanity'))),
      );
      return;
    }
    notes.push(answer.note);
  }
}

import type { Agenda } from '../agenda.ts';
import { inheritedCore } from '../contract/core.ts';
import { nextId } from '../ids.ts';
import { ATTEMPTS_PER_ROUND } from '../limits.ts';
import { type Claim, isCitable, type NewClaim } from '../model/claim.ts';
import { type Job, stepText } from '../model/job.ts';
import type { State } from '../state.ts';
import { rungServedBy } from './rungs.ts';

/** The chain is append-only: a frozen statement that does not give what is needed stays, and a new one is opened. */
export function correctionOf(state: State, frozen: Claim, statement: string): NewClaim {
  return {
    id: nextId(state, 'I'),
    kind: 'correction',
    title: `${frozen.title}, corrected`,
    statement,
    core: inheritedCore(frozen),
    pinned: true,
    parentId: frozen.id,
    descent: frozen.descent,
    attemptLimit: ATTEMPTS_PER_ROUND,
  };
}

/** Puts before the person each frozen result that a Prover says is not what it needs. Returns whether all are dealt with. */
export function flagMismatches(agenda: Agenda, claim: Claim, jobs: Job[]): boolean {
  const { state } = agenda;
  const flags = jobs.flatMap((job) =>
    job.steps
      .filter((step) => step.kind === 'objection')
      .flatMap((step) => {
        const frozen = step.about.map(state.claims.get).find(isCitable);
        return frozen ? [{ key: `mismatch/${job.id}/${step.local}`, step, frozen }] : [];
      }),
  );
  const unsettled = flags.filter(({ key }) => !agenda.isDone(key));
  for (const { key, step, frozen } of unsettled) {
    const answer = agenda.gate(key, () => ({
      kind: 'mismatch',
      claimId: frozen.id,
      question: `A Prover of ${claim.id} says that ${frozen.id} does not give what is needed. Open a corrected statement?`,
      evidence: [
        { heading: frozen.id, text: frozen.statement },
        { heading: 'What the Prover needs, and why', text: stepText(step) },
      ],
      choices: [
        {
          id: 'correct',
          label: 'Open it, with its own five passes',
          draft: step.statement,
          leadsTo: ['refuter', 'prover'],
        },
        { id: 'dismiss', label: 'No: go on as things are' },
      ],
      recommended: 'correct',
    }));
    if (!answer) continue;
    const correction = correctionOf(state, frozen, answer.edited ?? step.statement);
    agenda.record(
      { type: 'noted', key, text: `The mismatch at ${frozen.id} is dealt with`, claimId: frozen.id },
      ...(answer.choice === 'correct'
        ? [
            {
              type: 'claim_added',
              claim: correction,
              before: rungServedBy(state, claim),
            } as const,
          ]
        : []),
    );
  }
  return unsettled.length === 0;
}

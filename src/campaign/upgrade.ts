import { HARNESS_ORDER } from './attack/progress.ts';
import { certificateFor } from './certification/certificate.ts';
import { dependentsOf } from './certification/dependencies.ts';
import { negationClaimedIn } from './certification/negation.ts';
import { authorsOf } from './certification/submission.ts';
import type { Event } from './events.ts';
import { must, type State } from './state.ts';

/**
 * A stored event as today's code would have written it, given the state before it. The log itself never changes.
 * Format 1 names no rules, and leaves some conclusions to its reader.
 */
export function upgraded(state: State, event: Event): Event[] {
  switch (event.type) {
    case 'campaign_created':
      return [
        {
          ...event,
          origin: { ...event.origin, rules: event.origin.rules ?? 1 },
          policy: { ...HARNESS_ORDER, ...event.policy },
        },
      ];
    case 'policy_changed':
      return [{ ...event, policy: { ...HARNESS_ORDER, ...event.policy } }];
    case 'job_opened': {
      const { role, given } = event.job;
      if (role !== 'tactician' || !given.task || 'terms' in given.task) return [event];
      const task = { ...given.task, terms: { opens: !given.lean?.text.includes('\nimport Statement\n') } };
      return [{ ...event, job: { ...event.job, given: { ...given, task } } }];
    }
    case 'call_finished':
      if (event.reading.rules) return [event];
      return [{ ...event, reading: { ...event.reading, rules: 1 } }, ...negationClaimedIn(state, event)];
    case 'proof_submitted': {
      const { proof } = event;
      if (proof.rules) return [event];
      const steps = proof.steps.map((step) =>
        /^Part \d+ of one continuous text;/.test(step.statement) ? { ...step, isProse: true } : step,
      );
      return [{ ...event, proof: { ...proof, steps, rules: 1, authors: authorsOf(steps) } }];
    }
    case 'claim_certified': {
      const { id, proofId, status } = event;
      return [status ? event : { ...certificateFor(state, must(state.proofs, proofId)), id }];
    }
    case 'claim_retracted':
      return [event.suspended ? event : { ...event, suspended: dependentsOf(state, event.id) }];
    default:
      return [event];
  }
}

import { holdOf, isExhausted } from '../attack/progress.ts';
import { attemptsThisRound, type Claim } from '../model/claim.ts';
import { field, verdictOf } from '../model/job.ts';
import { jobsOf, type State } from '../state.ts';

interface StallTest {
  name: string;
  holds: boolean;
}

/** A stall is all four. Code declares it; no model is asked. */
function stallTests(state: State, claim: Claim): StallTest[] {
  const attempts = attemptsThisRound(claim);
  const suggestsFalsity = jobsOf(state, 'refuter', claim.id).some((job) => {
    const verdict = verdictOf(job);
    return job.status === 'open' || (verdict?.outcome === 'near-miss' && field(verdict, 'suggests') !== 'truth');
  });
  return [
    { name: 'No source is still wanted', holds: state.requests.open().length === 0 },
    {
      name: 'Every top plan is dead',
      holds: isExhausted(state, claim) && holdOf(state, claim) === 'no-progress',
    },
    { name: 'No near-miss suggests that it is false', holds: !suggestsFalsity },
    { name: 'Two cycles are done', holds: new Set(attempts.map(({ cycle }) => cycle)).size >= 2 },
  ];
}

export function isStalled(state: State, claim: Claim): boolean {
  return stallTests(state, claim).every((test) => test.holds);
}

export function stallText(state: State, claim: Claim): string {
  return stallTests(state, claim)
    .map(({ name, holds }) => `${name}: ${holds ? 'yes' : 'no'}`)
    .join('\n');
}

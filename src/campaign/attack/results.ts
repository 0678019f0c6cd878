import { clip, paragraphs } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { ATTEMPTS_BEFORE_REPORTING, REPORTED_LEMMAS } from '../limits.ts';
import type { Claim, KeptLemma } from '../model/claim.ts';
import type { Material } from '../model/job.ts';
import { readSelection } from '../replies.ts';
import { familyOf } from './family.ts';
import { lemmaEvents, unrefereedLemmas } from './lemmas.ts';

const OFFERED = { results: 24, characters: 4000 };

function offer(results: KeptLemma[]): Material {
  const offered = results.slice(-OFFERED.results);
  return {
    text: paragraphs(...offered.map(({ id, statement }) => `### ${id}\n${clip(statement, OFFERED.characters)}`)),
    ids: offered.map(({ id }) => id),
  };
}

/** A later result is often a lesser one, so where not all can be refereed, a model chooses. Nothing while it does. */
function bestResults(agenda: Agenda, claim: Claim): string[] | undefined {
  const { state } = agenda;
  const results = familyOf(state, claim)
    .flatMap(({ id }) => state.lemmas.of(id))
    .filter(({ isResult }) => isResult)
    .sort((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)));
  if (results.length <= REPORTED_LEMMAS) return results.map(({ id }) => id).reverse();
  const unheard = (): KeptLemma[] => unrefereedLemmas(state).filter(({ id }) => results.some((one) => one.id === id));
  // One choice for each state of knowledge, or the results that it passed over would be offered until none was left.
  const key = `selector/${claim.id}/up-to-${results.at(-1)?.id}`;
  if (state.jobs.get(key)?.status !== 'done' && unheard().length === 0) return [];
  const job = agenda.job({
    key,
    role: 'selector',
    label: `Choose the best results on ${claim.id}`,
    claimId: claim.id,
    given: () => ({ results: offer(unheard()) }),
  });
  return job && readSelection(job.steps, job).slice(0, REPORTED_LEMMAS);
}

/** Before work on a statement stops, its best results go to the referees. Returns whether all have gone. */
export function reportLemmas(agenda: Agenda, claim: Claim): boolean {
  const { state } = agenda;
  const best = bestResults(agenda, claim);
  if (!best) return false;
  const usable = best.length > 0 ? unrefereedLemmas(state) : [];
  const next = best.flatMap((id) => usable.filter((lemma) => lemma.id === id))[0];
  if (next) agenda.record(...lemmaEvents(state, next));
  return !next;
}

/** Goals can take hours, and the person should not find nothing certified meanwhile. Doubling keeps the referees' share small. */
export function reportInPassing(agenda: Agenda, claim: Claim): void {
  const attempts = familyOf(agenda.state, claim).flatMap((one) =>
    one.attempts.filter(({ cycle, ended }) => cycle && ended),
  );
  if (attempts.length < ATTEMPTS_BEFORE_REPORTING) return;
  const key = `reported/${claim.id}/${Math.floor(Math.log2(attempts.length / ATTEMPTS_BEFORE_REPORTING))}`;
  if (agenda.isDone(key) || !reportLemmas(agenda, claim)) return;
  const text = `${claim.id} and its goals have had ${attempts.length} attempts`;
  agenda.record({ type: 'noted', key, claimId: claim.id, text });
}

import type { Agenda } from '../agenda.ts';
import { citingAs } from '../attack/steps.ts';
import { handIn } from '../certification/submission.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { must, type State } from '../state.ts';
import { latestOf } from './model.ts';

/** By the id that its old proof cites, what stands there today. */
function citedToday(state: State, { oldProofId }: Claim): [string, Claim][] {
  const cited = state.proofs.get(oldProofId ?? '')?.cites.flatMap((id) => state.claims.get(id) ?? []) ?? [];
  return cited.map((claim) => [claim.id, latestOf(state, claim)]);
}

/** No Prover is paid while an old proof may yet do: that is, while all that it cites is certified or being heard again. */
export function awaitsOldProof(state: State, claim: Claim, above: string[] = []): boolean {
  const isComing = (cited: Claim): boolean =>
    cited.status === 'open' &&
    (cited.attempts.some(({ cycle, ended }) => !cycle && !ended) || awaitsOldProof(state, cited, [...above, claim.id]));
  if (!claim.oldProofId || above.includes(claim.id)) return false;
  return citedToday(state, claim).every(([, cited]) => isCitable(cited) || isComing(cited));
}

/** The proof that a claim had before an amendment starts at zero, once all that it cites is certified again. */
export function sendOldProof(agenda: Agenda, claim: Claim): void {
  const { state } = agenda;
  const cited = citedToday(state, claim);
  if (!claim.oldProofId || agenda.change || !cited.every(([, today]) => isCitable(today))) return;
  const { steps, cites, own, answer, works } = must(state.proofs, claim.oldProofId);
  const names = new Map(cited.flatMap(([old, { id }]) => (old === id ? [] : [[old, id] as const])));
  const renamed = steps.map((step) => {
    const named = [...names.keys()].filter((old) => step.argument.includes(old));
    const statement = step.kind === 'verdict' ? (answer ?? '') : step.statement;
    return { ...step, statement, uses: [...new Set([...step.uses, ...named])] };
  });
  const alsoCites = cites.map((id) => names.get(id) ?? id);
  agenda.record(
    { type: 'old_proof_sent', id: claim.id },
    ...handIn(state, claim, { steps: citingAs(renamed, names), own, answer, works, alsoCites }),
  );
}

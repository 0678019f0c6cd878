import { oneLine } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { freeChecks } from '../certification/free-checks.ts';
import type { ProofStep } from '../certification/model.ts';
import { withAdmissionsOf } from '../certification/remarks.ts';
import { handIn } from '../certification/submission.ts';
import { inheritedCore } from '../contract/core.ts';
import type { Event } from '../events.ts';
import { nextId } from '../ids.ts';
import { type Claim, freshClaim, isCitable, type KeptLemma, type NewClaim } from '../model/claim.ts';
import { stepText } from '../model/job.ts';
import { rulesOf } from '../rules.ts';
import { campaignOf, must, type State } from '../state.ts';
import { claimsSaying, lineageOf, serves, wordingOf } from './family.ts';
import { citingAs, closureOf, provenLemma } from './steps.ts';

/** Its steps, with the lemma itself as their verdict. */
function proofOf({ statement, steps }: KeptLemma): ProofStep[] {
  const top = steps.findLast((step) => step.statement === statement);
  return [...steps.filter((step) => step !== top), ...(top ? [{ ...top, kind: 'verdict' as const }] : [])];
}

function claimOfLemma(state: State, { certifiedAs }: KeptLemma): Claim | undefined {
  return state.claims.get(certifiedAs ?? '');
}

/** Those that no referee has seen. One that shares a step with a rejected text is left out, or that text would get a second hearing. */
export function unrefereedLemmas(state: State): KeptLemma[] {
  const lemmas = state.lemmas.all();
  const rejected = lemmas.filter(({ certifiedAs }) => {
    const proofs = certifiedAs ? state.proofs.of(certifiedAs) : [];
    return proofs.some(({ status }) => status === 'rejected');
  });
  const originsOf = ({ steps }: KeptLemma): string[] => steps.flatMap(({ origins }) => origins);
  const tainted = new Set(rejected.flatMap(originsOf));
  const isCurrent = ({ claimId }: KeptLemma): boolean => state.claims.get(claimId)?.status !== 'superseded';
  return lemmas.filter(
    (lemma) => !lemma.certifiedAs && isCurrent(lemma) && !originsOf(lemma).some((origin) => tainted.has(origin)),
  );
}

/** The steps, with each kept lemma that they name, and were shown, among their `uses`. */
function withLemmasNamed(
  state: State,
  steps: ProofStep[],
  shown: string[],
): { steps: ProofStep[]; cited: KeptLemma[] } {
  const local = new Set(steps.map(({ id }) => id));
  const isKept = (id: string): boolean => !local.has(id) && shown.includes(id) && state.lemmas.get(id) !== undefined;
  const named = steps.map((step) => {
    const inProse = (stepText(step).match(/\bL\d+\b/g) ?? []).filter(isKept);
    return { ...step, uses: [...new Set([...step.uses, ...inProse])] };
  });
  const ids = new Set(named.flatMap(({ uses }) => uses).filter(isKept));
  return { steps: named, cited: [...ids].map((id) => must(state.lemmas, id)) };
}

/** The steps, made whole: a certified lemma is cited by its claim, and any other brings its own proof. */
function selfContained(state: State, written: ProofStep[], shown: string[]): ProofStep[] {
  const { steps, cited } = withLemmasNamed(state, written, shown);
  const certified = cited.filter((lemma) => isCitable(claimOfLemma(state, lemma)));
  const usable = new Set(cited.length > 0 ? unrefereedLemmas(state).map(({ id }) => id) : []);
  const brought = cited
    .filter((lemma) => !certified.includes(lemma))
    .flatMap((lemma) => {
      const { id, statement } = lemma;
      const open: ProofStep = { id, kind: 'lemma', proved: false, statement, argument: '', uses: [], origins: [] };
      return usable.has(id) ? provenLemma(open, proofOf(lemma)) : [open];
    });
  return [...brought, ...citingAs(steps, new Map(certified.map(({ id, certifiedAs = '' }) => [id, certifiedAs])))];
}

/** What a failed attempt proved and nobody has yet. `results` names the steps that its author gave as its achievement. */
export function lemmasToKeep(
  state: State,
  claim: Claim,
  written: ProofStep[],
  shown: string[],
  results: string[],
): KeptLemma[] {
  const candidates = written.filter(({ kind, argument, statement }) => kind === 'lemma' && argument && statement);
  if (candidates.length === 0) return [];
  const verdict = written.find(({ kind }) => kind === 'verdict');
  const admitted = written.map((step) => withAdmissionsOf(verdict, step));
  const steps = selfContained(state, admitted, shown);
  const mayCite = (id: string): boolean => shown.includes(id) || isCitable(state.claims.get(id));
  const unrefereed = unrefereedLemmas(state).filter(
    ({ claimId }) => must(state.claims, claimId).core.definitions === claim.core.definitions,
  );
  const known = new Set([...unrefereed, ...lineageOf(state, claim)].map(({ statement }) => wordingOf(statement)));
  const sent = new Set(state.lemmas.all().flatMap((lemma) => lemma.steps.map((step) => wordingOf(stepText(step)))));
  const kept: KeptLemma[] = [];
  for (const step of steps.filter(({ id, kind }) => kind === 'lemma' && candidates.some((one) => one.id === id))) {
    const { statement } = step;
    const closure = closureOf(steps, step);
    if (!closure || freeChecks(closure, mayCite, rulesOf(campaignOf(state))).length > 0) continue;
    if (known.has(wordingOf(statement)) || sent.has(wordingOf(stepText(step)))) continue;
    if (claimsSaying(state, statement, claim).some(({ status }) => status === 'frozen' || status === 'refuted'))
      continue;
    known.add(wordingOf(statement));
    const isResult = results.includes(step.id);
    kept.push({ id: nextId(state, 'L', kept.length), claimId: claim.id, statement, steps: closure, isResult });
  }
  return kept;
}

/** Sends a kept lemma to the referees: as a claim of its own, or as an earlier one that says the same. */
export function lemmaEvents(state: State, lemma: KeptLemma): Event[] {
  const { id, statement } = lemma;
  const parent = must(state.claims, lemma.claimId);
  const proof = { own: false, steps: proofOf(lemma) };
  const equals = claimsSaying(state, statement, parent);
  const standing = equals.find(
    (claim) => isCitable(claim) || claim.status === 'refuted' || (claim.kind === 'lemma' && claim.status === 'open'),
  );
  if (standing) return [{ type: 'lemma_submitted', id, claimId: standing.id }];
  const failed = equals.find((claim) => serves(claim) && (claim.status === 'rejected' || claim.status === 'set-aside'));
  if (failed) return [{ type: 'lemma_submitted', id, claimId: failed.id }, ...handIn(state, failed, proof)];
  const claim: NewClaim = {
    id: nextId(state, 'I'),
    kind: 'lemma',
    title: oneLine(statement, 70),
    statement,
    core: inheritedCore(parent),
    pinned: true,
    parentId: parent.id,
    attemptLimit: 0,
  };
  return [{ type: 'claim_added', claim, from: { lemmaId: id } }, ...handIn(state, freshClaim(claim, ''), proof)];
}

type Backed = { steps: ProofStep[]; shown: string[] } | { failure: string };

/** Has the kept lemmas that a proof cites refereed, side by side. Then gives the proof, citing what they became. */
export function withLemmasCertified(agenda: Agenda, written: ProofStep[], shown: string[]): Backed | undefined {
  const { state } = agenda;
  const { steps, cited } = withLemmasNamed(state, written, shown);
  const unsent = cited.find(({ certifiedAs }) => !certifiedAs);
  const isUsable = unsent && unrefereedLemmas(state).some(({ id }) => id === unsent.id);
  if (unsent && isUsable) return agenda.record(...lemmaEvents(state, unsent));
  if (unsent)
    return { failure: `It rests on the kept lemma ${unsent.id}, part of whose proof the referees have rejected.` };
  const claims = cited.map(({ certifiedAs = '' }) => must(state.claims, certifiedAs));
  if (claims.some(({ status }) => status === 'open')) return undefined;
  const failed = claims.find((claim): boolean => !isCitable(claim));
  if (failed)
    return {
      failure: `It rests on this kept lemma, which as ${failed.id} is ${failed.status}: ${failed.statement}\n\n${failed.reason}`,
    };
  const names = new Map(cited.map(({ id, certifiedAs = '' }) => [id, certifiedAs]));
  return { steps: citingAs(steps, names), shown: [...shown, ...names.values()] };
}

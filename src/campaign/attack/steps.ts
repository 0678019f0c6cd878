import { oneLine, paragraphs } from '../../text/format.ts';
import { argumentKeepingMarks } from '../certification/free-checks.ts';
import { admitsGap } from '../certification/marks.ts';
import type { ProofStep } from '../certification/model.ts';
import { isPartOfProof, markedRemarks, withRemarks } from '../certification/remarks.ts';
import { field, type Job, partsOf, type ReplyStep, toolRuns } from '../model/job.ts';
import type { State } from '../state.ts';

export function runsNamedBy(job: Job, step: ReplyStep): ReturnType<typeof toolRuns> {
  const numbers = field(step, 'run').match(/\d+/g)?.map(Number) ?? [];
  return toolRuns(job).filter((run) => run.name === 'python' && numbers.includes(run.number));
}

/** The scripts that a step names, with what Belay saw them print. A model's own word for an output is never attached. */
function runsOf(state: State, job: Job, step: ReplyStep): ProofStep['runs'] {
  const runs = runsNamedBy(job, step).map((run) => ({
    script: run.input,
    output: state.tasks.get(run.key)?.result?.text ?? '',
  }));
  return runs.length > 0 ? runs : undefined;
}

/** The steps, citing by its new name whatever has one. Their prose keeps the old names, so each says what these stand for. */
export function citingAs(steps: ProofStep[], names: Map<string, string>): ProofStep[] {
  return steps.map((step) => {
    const key = step.uses.flatMap((id) => (names.has(id) ? [`${id} is ${names.get(id)}`] : [])).join(', ');
    const uses = [...new Set(step.uses.map((id) => names.get(id) ?? id))];
    return key ? { ...step, uses, argument: paragraphs(step.argument, `(Here ${key}.)`) } : step;
  });
}

/** A quotation that Belay found is a source card. Any other is an assumption, whatever its author says. */
function quotationsOf(state: State, job: Job): { cards: Map<string, string>; assumed: ProofStep[] } {
  const cards = new Map<string, string>();
  const assumed: ProofStep[] = [];
  for (const step of partsOf(job, 'card').filter(({ kind }) => kind === 'idea')) {
    const card = state.cards.all().find(({ origin }) => origin === step.id);
    if (card) cards.set(step.local, card.id);
    else if (job.steps.some(({ uses }) => uses.includes(step.local))) {
      const mark = `[SOURCE-BLOCKED: ${oneLine(field(step, 'source').replace(/[[\]]/g, ''), 300)}]`;
      const statement = step.statement || field(step, 'quote');
      assumed.push({
        id: step.local,
        kind: 'lemma',
        proved: true,
        statement,
        argument: paragraphs(step.argument, mark),
        uses: [],
        origins: [step.id],
      });
    }
  }
  return { cards, assumed };
}

/** The proof in a reply, with its verdict last. */
export function proofStepsOf(state: State, job: Job): ProofStep[] {
  const { cards, assumed } = quotationsOf(state, job);
  const written = job.steps.filter(isPartOfProof).map((step) =>
    withRemarks(
      {
        id: step.local,
        kind: step.kind,
        proved: step.kind === 'verdict' || step.status === 'proved',
        statement: step.statement,
        argument: step.argument,
        uses: step.uses,
        origins: [step.id],
        runs: runsOf(state, job, step),
      },
      markedRemarks(job, step),
    ),
  );
  const steps = [...assumed, ...citingAs(written, cards)];
  const remarks = new Set(job.steps.filter((step) => step.kind === 'idea').map((step) => step.local));
  const own = new Set(steps.map((step) => step.id));
  const cleaned = steps.map((step) => ({ ...step, uses: step.uses.filter((id) => own.has(id) || !remarks.has(id)) }));
  return withVerdictLast(
    cleaned.filter((step) => step.kind !== 'verdict'),
    cleaned.findLast((step) => step.kind === 'verdict'),
  );
}

function withVerdictLast(steps: ProofStep[], verdict: ProofStep | undefined): ProofStep[] {
  if (!verdict) return steps;
  const taken = new Set(steps.map((step) => step.id));
  let id = verdict.id;
  for (let number = steps.length + 1; taken.has(id); number++) id = String(number);
  return [...steps, { ...verdict, id }];
}

/** The proof after a Reviser's reply, which holds only what changes. A replaced computation keeps its captured runs, unless it names new ones. */
export function revisedSteps(state: State, earlier: ProofStep[], job: Job): ProofStep[] {
  // What a remark assumed stays with each step that is left as it was. Triage is asked about each mark that ends here.
  const proof = earlier.map((step) =>
    withRemarks({ ...step, remarks: undefined }, step.remarks?.filter((remark) => !admitsGap(remark)) ?? []),
  );
  const removed = new Set(job.steps.filter((step) => step.status === 'superseded').map((step) => step.local));
  const changes = proofStepsOf(state, job);
  const written = new Map(changes.filter((step) => step.kind !== 'verdict').map((step) => [step.id, step]));
  const kept = proof
    .filter((step) => step.kind !== 'verdict' && (!removed.has(step.id) || written.has(step.id)))
    .map((step): ProofStep => {
      const rewritten = written.get(step.id) ?? step;
      return {
        ...rewritten,
        runs: rewritten.runs ?? step.runs,
        isProse: step.isProse && rewritten.statement === step.statement,
      };
    });
  const added = [...written.values()].filter((step) => !kept.some(({ id }) => id === step.id));

  // A new step goes before the first that uses it.
  for (const step of added) {
    const user = kept.findIndex(({ uses }) => uses.includes(step.id));
    kept.splice(user < 0 ? kept.length : user, 0, step);
  }
  const before = proof.find((step) => step.kind === 'verdict');
  const after = changes.find((step) => step.kind === 'verdict');
  const uses = after?.uses.length
    ? after.uses
    : (before?.uses ?? []).filter((id) => !removed.has(id) || written.has(id));
  const rewritten = after && (argumentKeepingMarks(after, '') || !before || written.has(before.id));
  const verdict = rewritten ? { ...after, id: before?.id ?? after.id, runs: after.runs ?? before?.runs } : before;
  return withVerdictLast(kept, verdict && withRemarks({ ...verdict, uses }, after?.remarks ?? []));
}

/** Puts a lemma's own proof in the place of the open lemma. The lemma's statement stays as the sketch pinned it. */
export function provenLemma(lemma: ProofStep, proof: ProofStep[]): ProofStep[] {
  const restated = proof.find((step) => step.kind !== 'verdict' && step.id === lemma.id);
  const closing = [restated, proof.find((step) => step.kind === 'verdict')].filter((step) => step !== undefined);
  const helpers = proof.filter((step) => !closing.includes(step));
  const names = new Map(helpers.map(({ id }) => [id, id.startsWith(`${lemma.id}.`) ? id : `${lemma.id}.${id}`]));
  const renamed = (uses: string[]): string[] => uses.map((id) => names.get(id) ?? id);
  const runs = closing.flatMap((step) => step.runs ?? []);
  const changed = [...names].filter(([from, to]) => from !== to).map(([from, to]) => `${from} is ${to}`);
  const key = changed.length > 0 ? `\n\n(In the proof of step ${lemma.id}, step ${changed.join(', step ')}.)` : '';
  return [
    ...helpers.map((step) => ({ ...step, id: names.get(step.id) ?? step.id, uses: renamed(step.uses) })),
    {
      ...lemma,
      proved: restated?.proved ?? true,
      argument:
        closing
          .map((step) => argumentKeepingMarks(step, lemma.statement))
          .filter(Boolean)
          .join('\n\n') + key,
      uses: [...new Set([...lemma.uses, ...renamed(closing.flatMap((step) => step.uses))])].filter(
        (id) => id !== lemma.id,
      ),
      remarks: [lemma, ...closing].flatMap(({ remarks = [] }) => remarks),
      origins: closing.flatMap((step) => step.origins),
      runs: runs.length > 0 ? runs : undefined,
    },
  ];
}

/** A step with all that it uses, in the proof's order, or nothing when any of that is unproved. */
export function closureOf(steps: ProofStep[], top: ProofStep): ProofStep[] | undefined {
  const byId = new Map(steps.map((step) => [step.id, step]));
  const found = new Set([top]);
  for (const step of found) for (const id of step.uses) found.add(byId.get(id) ?? step);
  return [...found].every((step) => step.proved) ? steps.filter((step) => found.has(step)) : undefined;
}

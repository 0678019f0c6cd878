import { sharedAudit } from '../audit/shared.ts';
import { macrosAgreedByAll } from '../campaign/amend/macros.ts';
import type { RoleName } from '../campaign/model/role.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import type { RunRecord } from '../record/types.ts';
import type { Store } from '../store/store.ts';
import { paragraphs } from '../text/format.ts';
import type { Block, Page, Section } from './html/types.ts';
import { overviewOf } from './overview.ts';
import { claimBlock } from './page-claims.ts';
import { isHint } from './record/builder.ts';
import { isTeamRun } from './record/index.ts';
import { caveatsOf, type Result, spentText, standingOfConjecture } from './results.ts';
import { reviewSections } from './review/page.ts';

const FROZEN_MEANS =
  'Frozen means that five model referees, each blind to the others, passed the proof. That is evidence, not a guarantee.';

const WORDS = `- **Contract**: a statement's exact wording, with its definitions. Each statement has its own, and its referees judge by that one.
- **root**: the conjecture itself. A **rung** is a special case on the way to it, and a **weakening** is a weaker statement.
- **frozen**: passed five times by model referees. **conditional**: the same, but it assumes something that nobody has checked.
- **open**: not decided. **set-aside**: work on it has stopped, with nothing decided.
- **refuted**: a counterexample passed the referees. **rejected**: the proof did not, which says nothing of the statement.
- **retracted**: withdrawn after it had passed. **suspended**: it rests on a retracted result. **superseded**: an amendment replaced it.
- **pass**: one referee's reading. **Triage**: a model that rules whether a referee's finding stands.
- **R**: the director of the run, which briefs the agents and receives what they write. A1, A2 and so on are the agents.`;

function resultBlock(result: Result): Block {
  const { claim, proof } = result;
  return {
    heading: `${claim.id} (${claim.status}): ${claim.title}`,
    text: paragraphs(claim.statement, ...caveatsOf(result)),
    links: [
      { to: claim.id, label: 'Contract and backing' },
      { to: proof.id, label: 'Proof' },
      { to: `${proof.id}-reports`, label: "Referees' reports" },
    ],
  };
}

function textsOf(state: State): Pick<Page, 'outcome' | 'sections'> {
  const { posed, mode } = campaignOf(state);
  if (mode === 'imported') return { sections: [] };
  const { claims, results } = overviewOf(state);
  const certified = new Map(results.map((result) => [result.claim, result]));
  const isReview = mode === 'review';
  // A review poses no problem, and has a chain only where something went to five referees.
  const opening: Section[] = isReview
    ? reviewSections(state)
    : [
        { heading: 'Results', note: FROZEN_MEANS, blocks: results.toReversed().map(resultBlock) },
        { heading: 'Problem', note: `Spent: ${spentText(state)}.`, blocks: [{ heading: 'As posed', text: posed }] },
      ];
  const sections: Section[] = [
    ...opening,
    {
      heading: 'Chain',
      note: 'Every statement that was worked on, with its own Contract, its proofs and the reports on them.',
      blocks: claims
        .filter((claim) => !isReview || claim.kind !== 'root')
        .map((claim) => claimBlock(state, claim, claims, certified.get(claim))),
    },
    {
      heading: 'Sources',
      blocks: state.cards
        .all()
        .map(({ id, citation, text }) => ({ id, heading: `${id}: ${citation}`, text, folded: true })),
    },
    { heading: 'Words', blocks: [{ heading: 'What the words on this page mean', text: WORDS }] },
  ];
  const tally = results.length === 0 ? ' No result has passed the referees.' : '';
  return {
    outcome: isReview ? undefined : standingOfConjecture(state, results) + tally,
    sections: sections.filter(({ blocks }) => blocks.length > 0),
  };
}

/** The person's hints, and the answers to their questions, are not for a co-author. No proof rests on them. */
function withoutPrivate({ messages, steps }: RunRecord, roles: Record<string, RoleName>): RunRecord {
  const isShown = (lane: string): boolean => roles[lane] !== 'colleague' && roles[lane] !== 'explainer';
  return {
    messages: messages.filter(({ from, to }) => isShown(from) && isShown(to)),
    steps: steps.filter((step) => isShown(step.lane) && !isHint(step)),
  };
}

/** All that the HTML export shows of a campaign. */
export async function pageOf(store: Store): Promise<Page> {
  const { made, violations } = await sharedAudit(store, (whole) =>
    store.snapshot((state) => {
      const { name, mode } = campaignOf(state);
      // In a team's record a lane is a seat, not a call.
      const roles = isTeamRun(state) ? {} : Object.fromEntries(state.calls.all().map(({ id, role }) => [id, role]));
      // Where R is a model, all of its steps are its own, whatever they say.
      const record = mode === 'imported' || isTeamRun(state) ? whole : withoutPrivate(whole, roles);
      return { title: name, macros: macrosAgreedByAll(state), record, roles, ...textsOf(state) };
    }),
  );
  return { ...made, violations };
}

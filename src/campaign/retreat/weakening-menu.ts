import { paragraphs, titled } from '../../text/format.ts';
import type { Agenda, GatePage } from '../agenda.ts';
import { inheritedCore } from '../contract/core.ts';
import { claimKey, nextId } from '../ids.ts';
import { ONE_RUNG, rungServedBy } from '../ladder/rungs.ts';
import { ATTEMPTS_PER_ROUND, DEPTH_WITHOUT_ASKING } from '../limits.ts';
import type { Errand } from '../model/campaign.ts';
import { type Claim, depthOf, type NewClaim, type Weakening } from '../model/claim.ts';
import type { ChoiceId } from '../model/gate.ts';
import { type Job, verdictOf } from '../model/job.ts';
import type { RoleName } from '../model/role.ts';
import { outcomeOf, readMenu } from '../replies.ts';
import { must, type State } from '../state.ts';
import { pool } from './pool.ts';
import { isStalled, stallText } from './stall.ts';

/** The choice that takes a candidate as an easier rung, though retreat is on offer. */
const asRung = ({ id }: Weakening): ChoiceId<'weakening'> => `${id}-rung`;

type Proposal = Pick<Weakening, 'title' | 'statement' | 'axis' | 'givesUp' | 'evades' | 'doesNotEstablish'>;

export function weakenedClaim(state: State, parent: Claim, weakening: Proposal, addsDepth: boolean): NewClaim {
  const { title, statement, axis, givesUp, evades } = weakening;
  const doesNotEstablish = weakening.doesNotEstablish || `the statement that it weakens (${parent.id})`;
  return {
    id: nextId(state, 'I'),
    kind: 'weakening',
    title,
    statement,
    core: inheritedCore(parent),
    pinned: false,
    parentId: parent.id,
    descent: { depth: depthOf(parent) + (addsDepth ? 1 : 0), axis, givesUp, evades, doesNotEstablish },
    attemptLimit: ATTEMPTS_PER_ROUND,
  };
}

/** Sideways before down: untried siblings of a failed weakening, then the rest of its menu, then this claim's own. */
function candidatesFor(state: State, claim: Claim, job: Job): (Weakening & { relation: string })[] {
  const untried = (id: string): Weakening[] =>
    state.weakenings.of(id).filter((one) => !one.attemptedAs && !one.discarded);
  const self = state.weakenings.of(claim.parentId ?? '').find((one) => one.attemptedAs === claim.id);
  const earlier = self ? untried(self.claimId).filter((one) => !one.implies.includes(self.id)) : [];
  const isBelow = (one: Weakening): boolean => self?.implies.includes(one.id) === true;
  const own = untried(claim.id);
  return [
    ...earlier.filter((one) => !isBelow(one)).map((one) => ({ ...one, relation: `sibling of ${claim.id}` })),
    ...earlier.filter(isBelow).map((one) => ({ ...one, relation: 'from an earlier menu' })),
    ...own.filter((one) => one.sourceJob === job.id).map((one) => ({ ...one, relation: `below ${claim.id}` })),
    ...own.filter((one) => one.sourceJob !== job.id).map((one) => ({ ...one, relation: 'from the pool' })),
  ];
}

function implicationOrder(candidates: Weakening[]): string {
  const lines = candidates
    .filter((one) => one.implies.length > 0)
    .map((one) => `${one.id} ⇒ ${one.implies.join(', ')}`);
  const strongest = candidates.filter((one) => !candidates.some((other) => other.implies.includes(one.id)));
  return [...lines, `Implied by no other candidate: ${strongest.map((one) => one.id).join(', ')}`].join('\n');
}

function menuPage(state: State, claim: Claim, job: Job, mayRetreat: boolean): GatePage<'weakening'> {
  const candidates = candidatesFor(state, claim, job);
  const verdict = verdictOf(job);
  const leadsTo: RoleName[] = ['drafter', 'scout', 'strategist', 'prover', ...ONE_RUNG];
  const discarded = state.weakenings.of(claim.id).filter((one) => one.discarded && one.sourceJob === job.id);
  return {
    kind: 'weakening',
    claimId: claim.id,
    question: mayRetreat ? `Retreat from ${claim.id} to which weakening?` : `Put which easier rung below ${claim.id}?`,
    evidence: [
      { heading: 'The obstruction', text: claim.obstruction ?? '' },
      { heading: "The Weakener's advice", text: verdict?.argument ?? '' },
      { heading: 'Implication order, as the Weakener gives it', text: implicationOrder(candidates) },
      ...candidates.map((one) => ({
        heading: `${one.id}: ${one.title} (${one.sourceJob === job.id ? `candidate ${one.local}; ` : ''}${one.axis}; ${one.relation})`,
        text: paragraphs(
          one.statement,
          titled('Gives up:', one.givesUp),
          titled('Evades it because:', one.evades),
          one.assessment,
        ),
      })),
      { heading: 'Discarded', text: paragraphs(...discarded.map((one) => `${one.title}: ${one.assessment}`)) },
      { heading: 'The four tests of a stall', text: stallText(state, claim) },
    ].filter(({ text }) => text),
    choices: [
      ...candidates.map((one) => ({
        id: one.id,
        label: `${mayRetreat ? 'Retreat to' : 'Easier rung'}: ${one.title}`,
        leadsTo,
      })),
      ...(mayRetreat && claim.kind === 'rung' ? candidates : []).map((one) => ({
        id: asRung(one),
        label: `Easier rung, at the same depth: ${one.title}`,
        leadsTo,
      })),
      { id: 'again', label: 'Ask for another menu', needsNote: 'the axis to try', leadsTo: ['weakener'] },
      { id: 'none', label: 'Weaken nothing' },
    ],
    recommended: outcomeOf('weakener', job) === 'against' ? 'none' : (candidates[0]?.id ?? 'none'),
  };
}

function isWorthTheDepth(agenda: Agenda, key: string, weaker: NewClaim): boolean | undefined {
  const depth = weaker.descent?.depth ?? 0;
  if (depth <= DEPTH_WITHOUT_ASKING) return true;
  const answer = agenda.gate(`depth/${key}`, () => ({
    kind: 'depth',
    claimId: weaker.parentId,
    question: `This would be retreat number ${depth}. Is the statement still worth proving?`,
    evidence: [
      { heading: weaker.title, text: weaker.statement },
      { heading: 'It would not establish', text: weaker.descent?.doesNotEstablish ?? '' },
    ],
    choices: [
      { id: 'stop', label: 'No: stop here, and keep the barrier as the result' },
      { id: 'descend', label: 'Yes: go down', leadsTo: ONE_RUNG },
    ],
    recommended: 'stop',
  }));
  return answer && answer.choice === 'descend';
}

/** Runs the Weakener and its gate. Only the person chooses; a menu whose choice has run its course gives way to a new one. */
export function offerWeakenings(agenda: Agenda, claim: Claim, errand?: Errand): 'chosen' | 'declined' | undefined {
  const { state } = agenda;
  const occasion = errand ? `called-${errand.id}` : `round-${claim.round}`;
  const mayRetreat = errand !== undefined || isStalled(state, claim);
  const notes: string[] = [];
  for (let menu = 1; ; menu++) {
    const key = `${claimKey(claim)}/${occasion}/menu-${menu}`;
    const job = agenda.job({
      key: `weakener/${key}`,
      role: 'weakener',
      label: `Find weakenings of ${claim.id}`,
      claimId: claim.id,
      given: () => ({ note: { text: paragraphs(...notes) } }),
    });
    if (!job) return undefined;
    const { candidates, obstruction } = readMenu(job);
    if (!pool(agenda, claim, job.id, candidates, obstruction)) return undefined;
    const answer = agenda.gate(`weakening/${key}`, () => menuPage(state, claim, job, mayRetreat));
    if (!answer) return undefined;
    if (answer.choice === 'none') return 'declined';
    notes.push(answer.note);
    if (answer.choice === 'again') continue;

    const rung = state.weakenings.all().find((one) => asRung(one) === answer.choice);
    const chosen = rung ?? must(state.weakenings, answer.choice);
    if (chosen.attemptedAs && !errand) continue;
    if (chosen.attemptedAs) return 'chosen';
    const parent = must(state.claims, chosen.claimId);
    const weaker = weakenedClaim(state, parent, chosen, mayRetreat && !rung);
    const worthIt = isWorthTheDepth(agenda, key, weaker);
    if (!worthIt) return worthIt === false ? 'declined' : undefined;
    const isSideways = parent.id !== claim.id && claim.status === 'open';
    agenda.record(
      {
        type: 'claim_added',
        claim: weaker,
        before: rungServedBy(state, claim),
        from: { weakeningId: chosen.id },
      },
      ...(isSideways
        ? [
            {
              type: 'claim_closed',
              id: claim.id,
              status: 'set-aside',
              reason: claim.obstruction ?? 'It resisted',
            } as const,
          ]
        : []),
    );
    return undefined;
  }
}

import { paragraphs, plural } from '../../text/format.ts';
import type { Agenda, Offer } from '../agenda.ts';
import { deadPlansText, refuterReports } from '../attack/briefing.ts';
import { familyOf } from '../attack/family.ts';
import { hintEvents } from '../attack/hints.ts';
import { notebookText } from '../attack/notebook.ts';
import { type Hold, wavesOf } from '../attack/progress.ts';
import { claimKey } from '../ids.ts';
import { FRUITLESS_WAVES } from '../limits.ts';
import type { Claim } from '../model/claim.ts';
import type { Evidence } from '../model/gate.ts';
import { gateFor, type State } from '../state.ts';
import { stallText } from './stall.ts';

const keyOf = (claim: Claim): string => `read-through/${claimKey(claim)}/round-${claim.round}`;
const passingKey = (claim: Claim): string => `${keyOf(claim)}/in-passing`;

function story(state: State, claim: Claim): Evidence[] {
  const family = familyOf(state, claim);
  const below = family
    .slice(1)
    .map(({ id, kind, status, statement }) => `${id}, a ${kind}, is ${status}: ${statement}`);
  const kept = family.flatMap(({ id }) => state.lemmas.of(id)).filter(({ certifiedAs }) => !certifiedAs);
  return [
    { heading: claim.id, text: claim.statement },
    { heading: 'Its goals and lemmas', text: paragraphs(...below) },
    { heading: 'Why each attempt ended', text: deadPlansText(claim) },
    {
      heading: 'Lemmas kept, not refereed (`belay certify` sends one to the referees)',
      text: paragraphs(...kept.map(({ id, statement }) => `${id}: ${statement}`)),
    },
    { heading: 'The Refuter', text: refuterReports(state, claim).text },
    { heading: 'Experiments', text: notebookText(state, family) },
  ].filter(({ text }) => text);
}

/** After two waves the person is invited to read. The work does not wait for the answer. */
export function readInPassing(agenda: Agenda, claim: Claim): undefined {
  if (wavesOf(claim).length <= FRUITLESS_WAVES) return;
  const key = passingKey(claim);
  const answer = agenda.gate(key, () => ({
    kind: 'read-through',
    claimId: claim.id,
    question: `${claim.id} is not proved after two waves, but there is progress, so work goes on. Read what happened?`,
    evidence: story(agenda.state, claim),
    choices: [
      { id: 'go-on', label: 'Let it go on; a note becomes a hint' },
      { id: 'hold', label: 'Stop after this wave, and ask me what next' },
    ],
    recommended: 'go-on',
  }));
  if (answer && !agenda.isDone(key))
    agenda.record(
      { type: 'noted', key, text: `You have read through ${claim.id}`, claimId: claim.id },
      ...hintEvents(agenda.state, answer.note, claim.id),
    );
}

export function isHeldByPerson(state: State, claim: Claim): boolean {
  return gateFor(state, passingKey(claim))?.answer?.choice === 'hold';
}

const OFFERS = {
  goOn: { id: 'go-on', label: 'Go on, with as many waves and as much money again', leadsTo: ['prover'] },
  weaken: { id: 'weaken', label: 'Call the Weakener', leadsTo: ['weakener'] },
  hint: {
    id: 'hint',
    label: 'Try again with a hint',
    needsNote: 'the hint',
    leadsTo: ['strategist', 'prover', 'prover', 'prover'],
  },
  setAside: { id: 'set-aside', label: 'Set it aside; it stays open in the record' },
} satisfies Record<string, Offer<'read-through'>>;

/** Work has stopped, and the person reads what happened. Returns whether they want it weakened. */
export function readThrough(agenda: Agenda, claim: Claim, hold: Hold | 'asked'): boolean {
  const { state, campaign } = agenda;
  const resisted = `resisted ${plural(claim.attempts.length, 'attempt')}`;
  const cause = {
    'no-progress': `has ${resisted}`,
    waves: `has had ${plural(wavesOf(claim).length, 'wave')}, which is its limit`,
    share: 'has spent its share of the cap',
    asked: 'waits, as you asked',
  }[hold];
  const mayWeaken = campaign.ladderApproved && campaign.ladder.includes(claim.id);
  const isStuck = hold === 'no-progress';
  const answer = agenda.gate(keyOf(claim), () => ({
    kind: 'read-through',
    claimId: claim.id,
    question: `${claim.id} ${cause}. Read what happened; what next?`,
    evidence: [
      ...story(state, claim),
      ...(mayWeaken ? [{ heading: 'The four tests of a stall', text: stallText(state, claim) }] : []),
    ],
    choices: [...(isStuck ? [] : [OFFERS.goOn]), ...(mayWeaken ? [OFFERS.weaken] : []), OFFERS.hint, OFFERS.setAside],
    recommended: isStuck ? 'weaken' : 'go-on',
  }));
  if (answer?.choice === 'hint' || answer?.choice === 'go-on') {
    const reason = answer.choice === 'hint' ? 'you gave a hint' : 'you let it go on';
    agenda.record(...hintEvents(state, answer.note, claim.id), { type: 'claim_revived', id: claim.id, reason });
  }
  if (answer?.choice === 'set-aside')
    agenda.record({ type: 'claim_closed', id: claim.id, status: 'set-aside', reason: `It ${resisted}` });
  return answer?.choice === 'weaken';
}

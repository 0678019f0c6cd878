import { diffArrays } from 'diff';
import { BadInput } from '../../errors.ts';
import { oneLine, paragraphs, plural, titled } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Agenda, GatePage } from '../agenda.ts';
import { liveProofOf } from '../certification/dependencies.ts';
import { reviewOf } from '../certification/review.ts';
import { claimNamed } from '../commands/lookup.ts';
import { coreText, parseCore, partsChanged } from '../contract/core.ts';
import type { Event } from '../events.ts';
import { PASSES } from '../limits.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import type { RoleName } from '../model/role.ts';
import { campaignOf, gateFor, must, type State } from '../state.ts';
import { type Amendment, type ContractAmended, latestOf } from './model.ts';
import { amendmentEvent } from './plan.ts';

const MAX_CONTRACT_CHARACTERS = 1_000_000;
const MAX_DIFF_EDITS = 500;

function amendable(state: State, name: string): Claim {
  const claim = claimNamed(state, name);
  const { id, parentId, importId } = claim;
  const { mode } = campaignOf(state);
  const problem =
    (mode === 'review' && 'The statements of a review come from its paper; edit that, and review it again.') ||
    (!['ladder', 'prove', 'verify'].includes(mode) && `A ${mode} campaign has no Contract to amend.`) ||
    (claim.status === 'superseded' && `${id} is superseded; amend ${latestOf(state, claim).id} instead.`) ||
    (!claim.pinned && `${id} has no approved Contract yet; edit its draft at the Contract gate.`) ||
    (claim.kind === 'negation' && `${id} only denies ${parentId}; amend ${parentId} instead.`) ||
    (importId && `${id} is the imported ${importId}; amend it where it came from.`);
  if (problem) throw new BadInput(problem);
  return claim;
}

/** A statement's Contract, as the person edits it. A question goes without the answer that was certified. */
export function amendmentDraft(state: State, name: string): string {
  const { question, statement, core } = amendable(state, name);
  return coreText({ statement: question ?? statement, core });
}

/** An old proof goes to new referees, who would never learn of an objection that is still unheard. */
function unheardObjection(state: State, { superseded, reopened }: ContractAmended): string | undefined {
  for (const { id } of [...superseded, ...reopened]) {
    const claim = must(state.claims, id);
    const proof = liveProofOf(state, claim);
    if (claim.challenge) return `${id} is challenged`;
    const isUnread = isCitable(claim)
      ? proof && proof.externals.length > proof.externalsHeard
      : proof && reviewOf(state, proof).passes.some((pass) => pass.external && pass.state === 'reading');
    if (isUnread) return `an external verdict on ${id} is not yet ruled on`;
  }
  return undefined;
}

export function proposalEvents(state: State, name: string, edited: string): Event[] {
  const claim = amendable(state, name);
  if (edited.length > MAX_CONTRACT_CHARACTERS)
    throw new BadInput(`The edited Contract is over the limit of ${MAX_CONTRACT_CHARACTERS} characters; shorten it.`);
  const [drafted, changed] = [parseCore(amendmentDraft(state, name)), parseCore(edited)];
  const parts = partsChanged(drafted, changed).map(({ part }) => part);
  if (parts.length === 0)
    throw new BadInput(`This is the Contract of ${claim.id} as it stands; change something in it.`);
  // A part that was left alone keeps its very text, which printing it may have changed.
  const { statement, ...core } = {
    statement: claim.question ?? claim.statement,
    ...claim.core,
    ...Object.fromEntries(parts.map((part) => [part, part === 'statement' ? changed.statement : changed.core[part]])),
  };
  const amendment = { claimId: claim.id, statement, core };
  const objection = unheardObjection(state, amendmentEvent(state, amendment));
  if (objection) throw new BadInput(`${claim.id} cannot be amended while ${objection}; settle that first.`);
  return [{ type: 'amendment_proposed', amendment }];
}

/** If more would fall than the person was shown, they are asked again. */
function gateKey(state: State, { superseded, reopened }: ContractAmended): string {
  const { amendment, signature } = campaignOf(state);
  const falling = [...superseded, ...reopened].filter(({ id }) => isCitable(state.claims.get(id))).map(({ id }) => id);
  return `amendment/${amendment?.seq}/${shortHash(JSON.stringify([falling, signature]))}`;
}

function previewText(state: State, { id: amendedId, superseded, reopened, lemmas }: ContractAmended): string {
  const { signature, outcome } = campaignOf(state);
  const before = must(state.claims, amendedId).core.definitions;
  const named = (id: string): string =>
    `${id} (${must(state.claims, id).status}; ${oneLine(must(state.claims, id).title, 60)})`;
  const lines = [
    [...superseded, ...reopened].some(({ id }) => id === signature?.claimId) &&
      `Your signature falls: the conjecture is no longer ${outcome}.`,
    ...superseded.map(({ id, successor, oldProofId, isSetAside }) => {
      if (!successor) return `${named(id)} is superseded.`;
      const fate = oldProofId
        ? `${oldProofId} goes to the referees again`
        : isSetAside
          ? 'it is set aside'
          : 'it is open';
      const apart = must(state.claims, id).core.definitions === before ? '' : ' It keeps definitions of its own.';
      return `${named(id)} becomes ${successor.id}, and ${fate}.${apart}`;
    }),
    ...reopened.map(
      ({ id, oldProofId }) =>
        `${named(id)} rests on these. It is open again, and ${oldProofId} goes to the referees after them.`,
    ),
    lemmas.length > 0 && `${plural(lemmas.length, 'kept lemma')} will be read under the new Contract.`,
    'Work in hand on any of these stops. History stays.',
  ];
  return lines.filter(Boolean).join('\n');
}

/** Only the paragraphs that differ, since one changed word is lost in a page of definitions. */
function changeText(before: string, after: string): string {
  const changes = diffArrays(before.split(/\n\s*\n/), after.split(/\n\s*\n/), { maxEditLength: MAX_DIFF_EDITS });
  const differing = (side: 'removed' | 'added'): string =>
    paragraphs(...(changes ?? []).flatMap((change) => (change[side] ? change.value : [])));
  const [was, wouldBe] = changes ? [differing('removed'), differing('added')] : [before, after];
  const kept = (changes ?? []).flatMap(({ added, removed, value }) => (added || removed ? [] : value)).length;
  return paragraphs(
    titled(wouldBe ? 'It was:' : 'It would lose:', was),
    titled(was ? 'It would be:' : 'It would gain:', wouldBe),
    kept > 0 && `Unchanged: ${plural(kept, 'paragraph')}.`,
  );
}

function amendmentPage(state: State, amendment: Amendment, event: ContractAmended): GatePage<'amendment'> {
  const { id, question, statement, core } = must(state.claims, amendment.claimId);
  const again = [...event.superseded, ...event.reopened].filter(({ oldProofId }) => oldProofId);
  return {
    kind: 'amendment',
    claimId: id,
    question: `Amend the Contract of ${id}?`,
    evidence: [
      { heading: 'What would fall', text: previewText(state, event) },
      ...partsChanged({ statement: question ?? statement, core }, amendment).map(({ heading, before, after }) => ({
        heading: `Changed: ${heading}`,
        text: changeText(before, after),
      })),
    ],
    choices: [
      { id: 'amend', label: 'Amend it', leadsTo: Array<RoleName>(again.length * PASSES).fill('verifier') },
      { id: 'keep', label: 'Keep the Contract as it is' },
    ],
    recommended: 'amend',
  };
}

export function hearAmendment(agenda: Agenda): void {
  const { state, campaign } = agenda;
  const { amendment } = campaign;
  if (!amendment) return;
  const event = amendmentEvent(state, amendment);
  if (unheardObjection(state, event)) return;
  const answer = agenda.gate(gateKey(state, event), () => amendmentPage(state, amendment, event));
  if (answer) agenda.record(answer.choice === 'amend' ? event : { type: 'amendment_dropped' });
}

/** Why this amendment may not be recorded, or nothing. */
export function obstacleToAmending(state: State, event: ContractAmended): string | undefined {
  const { amendment } = campaignOf(state);
  if (amendment?.claimId !== event.id) return 'nobody proposed it';
  const due = amendmentEvent(state, amendment);
  const gist = ({ superseded, reopened }: ContractAmended): string =>
    JSON.stringify([superseded.map(({ id, successor }) => [id, successor?.statement, successor?.core]), reopened]);
  if (gist(due) !== gist(event)) return 'it is not what was proposed, or leaves standing something that it changes';
  const isAgreed = gateFor(state, gateKey(state, due))?.answer?.choice === 'amend';
  return isAgreed ? unheardObjection(state, due) : 'the person did not agree';
}

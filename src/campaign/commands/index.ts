import { BadInput } from '../../errors.ts';
import { oneLine, withoutSpace } from '../../text/format.ts';
import { proposalEvents } from '../amend/gate.ts';
import { acceptanceKey, commandProposed, MAX_QUESTION_CHARACTERS } from '../ask/conversation.ts';
import { hintEvents } from '../attack/hints.ts';
import { lemmaEvents } from '../attack/lemmas.ts';
import { isExhausted } from '../attack/progress.ts';
import { strategyKey } from '../attack/strategy.ts';
import { negationClaim } from '../certification/negation.ts';
import { recheckEvents } from '../certification/older-rules.ts';
import { handIn, ownSteps } from '../certification/submission.ts';
import type { Event } from '../events.ts';
import { nextId } from '../ids.ts';
import { importEvents, refereeImportSteps, vouchEvents } from '../imports/commands.ts';
import { correctionOf } from '../ladder/mismatch.ts';
import { rungClaim } from '../ladder/rungs.ts';
import { leanCommandEvents } from '../lean/commands.ts';
import type { Claim, ClaimStatus } from '../model/claim.ts';
import { type GateKind, STANDING_ORDERS } from '../model/gate.ts';
import { certifyEvents } from '../review/certify.ts';
import { citedWorkEvents } from '../review/citations.ts';
import { currentPaper, dismissalEvents, readPaperEvents } from '../review/commands.ts';
import { documentEvents } from '../sources/documents.ts';
import { campaignOf, must, type State } from '../state.ts';
import { certifyVerdictEvents } from '../teams/certify.ts';
import { answerEvents } from './answer.ts';
import type { Command } from './command.ts';
import { claimNamed, required } from './lookup.ts';

type Of<Type> = Extract<Command, { type: Type }>;

const UNPROVED: ClaimStatus[] = ['open', 'set-aside', 'rejected', 'suspended', 'retracted'];
const CERTIFIED: ClaimStatus[] = ['frozen', 'conditional'];

/** A command is a series of steps, each of which sees the state that the one before has left. */
type CommandStep = (state: State) => Event[];

function pinnedClaim(state: State, name: string, ...statuses: ClaimStatus[]): Claim {
  const claim = claimNamed(state, name, ...statuses);
  if (!claim.pinned) throw new BadInput(`${claim.id} has no Contract yet; approve one first.`);
  return claim;
}

function hint(state: State, command: Of<'hint'>): Event[] {
  const claim = command.claimId ? claimNamed(state, command.claimId, ...UNPROVED) : undefined;
  const given = hintEvents(state, required(command.text, 'hint'), claim?.id);
  if (!claim || claim.attemptLimit === 0) return given;
  return claim.status !== 'open' || isExhausted(state, claim)
    ? [...given, { type: 'claim_revived', id: claim.id, reason: 'you gave a hint' }]
    : given;
}

function ladderRoot(state: State): Claim {
  const { ladderApproved, rootId } = campaignOf(state);
  if (!ladderApproved) throw new BadInput('This campaign has no approved ladder; edit the ladder at its gate.');
  return must(state.claims, rootId);
}

function addRung(state: State, command: Of<'add-rung'>): Event[] {
  const root = ladderRoot(state);
  const statement = required(command.statement, 'statement');
  const before = claimNamed(state, command.before ?? root.id).id;
  if (!campaignOf(state).ladder.includes(before)) throw new BadInput(`${before} is not on the ladder; name a rung.`);
  const rung = { title: oneLine(command.title ?? statement, 70), statement, jump: false };
  return [{ type: 'claim_added', claim: rungClaim(nextId(state, 'I'), root, rung), before }];
}

function standingOrder({ gateKind, choice }: Of<'order'>): Event[] {
  const allowed: string[] | undefined = Object.hasOwn(STANDING_ORDERS, gateKind)
    ? STANDING_ORDERS[gateKind as GateKind]
    : undefined;
  if (!allowed || (choice && !allowed.includes(choice))) {
    const list = Object.entries(STANDING_ORDERS).map(([kind, choices]) => `${kind} ${choices.join('|')}`);
    throw new BadInput(`No standing order may do that; the possible ones are: ${list.join(', ')}.`);
  }
  return [{ type: 'order_set', gateKind, choice }];
}

function externalVerdict(state: State, command: Of<'external-verdict'>): Event[] {
  const claim = claimNamed(state, command.claimId, 'open', ...CERTIFIED);
  const text = required(command.text, 'verdict');
  const proofs = state.proofs.of(claim.id);
  const proof = proofs.findLast(({ id, status }) => id === claim.proofId || status === 'in-review');
  if (!proof) throw new BadInput(`${claim.id} has no proof under review or certified for this verdict to be about.`);
  // A verdict names its bundle when the referee followed the prompt; it must never be counted for another text.
  const other = proofs.find(({ hash }) => hash !== proof.hash && text.includes(hash));
  if (other)
    throw new BadInput(
      `This verdict is about an earlier proof of ${claim.id} (${other.hash}); audit the current package.`,
    );
  const elsewhere = !text.includes(proof.hash) && state.proofs.all().find(({ hash }) => text.includes(hash));
  if (elsewhere) throw new BadInput(`This verdict is about a proof of ${elsewhere.claimId}, not of ${claim.id}.`);
  if (proofs.some(({ externals }) => externals.some((earlier) => withoutSpace(earlier.text) === withoutSpace(text)))) {
    throw new BadInput(`This verdict on ${claim.id} has been counted already.`);
  }
  const verdict = {
    id: `X${proof.externals.length + 1}`,
    referee: oneLine(command.referee ?? 'an external referee', 60),
    text: command.text,
  };
  return [{ type: 'external_received', proofId: proof.id, verdict }];
}

function errand(state: State, { kind, claimId, text = '' }: Of<'errand'>): Event[] {
  const statuses = {
    strategist: ['open'],
    weakener: UNPROVED,
    refuter: ['open', ...CERTIFIED],
    match: ['conditional'],
    explain: [],
  };
  const claim = pinnedClaim(state, claimId, ...(statuses[kind] as ClaimStatus[]));
  if (kind === 'weakener') ladderRoot(state);
  if (kind === 'explain') required(text, 'question');
  if (kind === 'strategist' && state.jobs.get(strategyKey(claim))) {
    throw new BadInput(`The Strategist has already planned this round of ${claim.id}; its plans are in proofs/.`);
  }
  const evidence = kind === 'match' && (state.cards.get(text.toUpperCase()) ?? claimNamed(state, text, 'frozen')).id;
  return [
    { type: 'errand_given', errand: { id: nextId(state, 'E'), kind, claimId: claim.id, text: evidence || text } },
  ];
}

function certifyLemma(state: State, { lemmaId }: Of<'certify-lemma'>): Event[] {
  const lemma = state.lemmas.get(lemmaId.toUpperCase());
  if (!lemma) throw new BadInput(`There is no kept lemma ${lemmaId}; LEDGER.md lists them.`);
  if (lemma.certifiedAs) throw new BadInput(`${lemma.id} has already gone to the referees, as ${lemma.certifiedAs}.`);
  if (must(state.claims, lemma.claimId).status === 'superseded')
    throw new BadInput(`${lemma.id} belongs to a Contract that was amended; LEDGER.md lists it under a new id.`);
  return lemmaEvents(state, lemma);
}

function correct(state: State, { claimId, statement }: Of<'correct'>): Event[] {
  const claim = correctionOf(state, claimNamed(state, claimId, ...CERTIFIED), required(statement, 'statement'));
  const before = campaignOf(state).ladder.find((id) => must(state.claims, id).status === 'open');
  return [{ type: 'claim_added', claim, before: before ?? ladderRoot(state).id }];
}

function counterexample(state: State, { claimId, text }: Of<'counterexample'>): CommandStep[] {
  const claim = pinnedClaim(state, claimId, 'open', 'set-aside', ...CERTIFIED);
  const negation = negationClaim(state, claim, 0);
  const steps = ownSteps(required(text, 'counterexample'));
  return [
    () => [{ type: 'claim_added', claim: negation }],
    (added) => handIn(added, must(added.claims, negation.id), { own: true, steps }),
  ];
}

function submitProof(state: State, { claimId, text }: Of<'submit-proof'>): CommandStep[] {
  const { id, status } = pinnedClaim(state, claimId, ...UNPROVED);
  const steps = ownSteps(required(text, 'proof'));
  const revival: Event[] = status === 'open' ? [] : [{ type: 'claim_revived', id, reason: 'you handed in a proof' }];
  return [() => revival, (revived) => handIn(revived, must(revived.claims, id), { own: true, steps })];
}

function challenge(state: State, command: Of<'challenge'>): Event[] {
  const card = state.cards.get(command.claimId.toUpperCase());
  if (card?.withdrawn) throw new BadInput(`The card ${card.id} is withdrawn already.`);
  const id = card?.id ?? claimNamed(state, command.claimId, ...CERTIFIED).id;
  return [{ type: card ? 'card_challenged' : 'claim_challenged', id, reason: required(command.reason, 'reason') }];
}

function ask(state: State, command: Of<'ask'>): Event[] {
  const { rootId: claimId, mode } = campaignOf(state);
  const text = required(command.text, 'question');
  if (mode === 'prospect') throw new BadInput('This is a reading of papers; ask about a campaign.');
  if (text.length > MAX_QUESTION_CHARACTERS)
    throw new BadInput(`The question is over the limit of ${MAX_QUESTION_CHARACTERS} characters; shorten it.`);
  return [{ type: 'errand_given', errand: { id: nextId(state, 'E'), kind: 'ask', claimId, text } }];
}

function accept(state: State, { proposalId }: Of<'accept'>): (Event | CommandStep)[] {
  const { id, command } = commandProposed(state, proposalId);
  return [{ type: 'noted', key: acceptanceKey(id), text: `You accepted ${id}` }, ...stepsOf(state, command)];
}

const HANDLERS: { [Type in Command['type']]: (state: State, command: Of<Type>) => (Event | CommandStep)[] } = {
  answer: answerEvents,
  pause: (_state, { paused }) => [{ type: 'pause_set', paused }],
  'set-cap': (_state, { capUsd }) => [{ type: 'cap_set', capUsd }],
  'set-floor': (_state, { floor }) => [{ type: 'floor_set', floor }],
  'set-repair': (_state, { allowed }) => [{ type: 'repair_set', allowed }],
  order: (_state, command) => standingOrder(command),
  hint,
  'add-rung': addRung,
  skip: (state, { claimId, reason }) => [
    {
      type: 'claim_closed',
      id: claimNamed(state, claimId, 'open').id,
      status: 'set-aside',
      reason: reason || 'You skipped it',
    },
  ],
  correct,
  challenge,
  counterexample,
  'submit-proof': submitProof,
  'certify-lemma': certifyLemma,
  'certify-verdict': certifyVerdictEvents,
  'external-verdict': externalVerdict,
  'add-source': (state, { document, asCard, citation }) =>
    campaignOf(state).mode === 'review' && !asCard
      ? citedWorkEvents(state, currentPaper(state), document, citation)
      : documentEvents(state, document, asCard === true),
  errand,
  ask,
  accept,
  amend: (state, { claimId, edited }) => proposalEvents(state, claimId, edited),
  import: (state, { offers, isRepeated }) => importEvents(state, offers, isRepeated),
  vouch: (state, { cardId }) => vouchEvents(state, cardId),
  'add-material': (state, { material }) =>
    JSON.stringify(state.material.get(material.name)?.files) === JSON.stringify(material.files)
      ? []
      : [{ type: 'material_added', material }],
  recheck: (state, { claimId }) =>
    state.cards.get(claimId.toUpperCase())
      ? refereeImportSteps(state, claimId)
      : recheckEvents(state, claimNamed(state, claimId, ...CERTIFIED)),
  'mark-read': (state, { claimId }) => [{ type: 'claim_read', id: claimNamed(state, claimId, ...CERTIFIED).id }],
  formalize: leanCommandEvents,
  'certify-statement': (state, { label }) => certifyEvents(state, currentPaper(state), label),
  'read-paper': (state, { paper }) => readPaperEvents(state, paper),
  dismiss: (state, { findingId, reason }) => dismissalEvents(state, findingId, reason),
};

/** What a command does. It, or one of its steps, throws BadInput when the command cannot be carried out. */
export function stepsOf(state: State, command: Command): CommandStep[] {
  if (campaignOf(state).mode === 'imported')
    throw new BadInput('This is an imported record; it can be looked at, not changed.');
  return HANDLERS[command.type](state, command as never).map((step) =>
    typeof step === 'function' ? step : () => [step],
  );
}

import { BadInput } from '../../errors.ts';
import { afterCited } from '../../record/order.ts';
import { oneLine, paragraphs, titled } from '../../text/format.ts';
import { contains } from '../../text/traced.ts';
import type { Agenda } from '../agenda.ts';
import { handIn, ownSteps } from '../certification/submission.ts';
import { CONTEXT_HEADING, EMPTY_CORE } from '../contract/core.ts';
import type { Event } from '../events.ts';
import { nextId } from '../ids.ts';
import { type Claim, freshClaim, isCitable, type NewClaim } from '../model/claim.ts';
import { isUsable } from '../sources/model.ts';
import type { State } from '../state.ts';
import { doubtedLabels, findingsIn, settledIn } from './findings.ts';
import type { Item, Paper } from './model.ts';
import { spansOf } from './place.ts';
import { paperText, textAt } from './request.ts';
import { Submissions } from './submissions.ts';

/** The label of the statement that is certified for this one: itself, or the one in whose proof it stands. */
export function certifiable(paper: Paper, label: string): string {
  const item = paper.items.find((one) => one.label === label && one.form === 'statement');
  if (!item) throw new BadInput(`The paper has no statement labelled ${label}; --plan lists the labels.`);
  if (item.proofs.length === 0)
    throw new BadInput(`${label} has no proof in the paper, so there is nothing to certify.`);
  return item.within ?? label;
}

export function certifyEvents(state: State, paper: Paper, label: string): Event[] {
  const [edition] = state.editions.last(1);
  const target = certifiable(paper, label);
  return edition && !edition.targets.includes(target)
    ? [{ type: 'certification_asked', id: edition.id, label: target }]
    : [];
}

/** The proof as its five referees read it. Whatever it uses that is not certified is marked as assumed. */
function proofText(paper: Paper, item: Item, used: Map<Item, Claim | undefined>): string {
  const own = [...item.proofs, ...item.consults];
  const missing = paper.dangling.filter(({ at }) =>
    spansOf(item).some((span) => contains(span, { start: at, end: at })),
  );
  const notes = [...used].map(([{ label, ...span }, claim]) =>
    claim
      ? `The paper's ${label} is the certified result ${claim.id}.`
      : `[SOURCE-BLOCKED: ${label} of the paper] Assumed, since it has no certified proof:\n${textAt(paper, span)}`,
  );
  return paragraphs(
    ...notes,
    ...new Set(missing.map(({ label }) => `[SOURCE-BLOCKED: ${label}] Assumed, since no such label is in the paper.`)),
    ...own.map(
      (span, index) => (index < item.proofs.length ? '' : 'From elsewhere in the paper:\n') + textAt(paper, span),
    ),
  );
}

function submission(agenda: Agenda, paper: Paper, id: string, item: Item, used: Map<Item, Claim | undefined>): Event[] {
  const { state, campaign, now } = agenda;
  const statement = textAt(paper, item);
  const definitions = titled(`${CONTEXT_HEADING}\n`, paperText(paper).replace(/^# /gm, '### '));
  // Another proof of a statement meets the findings that ended the last.
  const earlier = state.claims
    .of(campaign.rootId)
    .find(
      (claim) => claim.status === 'rejected' && claim.statement === statement && claim.core.definitions === definitions,
    );
  const added: NewClaim = {
    ...{ id: nextId(state, 'I'), kind: 'lemma', title: oneLine(item.label, 70), parentId: campaign.rootId },
    ...{ statement, core: { ...EMPTY_CORE, definitions }, pinned: true, attemptLimit: 0 },
  };
  const claim = earlier ?? freshClaim(added, now);
  const shown = [...spansOf(item), ...item.consults, ...used.keys()];
  const cited = paper.citations.filter(({ mentions }) =>
    mentions.some(({ at }) => shown.some((span) => contains(span, at))),
  );
  const isOfCited = (requestId = ''): boolean =>
    cited.some(({ key }) => state.requests.get(requestId)?.citation.startsWith(`[${key}]`));
  const cards = state.cards.all().filter((card) => isUsable(card) && isOfCited(card.requestId));
  const proof = {
    own: true,
    steps: ownSteps(proofText(paper, item, used)),
    works: Object.fromEntries(cited.map(({ key, entry }) => [key, entry])),
    alsoCites: [...used.values(), ...cards].flatMap((one) => one?.id ?? []),
  };
  return [
    ...(earlier ? [] : [{ type: 'claim_added', claim: added } as const]),
    ...handIn(state, claim, proof),
    {
      type: 'item_submitted',
      submission: { id, key: item.key, claimId: claim.id, attempt: claim.attempts.length + 1 },
    },
  ];
}

/** Hands each statement under the targets to five referees, once its one pass is clean and all that it uses is certified. */
export function certifyTargets(agenda: Agenda, paper: Paper, targets: string[]): void {
  const { state } = agenda;
  const submissions = new Submissions(state, paper);
  const isDone = new Set<Item>();
  const order = afterCited(submissions.under(targets), (item) => submissions.usedBy(item));
  const isSettled = settledIn(state, paper);
  let doubted: Set<string> | undefined;
  for (const item of order.filter(({ proofs }) => proofs.length > 0)) {
    // On a circle that the person has dismissed, what comes later is assumed.
    const below = submissions.usedBy(item).map((used) => [used, isDone.has(used)] as const);
    isDone.add(item);
    if (submissions.of(item) || !isSettled(item)) continue;
    const claims = below.map(([used, isNeeded]) => [used, isNeeded ? submissions.certified(used) : undefined] as const);
    if (below.some(([, isNeeded], index) => isNeeded && !isCitable(claims[index]?.[1]))) continue;
    doubted ??= doubtedLabels(findingsIn(state, paper));
    if (doubted.has(item.label)) continue;
    agenda.record(...submission(agenda, paper, submissions.idOf(item), item, new Map(claims)));
    return;
  }
}

import type { Violation } from '../record/types.ts';
import { obstacleToAmending } from './amend/gate.ts';
import { certificateFor } from './certification/certificate.ts';
import { certifiedProof, dependentsOf } from './certification/dependencies.ts';
import { doubtOf, obstacleToCertifying, obstacleToFreeing } from './certification/freeze.ts';
import type { Event } from './events.ts';
import { obstacleToConfirming } from './imports/machine.ts';
import { obstacleToBadge, obstacleToPinning } from './lean/admission.ts';
import { type GateKind, STANDING_ORDERS } from './model/gate.ts';
import { isRightlyClosed } from './review/hearing.ts';
import { campaignOf, gateFor, must, type State } from './state.ts';
import { barTo, budgetState, costUsd, roundUsd } from './work/budget.ts';

/** The answer at the newest gate of a kind about a claim. */
function lastAnswer(state: State, kind: GateKind, claimId: string): string {
  return state.gates.all().findLast((gate) => gate.kind === kind && gate.claimId === claimId)?.answer?.choice ?? '';
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function breach(rule: string, id: string, message: string | false | undefined): Violation | undefined {
  return message ? { rule, ids: [id], message } : undefined;
}

function signatureProblem(
  state: State,
  { outcome, claimId, waiver }: Extract<Event, { type: 'outcome_signed' }>,
): string | undefined {
  const { rootId } = campaignOf(state);
  if (outcome === 'settled')
    return lastAnswer(state, 'settled', rootId) === 'accept' ? undefined : 'nobody accepted it';
  const claim = must(state.claims, claimId);
  const isRight = outcome === 'proved' ? claimId === rootId : claim.kind === 'negation' && claim.parentId === rootId;
  if (!isRight || claim.status !== 'frozen') return `${claimId} is not the frozen conjecture or its frozen negation`;
  if (!['sign', 'waive'].includes(lastAnswer(state, 'sign-off', claimId))) return 'the person did not sign';
  if (!waiver && !certifiedProof(state, claim)?.externalsClean) return 'there is no external audit and no waiver';
  return doubtOf(state, claim);
}

/** Why an event may not follow this state. The store refuses such an event, and the audit reports one. */
export function objectionTo(state: State, event: Event): Violation | undefined {
  switch (event.type) {
    case 'claim_certified': {
      const proof = must(state.proofs, event.proofId);
      const obstacle =
        obstacleToCertifying(state, proof) ??
        (!isSame(event, certificateFor(state, proof)) && 'its certificate says more than the passes do');
      return breach('tally', event.id, obstacle && `${event.id} was certified although ${obstacle}.`);
    }
    case 'claim_freed': {
      const obstacle = obstacleToFreeing(state, must(state.claims, event.id));
      return breach('tally', event.id, obstacle && `${event.id} was frozen although ${obstacle}.`);
    }
    case 'portion_closed': {
      const message = `What is recorded of part ${event.id} is not what its referee and Triage said.`;
      return breach('tally', event.id, !isRightlyClosed(state, event) && message);
    }
    case 'import_confirmed': {
      const obstacle = obstacleToConfirming(state, event.id);
      return breach('tally', event.id, obstacle && `${event.id} was marked as refereed here although ${obstacle}.`);
    }
    case 'rules_adopted':
      return breach('tally', 'rules', event.rules <= campaignOf(state).rules && 'The rules were put back.');
    case 'card_withdrawn':
    case 'claim_retracted': {
      const isPartial = !isSame(event.suspended, dependentsOf(state, event.id));
      return breach('tally', event.id, isPartial && `${event.id} was retracted without all that rests on it.`);
    }
    case 'claim_pinned': {
      const approved =
        lastAnswer(state, 'contract', event.id).startsWith('reading') && !must(state.claims, event.id).pinned;
      return breach(
        'gates',
        event.id,
        !approved && `The Contract of ${event.id} was pinned without the person's approval.`,
      );
    }
    case 'contract_amended': {
      const obstacle = obstacleToAmending(state, event);
      return breach('gates', event.id, obstacle && `The Contract of ${event.id} was amended although ${obstacle}.`);
    }
    case 'ladder_approved': {
      const { rootId } = campaignOf(state);
      const approved = ['approve', 'reorder', 'top'].includes(lastAnswer(state, 'ladder', rootId));
      return breach('gates', rootId, !approved && 'The ladder was taken up without approval.');
    }
    case 'outcome_signed': {
      const problem = signatureProblem(state, event);
      return breach(
        'gates',
        event.claimId,
        problem && `The campaign was declared ${event.outcome} although ${problem}.`,
      );
    }
    case 'lean_statement_pinned': {
      const obstacle = obstacleToPinning(state, event);
      const message = obstacle && `The Lean statement of ${event.claimId} was pinned although ${obstacle}.`;
      return breach('gates', event.claimId, message);
    }
    case 'lean_checked': {
      const obstacle = obstacleToBadge(state, event);
      const message = obstacle && `${event.claimId} was marked Lean-checked although ${obstacle}.`;
      return breach('tally', event.claimId, message);
    }
    case 'gate_opened':
      return breach('gates', event.gate.key, gateFor(state, event.gate.key) && 'One question was asked twice.');
    case 'gate_answered': {
      const gate = must(state.gates, event.id);
      const { choice, by } = event.answer;
      const ordered =
        campaignOf(state).standingOrders[gate.kind] === choice &&
        STANDING_ORDERS[gate.kind]?.some((id) => id === choice);
      const problem =
        (gate.status !== 'open' && 'was answered when it was not open') ||
        (!gate.choices.some(({ id }) => id === choice) && `offered no choice "${choice}"`) ||
        (by === 'order' && !ordered && 'was answered by a standing order that could not answer it');
      return breach('gates', event.id, problem && `${event.id} ${problem}.`);
    }
    case 'call_started': {
      const campaign = campaignOf(state);
      const job = must(state.jobs, event.jobKey);
      const problem =
        (event.reservedUsd > 0 &&
          roundUsd(campaign.spentUsd + campaign.reservedUsd + event.reservedUsd) > campaign.capUsd &&
          'its reservation passed the cap') ||
        (barTo(campaign, false) && `the budget was ${budgetState(campaign)}`) ||
        (campaign.unconfirmed && 'the person had not confirmed what it may spend') ||
        ((job.status !== 'open' || job.runningCall !== undefined) && 'its job was already bought');
      return breach('spend', event.id, problem && `${event.id} was started although ${problem}.`);
    }
    case 'call_finished': {
      const call = must(state.calls, event.id);
      const dueUsd = event.usage && event.price ? costUsd(event.usage, event.price) : call.reservedUsd;
      const wrong = call.endSeq !== undefined || Math.abs(dueUsd - event.costUsd) > 1e-9;
      return breach(
        'spend',
        event.id,
        wrong && `${event.id} was charged $${event.costUsd}, but its usage comes to $${dueUsd}, once.`,
      );
    }
    default:
      return undefined;
  }
}

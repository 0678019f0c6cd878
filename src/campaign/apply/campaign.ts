import { dollars, plural } from '../../text/format.ts';
import type { CampaignEvent } from '../events.ts';
import { nextId, useId } from '../ids.ts';
import { campaignOf, must, type State, update, updateCampaign } from '../state.ts';
import { budgetState, leftUsd, roundUsd } from '../work/budget.ts';
import { withPrice } from '../work/choice-cost.ts';
import type { Handlers, Headline } from './handlers.ts';

function setCap(state: State, capUsd: number): Headline {
  const campaign = updateCampaign(state, (before) => ({
    capUsd,
    usesRest: before.usesRest && capUsd <= before.capUsd,
    shortfall: capUsd > before.capUsd ? undefined : before.shortfall,
    budgetEpoch: before.budgetEpoch + 1,
  }));
  return { text: `The cap is now ${dollars(capUsd)}; the budget is ${budgetState(campaign)}`, alert: 'budget' };
}

function doubtSpending(state: State, doubt: string | undefined): undefined {
  updateCampaign(state, ({ budgetEpoch }) => ({ unconfirmed: true, doubt, budgetEpoch: budgetEpoch + 1 }));
}

function retryProviders(state: State): void {
  updateCampaign(state, ({ providerEpoch }) => ({ providerEpoch: providerEpoch + 1 }));
}

export const campaignHandlers: Handlers<CampaignEvent> = {
  campaign_created(state, { origin, policy, repair }) {
    state.campaign.put({
      ...origin,
      id: 'campaign',
      policy,
      repair,
      capUsd: policy.capUsd,
      spentUsd: 0,
      baseUsd: 0,
      estimatedUsd: 0,
      reservedUsd: 0,
      floor: 'GREEN',
      unpricedCalls: 0,
      promptsUsd: {},
      unconfirmed: false,
      fundedSeq: 1,
      budgetEpoch: 0,
      providerEpoch: 0,
      acceptedProblems: [],
      paused: false,
      outcome: 'open',
      ladderApproved: false,
      ladder: [],
      standingOrders: {},
      callsFinished: 0,
      cycles: 0,
      sessions: 0,
      counters: {},
    });
    return { text: 'Campaign created' };
  },
  campaign_restored(state, { from }) {
    doubtSpending(state, undefined);
    return { text: `Restored from ${from}` };
  },
  rules_adopted(state, { rules }) {
    updateCampaign(state, { rules });
    return { text: `Version ${rules} of the rules is now in force` };
  },
  spending_doubted: (state, { reason }) => doubtSpending(state, reason),
  record_imported: (_state, { record }) => ({ text: `Imported a record of ${record.steps.length} steps` }),
  session_started(state) {
    updateCampaign(state, ({ sessions }) => ({ sessions: sessions + 1 }));
    retryProviders(state);
    return { text: 'Orchestrator started' };
  },
  session_ended: (_state, { reason, alert }) => ({
    text: `Orchestrator stopped: ${reason}`,
    alert: alert ? 'stop' : undefined,
  }),
  sandbox_described(state, { offer }) {
    updateCampaign(state, { sandbox: offer });
  },
  material_added(state, { material }) {
    const { name, files } = material;
    state.material.put({ id: name, ...material });
    return { text: `Scripts can now read ${name} (${plural(files.length, 'file')})` };
  },
  policy_changed(state, { policy }) {
    const before = campaignOf(state).policy;
    const campaign = updateCampaign(state, { policy });
    for (const { id, choices } of state.gates.open())
      update(state.gates, id, { choices: choices.map((choice) => withPrice(campaign, choice)) });
    // A cap that was raised at a gate stands until the settings name another.
    return before.capUsd === policy.capUsd ? undefined : setCap(state, policy.capUsd);
  },
  instructions_changed() {},
  command_received(state, { id, refusal }) {
    state.receipts.put({ id, refusal });
  },
  cap_set: (state, { capUsd }) => setCap(state, capUsd),
  spending_confirmed(state, { allowedUsd }, { seq }) {
    const { spentUsd } = campaignOf(state);
    updateCampaign(state, {
      unconfirmed: false,
      baseUsd: spentUsd,
      fundedSeq: seq,
      usesRest: false,
      shortfall: undefined,
    });
    return setCap(state, roundUsd(spentUsd + allowedUsd));
  },
  rest_released(state) {
    const campaign = updateCampaign(state, ({ budgetEpoch }) => ({
      usesRest: true,
      shortfall: undefined,
      budgetEpoch: budgetEpoch + 1,
    }));
    return { text: `The rest of the cap, ${dollars(leftUsd(campaign))}, may now be used`, alert: 'budget' };
  },
  floor_set(state, { floor }) {
    const campaign = updateCampaign(state, ({ budgetEpoch }) => ({
      floor,
      shortfall: undefined,
      budgetEpoch: budgetEpoch + 1,
    }));
    return { text: `The budget is ${budgetState(campaign)}, at your word`, alert: 'budget' };
  },
  shortfall_changed(state, { shortfall }) {
    updateCampaign(state, { shortfall });
  },
  series_held(state, { reason }) {
    updateCampaign(state, { heldBySeries: reason });
  },
  providers_retried: retryProviders,
  overrun_seen(state) {
    updateCampaign(state, { overrunId: undefined });
  },
  discrepancy_found(state, { problems }, { seq }) {
    updateCampaign(state, { discrepancy: { number: seq, problems } });
  },
  discrepancy_cleared(state, { accepted }) {
    updateCampaign(state, ({ acceptedProblems, discrepancy }) => ({
      discrepancy: undefined,
      acceptedProblems: [...acceptedProblems, ...(accepted ? (discrepancy?.problems ?? []) : [])],
    }));
  },
  pause_set(state, { paused }) {
    updateCampaign(state, ({ budgetEpoch }) => ({ paused, budgetEpoch: budgetEpoch + 1 }));
    return { text: paused ? 'Paused' : 'Resumed' };
  },
  repair_set(state, { allowed }) {
    const { rootId } = updateCampaign(state, { repair: allowed });
    const { status, attempts } = must(state.claims, rootId);
    if (!allowed || status !== 'rejected') return;
    const reopened = [...attempts.slice(0, -1), { number: attempts.at(-1)?.number ?? 1 }];
    update(state.claims, rootId, { status: 'open', reason: undefined, attempts: reopened });
  },
  order_set(state, { gateKind, choice }) {
    const { [gateKind]: _lifted, ...others } = campaignOf(state).standingOrders;
    updateCampaign(state, { standingOrders: choice ? { ...others, [gateKind]: choice } : others });
    return {
      text: choice ? `Standing order: ${choice} at each ${gateKind} gate` : `Standing order on ${gateKind} lifted`,
    };
  },
  ladder_approved(state) {
    updateCampaign(state, { ladderApproved: true });
    return { text: 'Ladder approved' };
  },
  outcome_signed(state, { outcome, claimId, waiver }, { at }) {
    updateCampaign(state, { outcome, signature: { claimId, waiver, at } });
    const words = outcome === 'settled' ? 'settled in the literature' : outcome;
    return { text: `Signed: the conjecture is ${words}`, claimId, alert: 'result' };
  },
  hint_given(state, { hint }) {
    useId(state, hint.id);
    state.hints.put(hint);
    return { text: `You gave a hint for ${hint.claimId ?? 'every statement'}`, claimId: hint.claimId };
  },
  errand_given(state, { errand }) {
    useId(state, errand.id);
    state.errands.put({ ...errand, done: false });
    if (errand.kind === 'ask') return { text: `${errand.id}: you asked a question` };
    const what = { explain: 'asked for an explanation', match: 'asked for a check of an assumption' } as Record<
      string,
      string
    >;
    return {
      text: `You ${what[errand.kind] ?? `called the ${errand.kind}`} on ${errand.claimId}`,
      claimId: errand.claimId,
    };
  },
  errand_done(state, { id }) {
    const errand = update(state.errands, id, { done: true });
    if (errand.kind === 'ask') return { text: `${id} is answered` };
    return errand.kind === 'explain'
      ? { text: `The explanation for ${errand.claimId} is ready`, claimId: errand.claimId }
      : undefined;
  },
  gate_opened(state, { gate }, { at }) {
    const id = nextId(state, 'G');
    useId(state, id);
    state.gates.put({ ...gate, id, status: 'open', openedAt: at });
    const routine = gate.choices.some((choice) => choice.id === campaignOf(state).standingOrders[gate.kind]);
    return { text: `${id} needs you: ${gate.question}`, claimId: gate.claimId, alert: routine ? undefined : 'gate' };
  },
  gate_answered(state, { id, answer }) {
    const gate = update(state.gates, id, { status: 'answered', answer });
    const by = { person: '', order: ' by standing order', recording: ' as recorded' }[answer.by];
    return { text: `${id} answered${by}: ${answer.choice}`, claimId: gate.claimId };
  },
  gate_withdrawn(state, { id }) {
    update(state.gates, id, { status: 'withdrawn' });
    return { text: `${id} is no longer needed` };
  },
  noted(state, { text, key, claimId, alert }) {
    if (key) state.done.put({ id: key });
    return { text, claimId, alert };
  },
};

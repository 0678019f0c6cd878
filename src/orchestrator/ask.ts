import { setTimeout as sleep } from 'node:timers/promises';
import { type Exchange, exchangeOf, questionKey, questionsOf } from '../campaign/ask/conversation.ts';
import { providerHold } from '../campaign/holds.ts';
import type { Campaign, Errand } from '../campaign/model/campaign.ts';
import { campaignOf, must, type State } from '../campaign/state.ts';
import { barTo, budgetState, spendingText } from '../campaign/work/budget.ts';
import { standingTrouble } from '../campaign/work/jobs.ts';
import { BadInput, Waiting } from '../errors.ts';
import { relayPath } from '../store/layout.ts';
import { isRunning } from '../store/lock.ts';
import { withStore } from '../store/open.ts';
import { sendCommand } from './client.ts';
import { orchestrate, type RunOptions } from './orchestrate.ts';
import { savedReply } from './relay.ts';
import { routeFor } from './routes.ts';
import { settingsIn, usableSettings } from './session.ts';

const POLL_MS = 100;
/** How long a running orchestrator may leave a question untouched before the person is told. */
const PATIENCE_MS = 10_000;

/** The same words again take up a question that still waits, or whose relay reply has only just come. */
function questionResumed(state: State, text: string): Errand | undefined {
  const last = questionsOf(state).findLast((errand) => errand.text === text);
  const [call] = state.calls.last(1);
  const isJustRelayed = last && call?.jobKey === questionKey(last) && call.providerKind === 'relay';
  return last && (!last.done || isJustRelayed) ? last : undefined;
}

/** What only the person, or a long wait, can end. */
function obstacleTo(dir: string, state: State, errand: Errand): string | undefined {
  const [campaign, job] = [campaignOf(state), state.jobs.get(questionKey(errand))];
  const call = state.calls.get(job?.runningCall ?? '');
  if (call?.providerKind === 'relay' && !savedReply(dir, call.id))
    return `Paste ${relayPath(dir, call.id, 'prompt')} into a chat, and save its answer as ${relayPath(dir, call.id, 'reply')}.`;
  if (call || !job) return undefined;
  const isHeld = campaign.unconfirmed || campaign.discrepancy || campaign.overrunId;
  const gate = state.gates
    .open()
    .find(
      ({ key, kind }) =>
        key.startsWith(`reply/${job.id}/`) || (isHeld && ['budget', 'discrepancy', 'provider'].includes(kind)),
    );
  if (gate) return `Answer ${gate.id} first: ${gate.question}`;
  if (barTo(campaign, false) || campaign.shortfall?.waiting === job.label) return moneyText(campaign);
  const trouble = standingTrouble(campaign, job);
  if (trouble && !trouble.retryAt) return `The provider "${trouble.provider}" turned it down: ${trouble.message}`;
  return undefined;
}

function moneyText(campaign: Campaign): string {
  return `The budget does not allow its call (${budgetState(campaign)}, ${spendingText(campaign)}); \`belay budget\` raises the cap.`;
}

function lastResort(state: State, errand: Errand): string {
  const campaign = campaignOf(state);
  const job = state.jobs.get(questionKey(errand));
  const hold = (job && providerHold(job)?.text) ?? campaign.heldBySeries;
  return hold ? `${hold}.` : moneyText(campaign);
}

/** The question's own call runs, or one whose end may give it its turn or its money. */
function isStreaming(state: State): boolean {
  return state.calls.open().some(({ providerKind, batch }) => providerKind !== 'relay' && !batch);
}

/** Follows a running orchestrator for as long as it is at work on the question. */
async function awaitAnswer(dir: string, state: State, errand: Errand, signal?: AbortSignal): Promise<void> {
  let deadline = Date.now() + PATIENCE_MS;
  while (!must(state.errands, errand.id).done && isRunning(dir) && !signal?.aborted && Date.now() < deadline) {
    if (obstacleTo(dir, state, errand)) return;
    if (isStreaming(state)) deadline = Date.now() + PATIENCE_MS;
    await sleep(POLL_MS);
  }
}

/** Puts a question and gives its answer. With no orchestrator running, it buys that answer and nothing else. */
export function askQuestion(dir: string, question: string, options: RunOptions = {}): Promise<Exchange> {
  return withStore(dir, async (store) => {
    const { state } = store;
    // A running orchestrator has its own keys.
    const settings = isRunning(dir) ? settingsIn(dir) : usableSettings(store);
    if (routeFor(settings, 'colleague').provider.kind === 'replay')
      throw new BadInput('A replay has no model to ask; `belay new` starts your own campaign.');
    const text = question.trim();
    if (!questionResumed(state, text) && (await sendCommand(dir, { type: 'ask', text })) === 'queued')
      throw new Waiting('The question is stored, but the orchestrator has not yet taken it up.');
    const errand = questionsOf(state).findLast((one) => one.text === text) as Errand;
    const isAnswered = (): boolean => must(state.errands, errand.id).done;

    await awaitAnswer(dir, state, errand, options.signal);
    if (!isAnswered() && !isRunning(dir) && !options.signal?.aborted)
      await orchestrate(dir, { ...options, onlyQuestions: true });
    if (isAnswered()) return exchangeOf(state, errand);
    const reason = options.signal?.aborted
      ? 'You stopped waiting.'
      : (obstacleTo(dir, state, errand) ?? lastResort(state, errand));
    throw new Waiting(`${errand.id} has no answer yet. ${reason} Then ask the same again.`);
  });
}

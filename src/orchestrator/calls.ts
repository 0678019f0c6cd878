import { briefFor, type PastCall } from '../agents/brief.ts';
import { readReply } from '../agents/read-reply.ts';
import { ROLES } from '../agents/roles.ts';
import { negationClaimedIn } from '../campaign/certification/negation.ts';
import { withoutRepeat } from '../campaign/certification/repeats.ts';
import type { CallFinished, CallStarted, Event } from '../campaign/events.ts';
import { nextId } from '../campaign/ids.ts';
import { countedTurns, type Job } from '../campaign/model/job.ts';
import type { RoleName } from '../campaign/model/role.ts';
import { type CallResult, type Fault, inputTokensOf, type Prompt, type Refusal } from '../campaign/model-call.ts';
import { campaignOf, must } from '../campaign/state.ts';
import { costUsd, type Purchase, worstCaseUsd } from '../campaign/work/budget.ts';
import { inputTokenBound } from '../campaign/work/token-bound.ts';
import { backoffMs } from '../providers/throttle.ts';
import type { Writer } from '../store/writer.ts';
import { shortHash } from '../text/hash.ts';
import { batchPriceOf, type Route, reservationUsd, routesOf } from './routes.ts';
import type { Settings } from './settings.ts';

/** The length of proof for which a Prover's five passes are set aside: about ten pages. */
const USUAL_PROOF_BYTES = 30_000;

function passesUsd(settings: Settings, inputTokens: number): number {
  return routesOf(settings, 'verifier').reduce((sum, route) => sum + reservationUsd(route, inputTokens), 0);
}

function lastCallOf(writer: Writer, { turns }: Job): PastCall | undefined {
  const call = writer.state.calls.get(turns.at(-1)?.callId ?? '');
  const started = call && writer.eventAt(call.startSeq, 'call_started');
  const finished = call && writer.eventAt(call.endSeq, 'call_finished');
  return started && finished && { started, finished };
}

/** A job's next call, ready to record, and what the budget must allow for it. */
export function planCall(
  writer: Writer,
  settings: Settings,
  job: Job,
  route: Route,
): { started: CallStarted; purchase: Purchase } {
  const { providerName, provider, model, family, effort, maxTokens } = route;
  const { prompt, shown } = briefFor(writer.state, job, lastCallOf(writer, job), { provider: providerName, model });
  const inputTokens = inputTokenBound(prompt);
  const price = route.priceAt(inputTokens);
  const id = nextId(writer.state, 'A');
  const reservedUsd = reservationUsd(route, inputTokens);
  // A sketch's lemmas and a continuation close a loop that is already open.
  const isUnderWay = countedTurns(job).length > 0 || Boolean(prompt.exchanges?.length || job.given.sketch);
  const opensWork = ROLES[job.role].opensWork === true && !isUnderWay;
  const thenUsd = opensWork && job.role === 'prover' ? passesUsd(settings, inputTokens + USUAL_PROOF_BYTES) : 0;
  const identity = `${job.id}/turn-${countedTurns(job).length + 1}`;
  const whither = { provider: providerName, providerKind: provider.kind, model, family, effort, maxTokens };
  return {
    started: {
      type: 'call_started',
      id,
      jobKey: job.id,
      identity,
      ...whither,
      prompt,
      shown,
      reservedUsd,
      carriedUsd: price && worstCaseUsd(maxTokens, 0, price),
      // The time tells it from a call of the same number in a copy of the campaign.
      batchTag: route.isBatched ? `belay-${id}-${shortHash(campaignOf(writer.state).uuid + writer.now())}` : undefined,
    },
    purchase: { reserveUsd: reservedUsd, thenUsd, opensWork },
  };
}

/** Records the intent. The instructions are logged apart whenever they change, so that the audit can tell them from a leak. */
export function recordStart(writer: Writer, role: RoleName, started: CallStarted): void {
  const { instructions } = started.prompt;
  writer.transaction(() => {
    if (writer.meta(`instructions/${role}`) !== instructions) {
      writer.append({ type: 'instructions_changed', role, text: instructions });
      writer.setMeta(`instructions/${role}`, instructions);
    }
    writer.append(started);
  });
}

/** A request that is turned down for no reason that we know may have been for the earlier thinking in it. */
function faultOf({ fault }: Refusal, { exchanges = [] }: Prompt): Fault {
  return fault === 'request' && exchanges.some(({ native, thinking }) => native || thinking) ? 'history' : fault;
}

/** The outcome of a call, as the log keeps it. With no usage, it is charged all that was reserved. */
export function endOfCall(
  writer: Writer,
  id: string,
  result: CallResult,
  priceAt?: Route['priceAt'],
  random = Math.random,
): Event[] {
  const call = must(writer.state.calls, id);
  const job = must(writer.state.jobs, call.jobKey);
  const { prompt } = writer.eventAt(call.startSeq, 'call_started') as CallStarted;
  const afterWait = (retryAfterMs?: number): string =>
    new Date(Date.parse(writer.now()) + backoffMs((job.trouble?.count ?? 0) + 1, retryAfterMs, random)).toISOString();
  if (result.kind === 'fault') {
    const fault = faultOf(result, prompt);
    const retryAt = fault === 'rate-limit' || fault === 'unavailable' ? afterWait(result.retryAfterMs) : undefined;
    return [{ type: 'call_failed', id, fault, message: result.message, retryAt }];
  }
  const { kind: _kind, detail: _detail, ...reply } = result;
  const { usage, stop } = reply;
  const price = usage && priceAt?.(inputTokensOf(usage));
  const counted = usage && price ? costUsd(usage, price) : undefined;
  const isGuess = reply.estimated === true || counted === undefined;
  const finished: CallFinished = {
    type: 'call_finished',
    id,
    ...reply,
    price,
    costUsd: counted ?? call.reservedUsd,
    estimated: call.providerKind === 'replay' || (isGuess && call.reservedUsd > 0),
    reading: withoutRepeat(
      writer.state,
      id,
      readReply(job, prompt, { ...result, callId: id }, campaignOf(writer.state).rules),
    ),
    retryAt: stop === 'outage' ? afterWait() : undefined,
  };
  return [finished, ...negationClaimedIn(writer.state, finished)];
}

/** The outcome of a call that waited in a batch. It is priced now, which may be days and an edit of the prices later. */
export function endOfBatch(
  writer: Writer,
  settings: Settings,
  id: string,
  result: CallResult,
  random: () => number,
): Event[] {
  const { startSeq, model, reservedUsd } = must(writer.state.calls, id);
  const { prompt, maxTokens } = writer.eventAt(startSeq, 'call_started') as CallStarted;
  const priceAt: Route['priceAt'] = (inputTokens) => {
    const price = batchPriceOf(settings, model, inputTokens);
    return price && worstCaseUsd(inputTokenBound(prompt), maxTokens, price) <= reservedUsd ? price : undefined;
  };
  return endOfCall(writer, id, result, priceAt, random);
}

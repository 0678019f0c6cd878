import { briefFor } from '../agents/brief.ts';
import { readReply } from '../agents/read-reply.ts';
import { ROLES } from '../agents/roles.ts';
import { negationClaimedIn } from '../campaign/certification/negation.ts';
import type { CallFinished, CallStarted, Event } from '../campaign/events.ts';
import { nextId } from '../campaign/ids.ts';
import { PASSES } from '../campaign/limits.ts';
import { countedTurns, type Job } from '../campaign/model/job.ts';
import type { RoleName } from '../campaign/model/role.ts';
import type { CallResult, Price } from '../campaign/model-call.ts';
import { campaignOf, must } from '../campaign/state.ts';
import { costUsd, inputTokenBound, type Purchase } from '../campaign/work/budget.ts';
import { backoffMs } from '../providers/throttle.ts';
import type { Writer } from '../store/writer.ts';
import { type Route, reservationUsd, routeFor } from './routes.ts';
import type { Settings } from './settings.ts';

/** The length of proof for which a Prover's five passes are set aside: about ten pages. */
const USUAL_PROOF_BYTES = 30_000;

function passesUsd(settings: Settings, inputTokens: number): number {
  const seats = Array.from({ length: PASSES }, (_, index) => routeFor(settings, 'verifier', index + 1));
  return seats.reduce((sum, route) => sum + reservationUsd(route, inputTokens), 0);
}

/** A job's next call, ready to record, and what the budget must allow for it. */
export function planCall(
  writer: Writer,
  settings: Settings,
  job: Job,
  route: Route,
): { started: CallStarted; purchase: Purchase } {
  const { prompt, shown } = briefFor(writer.state, job);
  const inputTokens = inputTokenBound(prompt);
  const { providerName, provider, model, family, effort, maxTokens } = route;
  const reservedUsd = reservationUsd(route, inputTokens);
  // A sketch's lemmas and a continuation close a loop that is already open.
  const opensWork = ROLES[job.role].opensWork === true && countedTurns(job).length === 0 && !job.given.sketch;
  const thenUsd = opensWork && job.role === 'prover' ? passesUsd(settings, inputTokens + USUAL_PROOF_BYTES) : 0;
  const identity = `${job.id}/turn-${countedTurns(job).length + 1}`;
  const whither = { provider: providerName, providerKind: provider.kind, model, family, effort, maxTokens };
  return {
    started: {
      type: 'call_started',
      id: nextId(writer.state, 'A'),
      jobKey: job.id,
      identity,
      ...whither,
      prompt,
      shown,
      reservedUsd,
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

/** The outcome of a call, as the log keeps it. With no final usage, it is charged all that was reserved. */
export function endOfCall(
  writer: Writer,
  id: string,
  result: CallResult,
  priceAt?: Route['priceAt'],
  random = Math.random,
): Event[] {
  const call = must(writer.state.calls, id);
  const job = must(writer.state.jobs, call.jobKey);
  if (result.kind === 'fault') {
    const { fault, message, retryAfterMs } = result;
    const waitMs = backoffMs((job.trouble?.count ?? 0) + 1, retryAfterMs, random);
    const passes = fault === 'rate-limit' || fault === 'unavailable';
    return [
      {
        type: 'call_failed',
        id,
        fault,
        message,
        retryAt: passes ? new Date(Date.parse(writer.now()) + waitMs).toISOString() : undefined,
      },
    ];
  }
  const { text, stop, usage } = result;
  const { prompt } = writer.eventAt(call.startSeq, 'call_started') as CallStarted;
  const price: Price | undefined =
    usage && priceAt?.(usage.inputTokens + usage.cacheWriteTokens + usage.cacheReadTokens);
  const counted = usage && price ? costUsd(usage, price) : undefined;
  const estimated = call.providerKind === 'replay' || (counted === undefined && call.reservedUsd > 0);
  const reading = readReply(job, prompt, { ...result, callId: id }, campaignOf(writer.state).rules);
  const finished: CallFinished = {
    type: 'call_finished',
    id,
    text,
    stop,
    usage,
    price,
    costUsd: counted ?? call.reservedUsd,
    estimated,
    reading,
  };
  return [finished, ...negationClaimedIn(writer.state, finished)];
}

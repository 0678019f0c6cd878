import { LONG_WAIT_MS } from '../campaign/limits.ts';
import type { Call } from '../campaign/model/job.ts';
import type { CallResult, Refusal } from '../campaign/model-call.ts';
import { must } from '../campaign/state.ts';
import type { BatchService, ModelRequest } from '../providers/provider.ts';
import type { Writer } from '../store/writer.ts';

/** A batch is looked at after a tenth of its age, within these bounds. */
const LOOK_MS = { soonest: 1000, latest: 60_000 };
/** A submission that was on its way when we lost track of it has arrived this much later, or never will. */
const IN_TRANSIT_MS = 60_000;
/** The person has this long, from being told that a batch cannot be found, to bring back its address and key. */
const GIVE_UP_MS = 24 * 3_600_000;
/** The calls whose batches need no look when we search for one whose id was lost. */
const RECENT_CALLS = 500;

/** What a submission or a look found out, if anything. A `worry` is for the person. */
export type BatchNews = { result: CallResult } | { batchId: string } | { worry: string } | undefined;

type Sighting = Awaited<ReturnType<BatchService['collect']>>;

interface Followed {
  /** When this orchestrator took it up, or its submission ended. */
  since: number;
  lookedAt: number;
  failingSince?: number;
  isCancelled?: boolean;
}

type BatchedCall = Call & Required<Pick<Call, 'batch'>>;

export function isBatched(call: Call): call is BatchedCall {
  return call.batch !== undefined;
}

/**
 * Follows the calls that wait in batches. All that it must remember is stored, so it goes on after a stop or a
 * crash, and a call is bought again only when its batch is known not to exist.
 */
export class BatchFollower {
  private readonly followed = new Map<string, Followed>();

  constructor(private readonly writer: Writer) {}

  /** When the call's batch should next be looked at. */
  dueAt({ id, startedAt }: Call): number {
    const lookedAt = this.followed.get(id)?.lookedAt;
    if (lookedAt === undefined) return 0;
    return lookedAt + Math.min(LOOK_MS.latest, Math.max(LOOK_MS.soonest, (lookedAt - Date.parse(startedAt)) / 10));
  }

  async submit(service: BatchService, request: ModelRequest, tag: string, signal: AbortSignal): Promise<BatchNews> {
    const answer = await service.submit(request, tag, signal);
    if (answer !== 'unsure' && 'fault' in answer) return { result: answer };
    this.followed.set(request.callId, { since: this.now(), lookedAt: this.now() });
    return answer === 'unsure' ? undefined : answer;
  }

  /** `service` is absent when the settings no longer have the call's provider. */
  async look(call: BatchedCall, service: BatchService | undefined, signal: AbortSignal): Promise<BatchNews> {
    const { id, tag } = call.batch;
    const known = { since: this.now(), ...this.followed.get(call.id), lookedAt: this.now() };
    this.followed.set(call.id, known);
    if (id && service && !known.isCancelled && must(this.writer.state.jobs, call.jobKey).status !== 'open') {
      known.isCancelled = true;
      await service.cancel(id, signal);
    }
    const seen = !service
      ? 'gone'
      : await (id ? service.collect(id, tag, signal) : this.search(call, known, service, signal));
    if (seen === 'waiting' || signal.aborted) {
      known.failingSince = undefined;
      return undefined;
    }
    if (seen === 'gone' || seen === 'another') return this.lost(call);
    if ('result' in seen) {
      this.followed.delete(call.id);
      return seen;
    }
    known.failingSince ??= known.lookedAt;
    const mayPass = seen.fault === 'unavailable' || seen.fault === 'rate-limit';
    if (mayPass && known.lookedAt - known.failingSince < LONG_WAIT_MS) return undefined;
    return { worry: `The batches at "${call.provider}" cannot be collected, and Belay keeps trying. ${seen.message}` };
  }

  private now(): number {
    return Date.parse(this.writer.now());
  }

  private lost({ id, provider }: Call): BatchNews {
    const { writer } = this;
    const key = `batch-missing/${id}`;
    if (!writer.meta(key)) writer.setMeta(key, String(this.now()));
    if (this.now() - Number(writer.meta(key)) > GIVE_UP_MS)
      return { result: { kind: 'reply', text: '', stop: 'severed', detail: 'Its batch could not be found.' } };
    const advice =
      'Give it back the address and key that it had, or the calls are charged in full after a day and bought again.';
    return { worry: `The provider "${provider}" does not know the batches that were sent to it. ${advice}` };
  }

  /** A batch shows whose it is only when it has ended, so each that could be ours is waited for. */
  private async search(
    call: BatchedCall,
    { since }: Followed,
    service: BatchService,
    signal: AbortSignal,
  ): Promise<Sighting> {
    const ageMs = this.now() - Date.parse(call.startedAt);
    const mayBeInTransit = this.now() - since < IN_TRANSIT_MS;
    const ours = new Set(this.writer.state.calls.last(RECENT_CALLS).map(({ batch }) => batch?.id));
    const candidates = await service.madeAround(ageMs, signal);
    if ('fault' in candidates) return candidates;
    let doubt: 'waiting' | Refusal | undefined = mayBeInTransit ? 'waiting' : undefined;
    for (const id of candidates.filter((one) => !ours.has(one))) {
      const seen = await service.collect(id, call.batch.tag, signal);
      if (seen === 'another' || seen === 'gone') continue;
      if (seen !== 'waiting' && 'result' in seen) return seen;
      doubt = seen;
    }
    return (
      doubt ?? { result: { kind: 'fault', fault: 'unavailable', message: 'Its batch never reached the provider.' } }
    );
  }
}

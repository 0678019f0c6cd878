import { costUsd } from '../../src/campaign/work/budget.ts';
import { cancelledUnsent } from '../../src/providers/faults.ts';
import { builtInPrice } from '../../src/providers/models.ts';
import { simulatedReply } from './actors.ts';

const BUSY = { kind: 'fault', fault: 'unavailable', message: 'Simulated' };

/**
 * The vendor's side, which outlives our crashes. It keeps the true bill in `tally`, and shows each request to
 * `inspect`. An answer comes when the function that it hands to `later` is called, or never if we crash first.
 */
export function simulatedProvider({ random, clock, tally, inspect, later }) {
  const batches = [];
  const answer = (give) => new Promise((resolve) => later(() => resolve(give())));

  function produce(request, isBatched) {
    inspect(request);
    const { result, usage } = simulatedReply(random, request, isBatched);
    const usd = usage ? costUsd(usage, builtInPrice(request.model)) / (isBatched ? 2 : 1) : 0;
    tally.calls++;
    tally.billUsd += usd;
    if (result.stop === 'outage') tally.outages++;
    return { result, usage, usd };
  }

  const addBatch = (fields) => {
    const batch = {
      id: `batch-${batches.length}`,
      madeAt: clock(),
      endsAt: clock() + random.below(240_000),
      ...fields,
    };
    batches.push(batch);
    return batch.id;
  };

  return {
    send(request, listener) {
      const { result, usage } = produce(request, false);
      if (usage) {
        listener.onStart();
        listener.onText(result.text.slice(0, random.below(result.text.length + 1)));
      }
      const interrupted = usage ? { kind: 'reply', text: '', stop: 'interrupted' } : result;
      return answer(() => (listener.signal.aborted ? interrupted : result));
    },
    batches: {
      submit(request, tag) {
        if (random.chance(0.04)) return answer(() => random.pick([BUSY, 'unsure']));
        // Someone else uses the same account.
        if (random.chance(0.05)) addBatch({ tag: 'theirs' });
        tally.batches++;
        const batchId = addBatch({ tag, ...produce(request, true) });
        return answer(() => (random.chance(0.05) ? 'unsure' : { batchId }));
      },
      async collect(batchId, tag) {
        const batch = batches.find(({ id }) => id === batchId);
        if (random.chance(0.05)) return BUSY;
        if (clock() < batch.endsAt) return 'waiting';
        return batch.tag === tag ? { result: batch.result } : 'another';
      },
      async madeAround(ageMs) {
        const sentAt = clock() - ageMs;
        return random.chance(0.05)
          ? BUSY
          : batches.filter(({ madeAt }) => madeAt >= sentAt - 60_000).map(({ id }) => id);
      },
      async cancel(batchId) {
        const batch = batches.find(({ id }) => id === batchId);
        if (clock() >= batch.endsAt || random.chance(0.3)) return;
        tally.billUsd -= batch.usd;
        Object.assign(batch, { result: cancelledUnsent(), usd: 0 });
      },
    },
  };
}

import { setTimeout as sleep } from 'node:timers/promises';

const LOOK_MS = 10;
/** A replay that the person has steered elsewhere may never ask for the reply that is awaited. */
const PATIENCE_MS = 20_000;

const jobOf = (identity: string): string => identity.replace(/\/turn-\d+$/, '');

/** Ids, and which of two disproofs is heard, go by who finished first. So jobs that overlap end as they did when recorded. */
export class ReplayOrder {
  /** By job, the place in the order of the reply that it is to get next. */
  private readonly due = new Map<string, number>();

  constructor(private readonly order: string[]) {}

  begin(identity: string): void {
    const place = this.order.indexOf(identity);
    if (place >= 0) this.due.set(jobOf(identity), place);
  }

  async awaitTurn(identity: string, signal: AbortSignal): Promise<void> {
    const place = this.order.indexOf(identity);
    if (place < 0) return;
    // The first wait lets the calls that start beside this one begin.
    for (let waited = 0; waited < PATIENCE_MS && !signal.aborted; waited += LOOK_MS) {
      await sleep(LOOK_MS);
      if ([...this.due.values()].every((other) => other >= place)) return;
    }
  }

  end(identity: string, signal: AbortSignal): void {
    const [job, place] = [jobOf(identity), this.order.indexOf(identity)];
    const next = this.order.findIndex((other, index) => index > place && jobOf(other) === job);
    if (next < 0 || signal.aborted) this.due.delete(job);
    else this.due.set(job, next);
  }
}

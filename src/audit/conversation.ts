import { REFEREE_NOTES, runsOf, saidIn } from '../agents/conversation.ts';
import type { CallFinished } from '../campaign/events.ts';
import type { Job } from '../campaign/model/job.ts';
import type { Exchange, Said } from '../campaign/model-call.ts';
import type { State } from '../campaign/state.ts';
import { isSameJson } from './same.ts';

/** A referee's later requests may add only its own replies, the results of its own runs, and Belay's fixed words. */
export class ConversationAuditor {
  /** By job and then by call, until the job is done. */
  private readonly said = new Map<string, Map<string, Said>>();

  hear(job: Job, finished: CallFinished): void {
    if (finished.reading.next === 'done') this.said.delete(job.id);
    else this.said.set(job.id, (this.said.get(job.id) ?? new Map()).set(finished.id, saidIn(finished)));
  }

  leakIn(state: State, job: Job, exchanges: Exchange[]): string | undefined {
    for (const { callId, text, toolCalls, thinking, native, runs, note } of exchanges) {
      const own = this.said.get(job.id)?.get(callId);
      // Thinking may be left out, as it is for another model, but never altered.
      const isOwn =
        own &&
        isSameJson(
          [text, toolCalls, thinking ?? own.thinking, native ?? own.native],
          [own.text, own.toolCalls, own.thinking, own.native],
        );
      if (!isOwn) return 'an earlier reply that was not its own';
      if (!isSameJson(runs, runsOf(state, job, callId))) return 'results other than those of its own runs';
      if (!Object.values(REFEREE_NOTES).includes(note)) return "words other than Belay's own after its reply";
    }
    return undefined;
  }
}

import { countedTurns, type Job, type Task } from '../campaign/model/job.ts';
import { campaignOf, gateFor, type State } from '../campaign/state.ts';
import { type Recording, readRecording } from '../providers/recording.ts';
import { execute } from '../store/queue.ts';
import { settle } from '../store/settle.ts';
import type { Writer } from '../store/writer.ts';

/**
 * Makes the next recorded move of a replay, if its time has come, and says whether it made one.
 * Unless `answersGates`, the person answers them, and only the other commands are played.
 */
export function playNextMove(
  writer: Writer,
  { answersGates, isIdle }: { answersGates: boolean; isIdle: boolean },
): boolean {
  const { state } = writer;
  const { replay, rules } = campaignOf(state);
  // Once a reply is missing, later moves would take the replay somewhere that was never recorded.
  if (!replay || state.jobs.open().some((job) => job.trouble)) return false;
  const recording = readRecording(replay.name);
  // The demo has been recorded again since this replay began.
  if (recording.rules !== rules) return false;
  let [waitsOnPerson, previousIsMade] = [false, true];
  for (const [index, move] of recording.moves.entries()) {
    const id = `move/${index}`;
    if ('gateKey' in move) {
      const gate = gateFor(state, move.gateKey);
      previousIsMade = gate?.answer !== undefined;
      if (gate?.status !== 'open') continue;
      waitsOnPerson = true;
      if (answersGates && isIdle)
        return !execute(writer, id, { type: 'answer', gateId: gate.id, ...move.answer, recorded: true });
    } else if (state.receipts.get(id)) previousIsMade = true;
    else {
      if (!(move.atOnce && previousIsMade) && (waitsOnPerson || !isIdle)) return false;
      settle(writer);
      const refusal = execute(writer, id, move.command);
      if (refusal) throw new Error(`The recorded command ${move.command.type} was refused: ${refusal}`);
      return true;
    }
  }
  return false;
}

export function turnsHad(work: Job | Task): number {
  return 'turns' in work ? countedTurns(work).length : 0;
}

/** Tells the work that has come as far as it had when it was cancelled. It waits there for the move that cancelled it. */
export function cancelledInRecording(state: State): ((work: Job | Task) => boolean) | undefined {
  const { replay } = campaignOf(state);
  if (!replay) return undefined;
  let cancelled: Recording['cancelled'];
  return (work) => {
    cancelled ??= readRecording(replay.name).cancelled ?? {};
    return cancelled[work.id] === turnsHad(work);
  };
}

/** Why a replay that can go no further has not reached the state that its recording declares. */
export function replayShortfall(state: State): string | undefined {
  const { replay, outcome } = campaignOf(state);
  if (!replay) return undefined;
  const missing = state.jobs.open().find((job) => job.trouble);
  if (missing) return missing.trouble?.message;
  const { final } = readRecording(replay.name);
  const differing = Object.entries(final.claims).find(([id, status]) => state.claims.get(id)?.status !== status);
  if (differing) return `The recording ends with ${differing[0]} ${differing[1]}, and the replay has not got there`;
  return final.outcome === outcome ? undefined : `The recording ends ${final.outcome}, and the replay is ${outcome}`;
}

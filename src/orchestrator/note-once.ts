import type { Event } from '../campaign/events.ts';
import type { Writer } from '../store/writer.ts';

type Note = Omit<Extract<Event, { type: 'noted' }>, 'type'> & { key: string };

/** Tells the person something, unless a note with the same key is in the log. */
export function noteOnce(writer: Writer, note: Note): void {
  if (!writer.state.done.get(note.key)) writer.append({ type: 'noted', ...note });
}

import type { Event } from '../campaign/events.ts';

const [BEFORE, AFTER] = ['"material":', ',"tail":'];
/** A shorter event is parsed sooner than searched. */
const LONG_BYTES = 8192;

/** Parses the events of a log in order. Most of a long log is the material of prompts, which five referees share. */
export class EventParser {
  private last = { bytes: Buffer.alloc(0) as Buffer, material: '' };
  /** No log can hold it, so it shows where the material really stood. */
  private readonly standIn = String(Math.random());

  parse(body: Buffer): Event {
    return (body.length >= LONG_BYTES && this.parseCall(body)) || JSON.parse(body.toString());
  }

  private parseCall(body: Buffer): Event | undefined {
    if (!body.toString('latin1', 0, 40).includes('"call_started"')) return undefined;
    const [start, end] = [body.indexOf(BEFORE) + BEFORE.length, body.lastIndexOf(AFTER)];
    if (start >= end) return undefined;
    try {
      const event = JSON.parse(`${body.toString('utf8', 0, start)}"${this.standIn}"${body.toString('utf8', end)}`);
      if (event.prompt.material !== this.standIn) return undefined;
      const bytes = body.subarray(start, end);
      if (!bytes.equals(this.last.bytes)) this.last = { bytes, material: JSON.parse(bytes.toString()) };
      event.prompt.material = this.last.material;
      return event;
    } catch {
      // It is laid out in some other way.
      return undefined;
    }
  }
}

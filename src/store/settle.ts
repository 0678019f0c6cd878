import { type Decision, decide } from '../campaign/decide.ts';
import type { Writer } from './writer.ts';

/** Far above any real run of bookkeeping. Past it, two rules are undoing each other. */
const MAX_ROUNDS = 5000;

/** Records all that the rules conclude without a model or the person, and gives the work that may then start. */
export function settle(writer: Writer): Decision {
  return writer.transaction(() => {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const decision = decide(writer.state, writer.now());
      if (decision.events.length === 0) return decision;
      writer.append(...decision.events);
    }
    throw new Error(
      `The rules do not settle: ${JSON.stringify(decide(writer.state, writer.now()).events).slice(0, 300)}`,
    );
  });
}

import type { NewProof } from '../campaign/certification/model.ts';
import { handIn, ownSteps } from '../campaign/certification/submission.ts';
import type { Command } from '../campaign/commands/command.ts';
import { importsCitedBy } from '../campaign/imports/cards.ts';
import { campaignOf, must, type State } from '../campaign/state.ts';
import { execute } from '../store/queue.ts';
import type { Writer } from '../store/writer.ts';

/** Prepares a `verify` campaign: the person's sources, and then their proof, which cites every card. */
export function ownProof(
  text: string,
  sources: Command[] = [],
  about: Pick<NewProof, 'works' | 'answer'> = {},
): (writer: Writer) => void {
  return (writer) => {
    const { state } = writer;
    for (const [index, source] of sources.entries()) execute(writer, `source/${index}`, source);
    const alsoCites = [
      ...state.cards.all().flatMap(({ id, imported }) => (imported ? [] : [id])),
      ...importsCitedBy(state, text),
    ];
    writer.append(
      ...handIn(state, must(state.claims, campaignOf(state).rootId), {
        ...about,
        own: true,
        steps: ownSteps(text),
        alsoCites,
      }),
    );
  };
}

export function isOwnProof(state: State, text: string, answer?: string): boolean {
  const [first] = state.proofs.of(campaignOf(state).rootId);
  const argumentsOf = (steps: { argument: string }[] = []): string =>
    JSON.stringify(steps.map(({ argument }) => argument));
  return (!answer || answer === first?.answer) && argumentsOf(first?.steps) === argumentsOf(ownSteps(text));
}

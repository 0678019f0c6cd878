import { answerText, exchangeOf } from '../campaign/ask/conversation.ts';
import { entryOf, referenceTo } from '../campaign/ask/look-up.ts';
import { backingText } from '../campaign/certification/backing.ts';
import { retractionPreview } from '../campaign/certification/challenge.ts';
import { claimNamed } from '../campaign/commands/lookup.ts';
import { coreText } from '../campaign/contract/core.ts';
import type { Errand } from '../campaign/model/campaign.ts';
import { type Claim, isCitable } from '../campaign/model/claim.ts';
import type { Gate } from '../campaign/model/gate.ts';
import { stepText } from '../campaign/model/job.ts';
import { must, type State } from '../campaign/state.ts';
import { amountText } from '../campaign/work/budget.ts';
import { explanationKey } from '../campaign/work/errands.ts';
import { BadInput } from '../errors.ts';
import { withStore } from '../store/open.ts';
import { paragraphs, plural, titled } from '../text/format.ts';
import { type JsonOption, print } from './output.ts';
import { choicesText } from './status.ts';

export function gateText(gate: Gate, draftOf?: string): string {
  const draft = gate.choices.find(({ id }) => id === draftOf)?.draft;
  if (draftOf && !draft) throw new BadInput(`${gate.id} has no choice "${draftOf}" with text to edit.`);
  const evidence = gate.evidence.map(({ heading, text }) => `## ${heading}\n${text}`);
  const ending = gate.answer ? `Answered: ${gate.answer.choice} ${gate.answer.note}` : `Choices:\n${choicesText(gate)}`;
  return draft ?? paragraphs(`${gate.id}: ${gate.question}`, ...evidence, ending);
}

function claimText(state: State, claim: Claim): string {
  const proof = state.proofs.get(claim.proofId ?? '');
  const lemmas = state.lemmas.of(claim.id).map(({ id, statement }) => `${id}: ${statement}`);
  return paragraphs(
    `${claim.id}: ${claim.title}\n${claim.status}; ${backingText(state, claim)}`,
    claim.reason,
    proof?.bundle ?? coreText(claim),
    titled('Kept lemmas, not refereed:', lemmas.join('\n')),
    isCitable(claim) && titled('If it were retracted:', retractionPreview(state, claim)),
  );
}

function explanationText(state: State, errand: Errand): string {
  const job = state.jobs.get(explanationKey(errand, must(state.claims, errand.claimId)));
  return paragraphs(errand.text, ...(job?.status === 'done' ? job.steps.map(stepText) : ['There is no answer yet.']));
}

function spendingText(state: State): string {
  const table = (by: string): string =>
    titled(
      `By ${by}`,
      state.spending
        .of(by)
        .map((row) => `  ${amountText(row).padStart(9)}  ${row.name} (${plural(row.calls, 'call')})`)
        .join('\n'),
    );
  return paragraphs(...['role', 'claim', 'model'].map(table)) || 'Nothing has been spent.';
}

export function show(dir: string, name: string, options: JsonOption & { draft?: string }): Promise<void> {
  return withStore(dir, ({ state }) => {
    const [gate, errand] = [state.gates.get(name.toUpperCase()), state.errands.get(name.toUpperCase())];
    const reference = referenceTo(state, name);
    if (name === 'spending') print(options, state.spending.all(), () => spendingText(state));
    else if (gate) print(options, gate, () => gateText(gate, options.draft));
    else if (errand?.kind === 'ask') {
      const exchange = exchangeOf(state, errand);
      print(options, exchange, () => paragraphs(errand.text, answerText(exchange)));
    } else if (errand)
      print(options, { ...errand, answer: explanationText(state, errand) }, () => explanationText(state, errand));
    else if (reference && reference.table !== 'claims')
      print(options, { id: reference.id, text: entryOf(state, reference) }, () => entryOf(state, reference));
    else if (/^[GE]\d+$/i.test(name))
      throw new BadInput(`There is no ${name} yet; \`belay status\` lists the open gates.`);
    else {
      const claim = claimNamed(state, name);
      print(options, claim, () => claimText(state, claim));
    }
  });
}

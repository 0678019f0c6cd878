import { answerText } from '../campaign/ask/conversation.ts';
import { askQuestion } from '../orchestrator/ask.ts';
import { paragraphs } from '../text/format.ts';
import { untilSignalled } from './foreground.ts';
import { type JsonOption, print } from './output.ts';

export async function ask(dir: string, question: string, options: JsonOption): Promise<void> {
  const exchange = await untilSignalled((signal) => askQuestion(dir, question, { signal }));
  const [first] = exchange.proposals;
  print(options, exchange, () =>
    paragraphs(answerText(exchange), first && `Nothing is done until you accept it: belay accept ${dir} ${first.id}`),
  );
}

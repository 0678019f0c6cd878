import { promptFile } from '../agents/brief.ts';
import { parseReply } from '../agents/parse-reply.ts';
import type { CallResult, Exchange, Prompt, Reply } from '../campaign/model-call.ts';
import type { Route } from '../orchestrator/routes.ts';
import type { Provider } from '../providers/provider.ts';
import { paragraphs, plural } from '../text/format.ts';

/** A trial is broken off after this much, so that it costs cents whatever the model does. */
const MOST = { ms: 120_000, characters: 8000 };
/** The least that the Responses API takes. */
const TINY_LIMIT = 16;
/** About 10,000 tokens, which is a referee's request on a proof of ten pages. */
const LONG_PROMPT = 'Let n be an odd number, and let p be the least prime that divides it. '.repeat(600);
/** These refuse a prompt that is too long, and never cut it. */
const NEVER_CUTS = /^https:\/\/([a-z]+\.)?api\.(anthropic|openai)\.com(\/|$)/i;

/** `problem` keeps a campaign from working, or from keeping its cap. */
export interface Trial {
  seen: string[];
  problem?: string;
}

class Failed extends Error {}

async function ask(
  link: Provider,
  { model, effort, maxTokens }: Route,
  parts: Partial<Prompt>,
): Promise<Reply & { hasThought: boolean }> {
  const enough = new AbortController();
  const heard = { thinking: 0, text: 0 };
  const hear = (part: keyof typeof heard) => (text: string) => {
    heard[part] += text.length;
    if (heard.thinking + heard.text > MOST.characters) enough.abort();
  };
  const signal = AbortSignal.any([enough.signal, AbortSignal.timeout(MOST.ms)]);
  const prompt = { instructions: 'ROLE: doctor', material: '', tail: '', ...parts };
  const result: CallResult = await link.send(
    { callId: 'doctor', identity: 'doctor', model, effort, maxTokens, prompt, cache: false },
    { signal, onStart() {}, onThinking: hear('thinking'), onText: hear('text') },
  );
  if (result.kind === 'fault') throw new Failed(`${result.message} Check the key, the model's name and base_url.`);
  const { stop, detail, usage, native } = result;
  if (stop === 'prompt-cut') throw new Failed(`The server read only part of a long prompt. ${detail}`);
  if (stop === 'severed' || stop === 'outage') throw new Failed(`Its stream broke: ${detail}`);
  if (!usage && stop !== 'interrupted')
    throw new Failed('It reported no usage, so each call would be charged its whole reservation.');
  const isSealed = /"(thinking|redacted_thinking|reasoning)"/.test(JSON.stringify(native?.items ?? []));
  return { ...result, hasThought: heard.thinking > 0 || isSealed };
}

/** With the effort and the output limit that its roles use, so that a server which would refuse them does so now. */
async function toolTurn(link: Provider, route: Route): Promise<string[]> {
  const first = {
    instructions: paragraphs('ROLE: doctor', 'Your tool is `python`.', promptFile('protocols/tools')),
    material: 'Work out the least prime above 200. Check it with one short script, and then answer in one line.',
    tools: ['python'],
  };
  const reply = await ask(link, route, first);
  const calls = reply.toolCalls ?? parseReply(reply.text, 'doctor').tools;
  const seen = [
    `it answered${reply.concessions ? `, but only with ${reply.concessions.join(' and ')}` : ''}`,
    reply.hasThought ? 'it thinks' : 'it showed no thinking',
  ];
  if (calls.length === 0) return [...seen, 'it did not call the tool that it was asked to'];
  const runs = calls.map((call, index) => ({ ...call, number: index + 1, result: '211' }));
  const exchange: Exchange = { ...reply, callId: 'doctor', outputTokens: 0, runs, note: 'Now answer.' };
  await ask(link, route, { ...first, exchanges: [exchange] });
  return [...seen, `it made a tool turn${reply.toolCalls ? '' : ' in the text form'}`];
}

async function outputLimit(link: Provider, route: Route): Promise<string[]> {
  const material = 'Write out the numbers from 1 to 300.';
  const { stop, usage } = await ask(link, { ...route, maxTokens: TINY_LIMIT }, { material });
  // Some servers count a few tokens of their own.
  if (stop !== 'interrupted' && usage && usage.outputTokens <= 2 * TINY_LIMIT) return ['it keeps to an output limit'];
  const wrote = usage ? plural(usage.outputTokens, 'token') : 'on';
  throw new Failed(
    `With a limit of ${TINY_LIMIT} it wrote ${wrote}, so the cap would not hold. Check max_tokens_field.`,
  );
}

async function longPrompt(link: Provider, route: Route): Promise<string[]> {
  if ('base_url' in route.provider && NEVER_CUTS.test(route.provider.base_url)) return [];
  await ask(link, { ...route, maxTokens: TINY_LIMIT }, { material: LONG_PROMPT, tail: 'Say yes.' });
  return ['it reads a long prompt whole'];
}

async function batches(link: Provider, { isBatched }: Route): Promise<string[]> {
  const listed = isBatched && (await link.batches?.madeAround(0, AbortSignal.timeout(MOST.ms)));
  if (listed && 'fault' in listed) throw new Failed(`Its batches cannot be listed: ${listed.message}`);
  return listed ? ['it has batches'] : [];
}

/** Real requests, since only they show that the key, the model and each shape of request are accepted. */
export async function tryModel(link: Provider, route: Route): Promise<Trial> {
  const seen: string[] = [];
  try {
    for (const trial of [toolTurn, outputLimit, longPrompt, batches]) seen.push(...(await trial(link, route)));
    return { seen };
  } catch (error) {
    if (!(error instanceof Failed)) throw error;
    return { seen, problem: error.message };
  }
}

import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promptText } from './prompt-text.ts';
import type { Provider } from './provider.ts';
import { readRecording, recordedPath, recordingFolder } from './recording.ts';
import { ReplayOrder } from './replay-order.ts';

const CHARACTERS_PER_TOKEN = 3.5;
const PIECES = 40;
const PIECE_MS = 100;

/** Gives recorded replies. When `paced`, each takes a few seconds, so that there is something to watch. */
export function replayProvider(recording: string, paced: boolean): Provider {
  const folder = recordingFolder(recording);
  const order = new ReplayOrder(readRecording(recording).order ?? []);
  const tokensIn = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);
  return {
    async send({ identity, prompt, maxTokens }, { signal, onStart, onText }) {
      const path = recordedPath(folder, 'replies', identity);
      if (!existsSync(path))
        return { kind: 'fault', fault: 'request', message: `The recording has no reply for the job ${identity}` };
      const text = readFileSync(path, 'utf8');
      const usage = {
        inputTokens: tokensIn(promptText(prompt)),
        cacheWriteTokens: 0,
        cacheReadTokens: 0,
        outputTokens: 0,
      };
      order.begin(identity);
      onStart();
      const size = Math.ceil(text.length / PIECES);
      for (let start = 0; paced && start < text.length && !signal.aborted; start += size) {
        onText(text.slice(start, start + size));
        await sleep(PIECE_MS);
      }
      await order.awaitTurn(identity, signal);
      order.end(identity, signal);
      if (signal.aborted) return { kind: 'reply', text: '', stop: 'interrupted', usage };
      return {
        kind: 'reply',
        text,
        stop: 'finished',
        usage: { ...usage, outputTokens: Math.min(maxTokens, tokensIn(text)) },
      };
    },
  };
}

import type { CallResult } from '../campaign/model-call.ts';
import { messageOf } from '../errors.ts';
import { childEnvironment } from '../system/child-environment.ts';
import { runUserCommand } from '../system/user-command.ts';
import { cancelledUnsent, classify, LONGEST_REPLY, safeLine, withoutSecrets } from './faults.ts';
import { promptText } from './prompt-text.ts';
import type { Provider } from './provider.ts';
import type { CommandSettings } from './settings.ts';

const LAST_WORDS = 400;
/** A subscription's allowance comes back by itself. */
const ALLOWANCE_USED = /\b(usage|session|weekly) limit\b/i;

export function commandProvider(settings: CommandSettings, secretNames: readonly string[]): Provider {
  return {
    async send(request, listener): Promise<CallResult> {
      if (listener.signal.aborted) return cancelledUnsent();
      const secrets = [...secretNames, ...settings.pass_env].map((name) => process.env[name]?.trim() ?? '');
      let text = '';
      const outcome = await runUserCommand(settings.command, {
        input: promptText(request.prompt),
        environment: {
          ...childEnvironment(secretNames, settings.pass_env),
          BELAY_MODEL: request.model,
          BELAY_EFFORT: request.effort,
          BELAY_MAX_TOKENS: String(request.maxTokens),
        },
        timeoutMs: settings.timeout_seconds * 1000,
        signal: listener.signal,
        // Many programs print only when they finish, and calls that wait for this one should not wait so long.
        onSpawn: () => listener.onStart(),
        onOutput(piece) {
          text += piece;
          listener.onText(piece);
          return text.length <= LONGEST_REPLY;
        },
      }).catch((error) => ({ ending: 'failed' as const, how: 'could not be run', stderr: messageOf(error) }));

      if (outcome.ending === 'failed') {
        // Some clients report their errors on standard output.
        const said = withoutSecrets(outcome.stderr.trim() || text.trim(), secrets).slice(-LAST_WORDS);
        const kind = classify(undefined, said);
        const fault = kind === 'request' && ALLOWANCE_USED.test(said) ? 'rate-limit' : kind;
        return {
          kind: 'fault',
          fault,
          message: safeLine(`The command ${outcome.how}${said ? `: ${said}` : '.'}`, secrets),
        };
      }
      if (outcome.ending === 'succeeded') return { kind: 'reply', text, stop: 'finished' };
      if (listener.signal.aborted) return { kind: 'reply', text, stop: 'interrupted' };
      const limit =
        outcome.ending === 'timed-out'
          ? `ran for ${settings.timeout_seconds} seconds`
          : `printed over ${LONGEST_REPLY} characters`;
      return { kind: 'reply', text, stop: 'severed', detail: `The command ${limit} and was ended.` };
    },
  };
}

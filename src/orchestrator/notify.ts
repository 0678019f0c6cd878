import { z } from 'zod';
import { codeOf, messageOf } from '../errors.ts';
import { safeLine, withoutSecrets } from '../providers/faults.ts';
import { type CommandLine, commandLine, httpUrl } from '../providers/settings.ts';
import { childEnvironment } from '../system/child-environment.ts';
import { runUserCommand } from '../system/user-command.ts';
import { plain } from '../text/terminal.ts';

export const notifySettings = z.strictObject({
  command: commandLine.optional(),
  webhook: httpUrl.optional(),
  timeout_seconds: z.number().positive().max(600).optional(),
});
type NotifySettings = z.infer<typeof notifySettings>;

interface Notice {
  campaign: string;
  kind: string;
  title: string;
  text: string;
}

const DEFAULT_TIMEOUT_SECONDS = 15;
/** ntfy turns a body of 4,096 bytes or more into an attachment. */
const TEXT_BYTES = 3800;
const LINE_BYTES = 200;

/** Tells the person by each route that is set. Returns what failed, if anything; never throws. */
export async function sendNotice(
  settings: NotifySettings,
  notice: Notice,
  secretNames: readonly string[],
): Promise<string | undefined> {
  const secrets = secretNames.map((name) => process.env[name]?.trim() ?? '');
  const line = (text: string): string => clipped(plain(safeLine(text, secrets)), LINE_BYTES);
  const safe: Notice = {
    campaign: line(notice.campaign),
    kind: line(notice.kind),
    title: line(notice.title),
    text: clipped(plain(withoutSecrets(notice.text.replace(/[^\P{Cc}\n\t]/gu, ''), secrets)), TEXT_BYTES),
  };
  const timeoutMs = Math.ceil((settings.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000);
  const failed =
    (route: string) =>
    (error: unknown): string =>
      safeLine(`The notify ${route} failed: ${messageOf(error)}`, secrets);
  const failures = await Promise.all([
    settings.command && runCommand(settings.command, safe, secretNames, timeoutMs).catch(failed('command')),
    settings.webhook && post(settings.webhook, safe, timeoutMs).catch(failed('webhook')),
  ]);
  return failures.filter(Boolean).join('; ') || undefined;
}

function clipped(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes));
  return read < text.length ? `${text.slice(0, read)}…` : text;
}

async function runCommand(
  command: CommandLine,
  notice: Notice,
  secretNames: readonly string[],
  timeoutMs: number,
): Promise<void> {
  const environment = {
    ...childEnvironment(secretNames),
    BELAY_CAMPAIGN: notice.campaign,
    BELAY_KIND: notice.kind,
    BELAY_TITLE: notice.title,
    BELAY_TEXT: notice.text,
  };
  const outcome = await runUserCommand(command, { input: `${notice.text}\n`, environment, timeoutMs });
  if (outcome.ending === 'failed') throw new Error(`it ${outcome.how}. ${outcome.stderr}`);
  if (outcome.ending !== 'succeeded') throw new Error('it did not finish in time.');
}

/** RFC 2047, which ntfy decodes. No text can break out of a header in this form. */
function encodedWord(text: string): string {
  return `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`;
}

/** An ntfy topic is a password, so no error repeats the address. */
async function post(url: string, notice: Notice, timeoutMs: number): Promise<void> {
  const [{ fetch }, { dispatcherFor }] = await Promise.all([import('undici'), import('../system/proxy.ts')]);
  const dispatcher = dispatcherFor(new URL(url), { pipelining: 0 });
  const response = await fetch(url, {
    dispatcher,
    method: 'POST',
    headers: {
      'Content-Type': 'text/plain; charset=utf-8',
      Title: encodedWord(`${notice.campaign}: ${notice.title}`),
      Tags: notice.kind.replace(/[^\w-]/g, '-'),
    },
    body: notice.text || notice.title,
    redirect: 'manual',
    signal: AbortSignal.timeout(timeoutMs),
  }).catch((error: Error) => {
    throw new Error(
      error.name === 'TimeoutError' ? 'no answer in time.' : `no connection (${codeOf(error.cause) ?? error.name}).`,
    );
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
}

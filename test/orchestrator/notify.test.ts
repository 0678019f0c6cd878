import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { afterEach, expect, it, vi } from 'vitest';
import { notifySettings, sendNotice } from '../../src/orchestrator/notify.ts';
import { closedUrl, KEY, rawServer } from '../providers/harness.ts';
import { scratch } from '../support/scratch.ts';

afterEach(() => vi.unstubAllEnvs());

const NOTICE = { campaign: 'erdős', kind: 'gate', title: 'Approve the ladder', text: 'n ≡ 3 (mod 4)' };

async function inbox() {
  const posts = [];
  const url = await rawServer(async (request, response) => {
    posts.push({ url: request.url, headers: request.headers, body: await readAll(request) });
    response.end();
  });
  return { posts, webhook: `${url}/topic` };
}

it('does nothing by default, and refuses unknown settings', async () => {
  expect(await sendNotice(notifySettings.parse({}), NOTICE, [])).toBeUndefined();
  expect(notifySettings.safeParse({ url: 'https://example.org' }).success).toBe(false);
});

it('gives a command the text as data, and no key', async () => {
  vi.stubEnv('MINE', KEY);
  const dir = scratch();
  const text = `$(touch ${dir}/ran); \`touch ${dir}/ran\` \\frac`;
  const command = `{ cat; printf '%s|' "$BELAY_CAMPAIGN" "$BELAY_KIND" "$BELAY_TITLE" "$MINE"; } > ${dir}/out`;
  expect(await sendNotice({ command }, { ...NOTICE, title: text, text: `${text}\0 ${KEY}` }, ['MINE'])).toBeUndefined();
  expect(readFileSync(join(dir, 'out'), 'utf8')).toBe(`${text} [key]\nerdős|gate|${text}||`);
  expect(existsSync(join(dir, 'ran'))).toBe(false);
});

it('posts as ntfy expects, with a title that cannot add headers', async () => {
  const { posts, webhook } = await inbox();
  expect(await sendNotice({ webhook }, { ...NOTICE, title: 'A\r\nClick: b' }, [])).toBeUndefined();
  expect(posts).toMatchObject([{ url: '/topic', body: NOTICE.text, headers: { tags: 'gate' } }]);
  expect(Buffer.from(/^=\?UTF-8\?B\?(.*)\?=$/.exec(posts[0].headers.title)[1], 'base64').toString()).toBe(
    'erdős: A Click: b',
  );
});

it('cuts a long text between characters', async () => {
  const { posts, webhook } = await inbox();
  await sendNotice({ webhook }, { ...NOTICE, text: `x${'𝔽'.repeat(5000)}` }, []);
  expect(posts[0].body).toMatch(/^x𝔽+…$/u);
  expect(Buffer.byteLength(posts[0].body)).toBeLessThan(4096);
});

it('uses one route although the other fails', async () => {
  const { posts, webhook } = await inbox();
  expect(await sendNotice({ webhook, command: 'echo broke >&2; exit 4' }, NOTICE, [])).toMatch(/status 4.*broke/);
  expect(posts).toHaveLength(1);
});

it('returns a failure without the secret topic', async () => {
  const refusing = await rawServer((_, response) => response.writeHead(403).end());
  expect(await sendNotice({ webhook: `${refusing}/secret` }, NOTICE, [])).toBe(
    'The notify webhook failed: the server answered 403.',
  );
  expect(await sendNotice({ webhook: `${await closedUrl()}/secret` }, NOTICE, [])).toBe(
    'The notify webhook failed: no connection (ECONNREFUSED).',
  );
  expect(await sendNotice({ command: ['belay-no-such-program'] }, NOTICE, [])).toContain('ENOENT');
});

it('gives up on routes that hang', async () => {
  const settings = { webhook: await rawServer(() => {}), command: 'sleep 60', timeout_seconds: 0.2 };
  expect(await sendNotice(settings, NOTICE, [])).toMatch(/command.*in time.*webhook.*in time/);
});

it('lets no control of a terminal or of the direction of text through', async () => {
  const { posts, webhook } = await inbox();
  const hostile = 'a\u009b2Jb\u202ec\u2066d';
  await sendNotice({ webhook }, { campaign: hostile, kind: 'gate', title: hostile, text: hostile }, []);
  const title = Buffer.from(posts[0].headers.title.slice(10, -2), 'base64').toString();
  for (const text of [title, posts[0].body]) expect(text).toMatch(/^a[ -~]*b<U\+202E>c<U\+2066>d[ -~]*$/);
});

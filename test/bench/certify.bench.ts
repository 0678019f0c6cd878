import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '../../src/paths.ts';
import { builtInPrice } from '../../src/providers/models.ts';
import { startModelServer } from '../fakes/model-server.ts';
import { defects, objection, proof, ruling, SOUND } from '../support/replies.ts';

const CALL_MS = 6000;
const TEN_KILOBYTES = 'Since $\\frac{1}{n} > 0$ for every $n$, it holds. '.repeat(200);

const ONE_FLAW = {
  prover: () => proof('A FLAW.'),
  verifier: (text) => (text.includes('FLAW') ? defects(objection('B', 'FLAW')) : undefined),
  triage: (text) =>
    ruling(text, text.split('# FINDINGS')[0].includes('FLAW') ? 'upheld' : 'overruled', { local: 'yes' }),
};

/** `peerCalls`: how many long calls lyang36/IMO25 makes, one after another, for the same job. */
const CASES = [
  { name: 'verify', args: ['verify', 'statement.md', 'proof.md'], peerCalls: 5, goal: 4, script: {} },
  { name: 'prove', args: ['prove', 'statement.md'], peerCalls: 7, goal: 3, script: {} },
  { name: 'prove, one repair', args: ['prove', 'statement.md'], peerCalls: 11, goal: 2, script: ONE_FLAW },
];

function secondsOf(args, cwd) {
  const start = performance.now();
  const child = spawn(process.execPath, args, { cwd, stdio: 'ignore', env: { ...process.env, KEY: 'benchmark-key' } });
  return new Promise((resolve, reject) =>
    child.on('exit', (code) =>
      code === 0 ? resolve((performance.now() - start) / 1000) : reject(new Error(`${args} exited ${code}`)),
    ),
  );
}

/** The peer at its best: a bare Node process that does nothing but make its calls in turn. */
function sequentialClient(url, calls) {
  const body = JSON.stringify({
    model: 'x',
    stream: true,
    max_tokens: 100,
    messages: [
      { role: 'system', content: 'ROLE: scout' },
      { role: 'user', content: 'Go.' },
    ],
  });
  const call = `fetch('${url}/v1/chat/completions', { method: 'POST', headers: { 'content-type': 'application/json' }, body: ${JSON.stringify(body)} })`;
  return [
    '--input-type=module',
    '-e',
    `for (let n = 0; n < ${calls}; n++) { const r = await ${call}; await r.text(); if (!r.ok) process.exit(1); }`,
  ];
}

function cachedShare(passes) {
  const price = builtInPrice(passes[0].body.model);
  const sum = (cost) => passes.reduce((total, { usage }) => total + cost(usage), 0);
  const paid = sum(
    (usage) =>
      usage.inputTokens * price.input +
      usage.cacheWriteTokens * price.cache_write +
      usage.cacheReadTokens * price.cache_read,
  );
  return paid / sum((usage) => (usage.inputTokens + usage.cacheWriteTokens + usage.cacheReadTokens) * price.input);
}

export default async function () {
  const belay = join(packageRoot, 'bin', 'belay');
  await secondsOf([belay, '--help']);
  const rows = [];
  for (const { name, args, peerCalls, goal, script } of CASES) {
    const server = await startModelServer({
      latencyMs: CALL_MS,
      respond: ({ role, text }) => script[role]?.(text) ?? SOUND[role](text),
    });
    const cwd = mkdtempSync(join(tmpdir(), 'belay-bench-'));
    writeFileSync(join(cwd, 'statement.md'), 'For every positive integer $n$, the claim holds.');
    writeFileSync(join(cwd, 'proof.md'), TEN_KILOBYTES);
    writeFileSync(
      join(cwd, 'belay.toml'),
      `[providers.main]\nkind = "anthropic"\nbase_url = "${server.url}"\napi_key_env = "KEY"`,
    );
    const ours = await secondsOf([belay, ...args, '--config', 'belay.toml'], cwd);
    if (name === 'verify')
      console.log(
        `Input of five passes on 10 kB: ${cachedShare(server.requests).toFixed(3)} of uncached (goal: at most 0.333)`,
      );
    const peer = await secondsOf(sequentialClient(server.url, peerCalls), cwd);
    rows.push({
      job: name,
      'Belay, s': +ours.toFixed(2),
      'calls in turn, s': +peer.toFixed(2),
      faster: +(peer / ours).toFixed(2),
      goal,
    });
    await server.close();
    rmSync(cwd, { recursive: true });
  }
  console.table(rows);
}

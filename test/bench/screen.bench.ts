import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'esbuild';
import { packageRoot } from '../../src/paths.ts';
import { busyCampaign, streamInto } from '../tui/busy-campaign.ts';
import { launch } from './screen-launch.ts';

const SECONDS = Number(process.env.BELAY_BENCH_SECONDS ?? 12);
const UPDATES = Number(process.env.BELAY_BENCH_UPDATES ?? 40_000);
const STARTS = 9;
/** A screen stays open for hours, so the compiler's first seconds are left out, for plain Ink too. */
const WARM_UP_MS = 10_000;

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** Medians, taken in turns, so that a busy machine slows each program alike. */
async function firstFrames(programs) {
  const times = programs.map(() => []);
  for (let round = 0; round <= STARTS; round++) {
    for (const [index, [args, pattern]] of programs.entries()) {
      const run = launch(args);
      const time = await run.until(pattern, run.began);
      if (round > 0) times[index].push(time);
      await run.close();
    }
  }
  return times.map((values) => quantile(values, 0.5));
}

async function watched(run, seconds) {
  const [bytes, frames, cpu] = [run.bytes, run.frames, run.cpu()];
  await sleep(seconds * 1000);
  return {
    cpu: (run.cpu() - cpu) / seconds,
    kB: (run.bytes - bytes) / seconds / 1000,
    fps: (run.frames - frames) / seconds,
    frames: run.frames - frames,
  };
}

/** A key counts as answered when the frame that shows its effect arrives, not just any frame. */
async function streaming(args) {
  const run = launch(args);
  await run.until(/Statement of/);
  await sleep(WARM_UP_MS);
  const load = await watched(run, SECONDS);
  const waits = [];
  for (let press = 0; press < 100; press++) {
    const answered = run.until(press % 2 ? /SECOND/ : /FIRST/);
    run.press(press % 2 ? 'j' : 'k');
    waits.push(await answered);
    await sleep(90 + ((press * 37) % 100));
  }
  await run.close();
  return { ...load, p50: quantile(waits, 0.5), p95: quantile(waits, 0.95) };
}

function row(name, measured, against, goal) {
  const ratio = measured / against;
  const figures = { measured: +measured.toFixed(1), against: +against.toFixed(1), ratio: +ratio.toFixed(2) };
  return { name, ...figures, goal, met: ratio <= goal };
}

export default async function (): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  const outdir = join(packageRoot, 'dist');
  const entryPoints = ['hello', 'plain-ink', 'memory'].map((name) => `test/tui/bench/${name}.tsx`);
  // Loaded where it lies, since it finds the package from its own place.
  const { bundleOptions } = await import(join(packageRoot, 'bin', 'bundle.js'));
  await build({
    ...bundleOptions,
    entryPoints,
    outdir,
    outExtension: { '.js': '.mjs' },
    splitting: true,
    minifySyntax: true,
    minifyWhitespace: true,
  });
  const program = (name) => join(outdir, `${name}.mjs`);
  const attach = ({ dir }) => [join(packageRoot, 'bin', 'belay'), 'attach', dir];
  const [small, large] = [busyCampaign(join(folder, 'small'), 100), busyCampaign(join(folder, 'large'), 100_000)];
  const quiet = busyCampaign(join(folder, 'quiet'), 100, 0);
  const beats = setInterval(() => [small, large, quiet].map(({ lock }) => lock.beat()), 10_000);
  const whileStreaming = async (campaign, args) => {
    const timer = setInterval(streamInto(campaign), 1000 / 60);
    return streaming(args).finally(() => clearInterval(timer));
  };
  try {
    const [hello, first, firstLarge] = await firstFrames([
      [[program('hello')], /Hello/],
      [attach(small), /detach/],
      [attach(large), /detach/],
    ]);
    const plain = await streaming([program('plain-ink')]);
    const ours = await whileStreaming(small, attach(small));
    const oursLarge = await whileStreaming(large, attach(large));
    console.table([
      row('CPU, % of a core, against plain Ink', ours.cpu, plain.cpu, 0.2),
      row('kB/s to the terminal', ours.kB, plain.kB, 0.1),
      row('Key to output, p95, ms', ours.p95, plain.p95, 0.5),
      row('First frame, ms, against hello-world', first, hello, 2),
      row('First frame, 100,000 steps against 100', firstLarge, first, 1.3),
      row('Keys, p95, 100,000 steps against 100', oursLarge.p95, ours.p95, 1.5),
    ]);
    console.log(
      `Key to output, p50: ${ours.p50.toFixed(0)} ms; ${oursLarge.p50.toFixed(0)} at 100,000 steps; ${plain.p50.toFixed(0)} in plain Ink.`,
    );
    console.log(`Frames a second while streaming: ${ours.fps.toFixed(1)}; ${plain.fps.toFixed(1)} in plain Ink.`);

    const idle = launch(attach(quiet));
    await idle.until(/detach/);
    await sleep(3000);
    const minute = Math.floor(Date.now() / 60_000);
    const still = await watched(idle, SECONDS);
    const turns = Math.floor(Date.now() / 60_000) - minute;
    await idle.close();
    console.log(
      `Idle for ${SECONDS} s: ${still.frames} frames, ${turns} turns of the clock, ${still.cpu.toFixed(1)}% of a core.`,
    );

    const heaps = execFileSync(
      process.execPath,
      ['--expose-gc', program('memory'), join(folder, 'memory'), String(UPDATES)],
      { encoding: 'utf8' },
    );
    console.log(heaps.trimEnd());
  } finally {
    clearInterval(beats);
    rmSync(folder, { recursive: true, force: true });
  }
}

// The real screen and real Ink, drawing as fast as they can into a stream that keeps nothing.
import { PassThrough, Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { render } from 'ink';
import { openStore } from '../../../src/store/store.ts';
import { App } from '../../../src/tui/app.tsx';
import { Screen } from '../../../src/tui/screen.ts';
import { Watch } from '../../../src/tui/watch.ts';
import { busyCampaign, streamInto } from '../busy-campaign.ts';

const [dir, updates] = [process.argv[2], Number(process.argv[3])];
const campaign = busyCampaign(dir, 100);
const stream = streamInto(campaign);
const screen = new Screen(new Watch(openStore(dir)), false);
screen.resize({ width: 120, height: 40 });
const stdout = Object.assign(new Writable({ write: (_data, _encoding, done) => done() }), {
  isTTY: true,
  columns: 120,
  rows: 40,
});
const stdin = Object.assign(new PassThrough(), { isTTY: true, setRawMode() {}, ref() {}, unref() {} });
let frames = 0;
const options = { stdout, stdin, interactive: true, incrementalRendering: true, patchConsole: false, maxFps: 1000 };
const ink = render(<App display={screen} />, { ...options, onRender: () => frames++ });

// An update is one token of one agent. A frame is drawn for each round of the eight.
const heaps = [];
for (let done = 8; done <= updates; done += 8) {
  stream();
  screen.tick();
  await nextTurn();
  if (done % (updates / 5) !== 0) continue;
  campaign.lock.beat();
  globalThis.gc();
  heaps.push((process.memoryUsage().heapUsed / 1e6).toFixed(1));
}
ink.unmount();
console.log(`Heap in MB after each fifth of ${updates} updates (${frames} frames): ${heaps.join(', ')}`);

import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { expect, onTestFinished, vi } from 'vitest';
import { App } from '../../src/tui/app.tsx';
import { Screen } from '../../src/tui/screen.ts';
import { Watch } from '../../src/tui/watch.ts';
import { bytesOf } from '../support/terminal.ts';

/** The real screen on a campaign's store, drawn by ink-testing-library. The test moves its clock. */
export function openScreen({ store }, { readonly = false, width = 100, height = 40 } = {}) {
  const watch = new Watch(store);
  const screen = new Screen(watch, readonly);
  screen.resize({ width, height });
  const ink = render(<App display={screen} />);
  onTestFinished(() => ink.unmount());
  const ring = vi.fn();
  const copy = vi.fn();
  Object.assign(screen.terminal, { ring, copy });
  const text = () => stripVTControlCharacters(ink.lastFrame());
  const sees = (wanted) =>
    vi.waitFor(
      () => {
        screen.tick();
        expect(text()).toMatch(wanted);
      },
      { timeout: 20_000, interval: 10 },
    );
  const inputs = [vi.spyOn(screen, 'press'), vi.spyOn(screen, 'paste')];
  const inputsTaken = () => inputs.reduce((sum, { mock }) => sum + mock.calls.length, 0);
  async function press(...keys) {
    for (const key of keys) {
      const before = inputsTaken();
      ink.stdin.write(bytesOf(key));
      // Ink holds Esc back for a moment, since more of a sequence may follow.
      await vi.waitUntil(() => inputsTaken() > before, { timeout: 20_000, interval: 2 });
      await nextTurn();
    }
  }
  return { screen, watch, text, sees, press, ring, copy, paste: (pasted) => press(`\x1b[200~${pasted}\x1b[201~`) };
}

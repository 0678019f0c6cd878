import type { EventEmitter } from 'node:events';
import { render, useApp, useInput, usePaste, useStdout } from 'ink';
import { type ReactNode, useLayoutEffect, useSyncExternalStore } from 'react';
import type { Display } from './display.ts';
import { quickenSegmenter } from './draw/segmenter.ts';
import { FrameView } from './draw/view.tsx';
import { keyNames } from './input/keys.ts';

/** Terminals disagree on the width of some characters. Without wrapping, a row that runs over harms no other. */
const [WRAP_OFF, WRAP_ON] = ['\x1b[?7l', '\x1b[?7h'];
const CLEAR = '\x1b[2J\x1b[H';

export function App({ display }: { display: Display }): ReactNode {
  const frame = useSyncExternalStore(display.subscribe, display.currentFrame);
  const { exit, suspendTerminal } = useApp();
  const { stdout, write } = useStdout();
  useInput((input, key) => display.press(keyNames(input, key)));
  usePaste((text) => display.paste(text));

  useLayoutEffect(() => {
    const send = (codes: string): void => void (process.stdout === stdout && stdout.write(codes));
    const outside = (): Promise<typeof import('./outside.ts')> => import('./outside.ts');
    const handOver = async (use: () => Promise<void>): Promise<void> => {
      await suspendTerminal(async () => {
        send(WRAP_ON);
        await use().finally(() => send(WRAP_OFF));
      });
      write(CLEAR);
    };
    display.terminal = {
      exit: () => exit(),
      ring: () => send('\x07'),
      redraw: () => write(CLEAR),
      copy(text) {
        send(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
        if (process.env.TMUX) void outside().then(({ copyThroughTmux }) => copyThroughTmux(text));
      },
      async edit(text) {
        const { editInEditor } = await outside();
        let edited = text;
        await handOver(async () => {
          edited = await editInEditor(text);
        });
        return edited;
      },
      async open(place) {
        const { openInEditor } = await outside();
        await handOver(async () => openInEditor(place));
      },
    };
    return () => send(WRAP_ON);
  }, [display, exit, suspendTerminal, stdout, write]);

  return <FrameView {...frame} />;
}

/** Restoring a dead terminal fails too, after the screen has closed. This one handler stays, for all screens. */
const ignore = (): void => {};

export async function run(display: Display): Promise<void> {
  const { stdin, stdout } = process;
  const measure = (): void => display.resize({ width: stdout.columns || 80, height: stdout.rows || 24 });
  const resized = (): void => {
    measure();
    // Each terminal moves the old rows in its own way, so none of them can be trusted.
    setImmediate(() => display.terminal?.redraw());
  };
  measure();
  stdout.on('resize', resized);
  // Before the first frame, which is drawn before any effect runs.
  stdout.write(WRAP_OFF);
  const restoreSegmenter = quickenSegmenter();
  const ink = render(<App display={display} />, {
    alternateScreen: true,
    incrementalRendering: true,
    interactive: true,
    exitOnCtrlC: false,
    patchConsole: false,
    isScreenReaderEnabled: false,
    // The display paces itself, and a key should never wait for a frame's turn.
    maxFps: 1000,
  });
  const lost = (): void => ink.unmount();
  stdin.on('end', lost).on('error', lost);
  stdout.on('error', lost);
  for (const stream of [stdin, stdout] as EventEmitter[]) stream.off('error', ignore).on('error', ignore);
  try {
    await ink.waitUntilExit();
  } finally {
    restoreSegmenter();
    stdin.off('end', lost).off('error', lost);
    stdout.off('resize', resized).off('error', lost);
  }
}

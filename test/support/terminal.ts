import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from '@lydell/node-pty';
import headless from '@xterm/headless';

const POLL_MS = 15;
/** Some keys change nothing on the screen, so no answer to them ever comes. */
const SILENT_KEY_MS = 1000;

const KEYS = {
  Enter: '\r',
  Esc: '\x1b',
  Tab: '\t',
  'Shift-Tab': '\x1b[Z',
  Up: '\x1b[A',
  Down: '\x1b[B',
  Right: '\x1b[C',
  Left: '\x1b[D',
  Backspace: '\x7f',
  Delete: '\x1b[3~',
};

/** The bytes for a key as the key table names it. Anything else is typed as it stands. */
export function bytesOf(key) {
  const control = /^Ctrl-([A-Z])$/.exec(key);
  return control ? String.fromCharCode(control[1].charCodeAt(0) - 64) : (KEYS[key] ?? key);
}

/** A program in a real pseudo-terminal, whose output a real terminal emulator reads. */
export function openTerminal(program, args, { columns = 120, rows = 40, env = {}, cwd = process.cwd() } = {}) {
  const xterm = new headless.Terminal({ cols: columns, rows, allowProposedApi: true });
  const environment = { ...process.env, LC_ALL: 'C.UTF-8', ...env };
  const pty = spawn(program, args, { name: 'xterm-256color', cols: columns, rows, cwd, env: environment });
  const lines = () =>
    Array.from({ length: xterm.rows }, (_, row) => {
      const { active } = xterm.buffer;
      return active.getLine(active.viewportY + row)?.translateToString(true) ?? '';
    });
  const nextFrame = () =>
    new Promise((resolve) => {
      const end = () => {
        clearTimeout(giveUp);
        parsed.dispose();
        resolve();
      };
      const giveUp = setTimeout(end, SILENT_KEY_MS);
      const parsed = xterm.onWriteParsed(() => xterm.modes.synchronizedOutputMode || end());
    });
  const terminal = {
    pty,
    xterm,
    output: '',
    bells: 0,
    clipboard: '',
    isOver: false,
    exited: new Promise((resolve) => pty.onExit(resolve)),
    lines,
    text: () => lines().join('\n'),
    /** Waits until the screen shows a text, matches a pattern or passes a test. */
    async sees(wanted, patienceMs = 45_000) {
      const holds = (text) =>
        typeof wanted === 'function' ? wanted(text) : wanted.test ? wanted.test(text) : text.includes(wanted);
      for (let deadline = Date.now() + patienceMs; !holds(terminal.text()); await sleep(POLL_MS)) {
        if (terminal.isOver) deadline = Math.min(deadline, Date.now() + 1000);
        if (Date.now() > deadline) throw new Error(`The screen never showed ${wanted}:\n${terminal.text()}`);
      }
      return terminal.text();
    },
    /** Each key waits until the screen has drawn its answer, as a person would. */
    async press(...keys) {
      for (const key of keys) {
        const drawn = nextFrame();
        pty.write(bytesOf(key));
        await drawn;
      }
    },
    paste: (text) => terminal.press(`\x1b[200~${text}\x1b[201~`),
    resize(width, height) {
      xterm.resize(width, height);
      pty.resize(width, height);
    },
    /** Closes our end, as a dropped connection does. */
    hangUp: () => pty.destroy(),
    async close() {
      if (!terminal.isOver) pty.kill('SIGKILL');
      await terminal.exited;
    },
  };
  pty.onExit(() => {
    terminal.isOver = true;
  });
  pty.onData((data) => {
    terminal.output += data;
    xterm.write(data);
  });
  xterm.onBell(() => terminal.bells++);
  xterm.parser.registerOscHandler(52, (data) => {
    terminal.clipboard = Buffer.from(data.split(';')[1], 'base64').toString();
    return true;
  });
  return terminal;
}

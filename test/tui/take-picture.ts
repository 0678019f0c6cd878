// Takes pictures of the real screen. It needs Node 24, which runs TypeScript, and `chromium` on PATH.
//
//   node test/tui/take-picture.ts SIZE [--light] STEP… -- BELAY-ARGUMENTS…
//   node test/tui/take-picture.ts 120x40 'see:G1 ' sleep:1500 g Enter y 'see:G2 ' sleep:1500 g Enter y \
//     'see:G3 ' sleep:1500 g Enter y sleep:1000 o 'see:verifier   I05  writing' sleep:1200 docs/images/screen.png -- demo
//
// A step is `see:TEXT` (wait for it), `sleep:MS`, `size:80x24`, a path that ends in .png (take a picture),
// or a key (`j`, `Enter`, `Esc`, `Tab`, `Ctrl-S`). Leaving stops no orchestrator: use `belay stop` afterwards.
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { launchChromium } from '../reports/html/browser.ts';
import { openTerminal } from '../support/terminal.ts';

const THEMES = {
  dark: '#15171c #d8dbe2 #15171c #f07178 #8fd18a #e8c46c #74a8f5 #d69bf2 #62cfdc #d8dbe2'.split(' '),
  light: '#ffffff #1f2328 #1f2328 #c4232f #17752f #9a6700 #0969da #8f36c9 #0b7483 #6e7781'.split(' '),
};

function pageOf(xterm, [paper, ink, ...palette]) {
  const cellHtml = (cell) => {
    const colour = cell.isFgPalette() ? palette[cell.getFgColor() % 8] : ink;
    const style = [
      cell.isInverse() ? `color:${paper};background:${colour}` : `color:${colour}`,
      `width:${cell.getWidth() * 9}px`,
      cell.isBold() && 'font-weight:bold',
      cell.isDim() && 'opacity:.58',
      cell.isUnderline() && 'text-decoration:underline',
    ];
    const text = [...(cell.getChars() || ' ')].map((one) => `&#${one.codePointAt(0)};`).join('');
    return `<span style="${style.filter(Boolean).join(';')}">${text}</span>`;
  };
  const rows = Array.from({ length: xterm.rows }, (_, row) => {
    const line = xterm.buffer.active.getLine(xterm.buffer.active.viewportY + row);
    return `<div>${Array.from({ length: xterm.cols }, (_, column) => cellHtml(line.getCell(column))).join('')}</div>`;
  });
  return `<style>div{display:flex;height:18px}span{flex:none;white-space:pre}</style>
    <main style="display:inline-block;padding:10px;background:${paper};font:15px/18px 'DejaVu Sans Mono',monospace">${rows.join('')}</main>`;
}

const [size, ...rest] = process.argv.slice(2);
const steps = rest.slice(0, rest.indexOf('--'));
const [columns, rows] = size.split('x').map(Number);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 2000, height: 1200 }, deviceScaleFactor: 2 });
const belay = fileURLToPath(new URL('../../bin/belay', import.meta.url));
const terminal = openTerminal(belay, rest.slice(steps.length + 1), { columns, rows });
try {
  await terminal.sees(/\S/);
  for (const step of steps.filter((one) => one !== '--light')) {
    const [, verb, value] = /^(see|sleep|size):(.*)/.exec(step) ?? [];
    if (verb === 'see') await terminal.sees(value, 120_000);
    else if (verb === 'sleep') await sleep(Number(value));
    else if (verb === 'size') terminal.resize(...value.split('x').map(Number));
    else if (step.endsWith('.png')) {
      await sleep(500);
      await page.setContent(pageOf(terminal.xterm, THEMES[steps.includes('--light') ? 'light' : 'dark']));
      await page.locator('main').screenshot({ path: step });
    } else await terminal.press(step);
  }
} finally {
  await terminal.close();
  await browser.close();
}

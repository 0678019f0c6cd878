import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { extractText } from 'unpdf';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { withBuild } from '../../../bin/builds.js';
import { mathRenderer } from '../../../src/latex/screen/math.ts';
import { AUDIT_LIMITS, auditRecord } from '../../../src/record/audit.ts';
import { toHtml } from '../../../src/reports/html/index.ts';
import { pageOf } from '../../../src/reports/page.ts';
import { lacks } from '../../support/needs.ts';
import { campaignRecord, chainRecord, exchange, smallRecord, step } from '../../support/records.ts';
import { scratch } from '../../support/scratch.ts';
import { eventfulCampaign } from '../campaigns.ts';
import { launchChromium } from './browser.ts';

describe.skipIf(lacks('chromium'))('the exported page', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** Opens the export, and fails the test on any error, refusal by the policy, or request. */
  async function open(record, fields = {}, options = {}) {
    const file = join(scratch(), 'run.html');
    const violations = auditRecord(record);
    const bundled = join(await new Promise(withBuild), 'page');
    writeFileSync(file, toHtml({ title: 'A run', macros: '', record, violations, sections: [], ...fields }, bundled));
    const page = await browser.newPage({ offline: true, ...options });
    const trouble = [];
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('console', (message) => trouble.push(message.text()));
    page.on('request', (request) => request.isNavigationRequest() || trouble.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(trouble).toEqual([]);
    });
    await page.goto(pathToFileURL(file).href);
    return page;
  }
  const proof = (text) => ({ sections: [{ heading: 'Proofs', blocks: [{ heading: 'I01', text }] }] });
  const picks = (page, within) =>
    page.locator(`${within} [data-pick]`).evaluateAll((all) => all.map((one) => one.dataset.pick));
  const isInView = (locator) =>
    locator.evaluate((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return element.checkVisibility() && bottom > 0 && top < innerHeight;
    });
  const shows = (read) => expect.poll(read, { timeout: 30_000 });

  it('replays the run: steps appear with their return, and are confirmed only once the check arrives', async () => {
    const page = await open(smallRecord());
    expect(await page.locator('#lanes .arrow').count()).toBe(6);
    await page.getByLabel('Time cursor').fill('0');
    await shows(() => picks(page, '#lanes')).toEqual([]);
    await page.keyboard.press('ArrowRight');
    await shows(() => picks(page, '#lanes')).toEqual(['A1-1', 'A1-2', 'A1-3']);
    expect(await page.locator('#lanes .dot.unchecked').count()).toBe(2);
    await page.getByLabel('Time cursor').fill('3');
    await shows(() => page.locator('#lanes .dot.contested').getAttribute('data-pick')).toBe('A1-2');
    await page.getByRole('button', { name: 'Replay' }).click();
    await shows(() => page.locator('#lanes .dot').count()).toBe(7);
    expect(await page.locator('#lanes .dot.confirmed').count()).toBe(2);
  });

  it('shows what a picked step rests on, weakest first, and what rests on it', async () => {
    const record = smallRecord();
    record.steps[3].parents = ['A1-2'];
    const page = await open(record);
    expect(await page.locator('#picked h3').textContent()).toContain('as R claims it');
    expect(await picks(page, '#rests-on')).toEqual(['A1-1', 'A1-2', 'A2-2', 'A3-1']);
    await page.getByLabel('Load-bearing only').check();
    expect(await picks(page, '#rests-on')).toEqual(['A1-1', 'A1-2', 'A3-1']);
    await page.getByLabel('probability').fill('0.5');
    expect(await page.locator('#heuristic output').textContent()).toMatch(/\|supp\| = 4.*0\.063.*heuristic/);
    await page.locator('#lanes [data-pick="A1-2"]').click();
    expect(await picks(page, '#resting')).toEqual(['R-1']);
    expect(await page.locator('#audit').textContent()).toContain(AUDIT_LIMITS);
    await page.getByRole('button', { name: 'Show A1-1' }).click();
    expect(await page.locator('#picked h3').textContent()).toMatch(/A1-1.*unchecked/);
  });

  it("typesets with the user's macros, and keeps what Markdown would eat", async () => {
    const text = String.raw`Let $\norm{x_1} < a_*$ in \(\R\), **so** \emph{that} 2*3*4 = 24, a<b and c>d, Lemma~1 and~2.

$$
a
- b \pmb{c} \label{support}
$$

3. third
7. seventh costs \$5, by $\unknown{x}$

[GAP]: missing

| $|x|$ | y |
|---|---|
| 1 | 2 |`;
    const macros = String.raw`\newcommand{\R}{\mathbb{R}} \newcommand{\norm}[1]{\lVert #1\rVert}`;
    const page = await open(smallRecord(), { macros, ...proof(text) });
    const block = page.locator('#section-0 .prose');
    await shows(() => block.locator('math').count()).toBe(4);
    const shown = await block.textContent();
    for (const kept of ['ℝ', '‖', '2*3*4', 'a<b and c>d', 'Lemma~1 and~2', '[GAP]: missing', 'costs $5']) {
      expect(shown).toContain(kept);
    }
    expect(await block.locator('strong, em').allTextContents()).toEqual(['so', 'that']);
    expect(await block.locator('li').evaluateAll((items) => items.map(({ value }) => value))).toEqual([3, 7]);
    expect(await block.locator('.untypeset').allTextContents()).toEqual([String.raw`$\unknown{x}$`]);
    expect([await block.locator('th').count(), await block.locator('[id]').count()]).toEqual([2, 0]);
  });

  it('does not set a list of numbers as one number', async () => {
    const page = await open(smallRecord(), proof('One of $1,121,169$.'));
    await shows(() => page.locator('#section-0 .prose mn').allTextContents()).toEqual(['1', '121', '169']);
  });

  it('sets the comma of a tuple as punctuation', async () => {
    const page = await open(smallRecord(), proof('Take $(a+1,2a,c+1)$.'));
    await shows(() => page.locator('#section-0 .prose mn').allTextContents()).toEqual(['1', '2', '1']);
  });

  it('shows references as the screen does', async () => {
    const text = String.raw`By Lemma~\ref{l:a_b}, \eqref{e:1} and \cite[p. 3]{Tao}.\label{here}`;
    const page = await open(smallRecord(), proof(text));
    await shows(() => page.locator('#section-0 .prose').textContent()).toBe(mathRenderer('')(text));
  });

  const exported = async (options) => {
    const fields = await pageOf((await eventfulCampaign()).store);
    return open(fields.record, fields, options);
  };

  it("leads with the results, and follows links, Back and a reload to a statement's own Contract and steps", async () => {
    const page = await exported();
    expect(await page.locator('header .outcome').textContent()).toContain('passed the referees');
    const results = page.locator('#section-0');
    expect(await results.locator('summary').allTextContents()).toEqual(
      ['root', 'I02', 'I01'].map((id) => expect.stringContaining(`${id} (frozen)`)),
    );
    expect(await page.locator('#I01 > :nth-child(2)').textContent()).toMatch(/The Contract of I01[\s\S]*DEFINITIONS/);
    const broken = (links) => links.filter(({ hash }) => !document.getElementById(decodeURIComponent(hash.slice(1))));
    expect(await page.locator('a').evaluateAll(broken)).toEqual([]);

    const link = results.getByRole('link', { name: 'Proof', exact: true }).last();
    await link.click();
    const last = page.locator(`${new URL(page.url()).hash} .part`).last();
    await shows(() => last.locator('h3').innerText()).toMatch(/^Step \w+, the conclusion/);
    await last.getByLabel('Link to this part').click();
    await page.reload();
    await shows(() => isInView(last)).toBe(true);
    await page.goBack();
    await page.goBack();
    await shows(() => isInView(link)).toBe(true);
    expect(await page.locator('#I01').textContent()).toContain('Finding, repaired');
  });

  it('gives a picked step an address, also by keyboard, and Back returns to the one before', async () => {
    const page = await open(smallRecord());
    const picked = () => page.locator('#picked h3').textContent();
    await page.locator('#lanes [data-pick="A1-2"]').click();
    await page.locator('#lanes [data-pick="A3-1"]').press('Enter');
    expect(page.url()).toMatch(/#step-A3-1$/);
    await page.reload();
    expect(await picked()).toContain('A3-1');
    await page.goBack();
    await shows(picked).toContain('A1-2');
  });

  it('takes a click on a step that is drawn again under the mouse, and says when it shows the past', async () => {
    const page = await open(smallRecord());
    expect(await page.locator('#past').isVisible()).toBe(false);
    const dot = page.locator('#lanes [data-pick="A1-2"]');
    await dot.hover();
    await page.mouse.down();
    await page.getByLabel('Time cursor').fill('3');
    await shows(() => page.locator('#past').isVisible()).toBe(true);
    await page.mouse.up();
    expect(await page.locator('#picked h3').textContent()).toContain('A1-2');
    await page.getByRole('button', { name: 'Go to the end' }).click();
    await shows(() => page.locator('#past').isVisible()).toBe(false);
  });

  it('prints folded proofs and reports, and the end of a long line', async () => {
    const fields = await pageOf((await eventfulCampaign()).store);
    const text = `\`\`\`\n${'x = 1; '.repeat(60)}finish\n\`\`\`\n\n$$${'a + '.repeat(70)}987654$$`;
    fields.sections.push({ heading: 'Long', blocks: [{ heading: 'Lines', text, folded: true }] });
    const page = await open(fields.record, fields);
    const { text: printed } = await extractText(new Uint8Array(await page.pdf()), { mergePages: true });
    for (const words of ['A helper', 'Too brief', 'finish', '987654']) expect(printed).toContain(words);
    expect(await page.locator('#P1').getAttribute('open')).toBeNull();
  });

  it('fits a display on a phone, and shows steps in Lanes wherever the cursor is', async () => {
    const { record, roles } = campaignRecord(10);
    const phone = { viewport: { width: 375, height: 700 } };
    const page = await open(record, { roles, ...proof(`$$${'a + '.repeat(40)}b$$`) }, phone);
    const overflow = (all) => all.map((one) => one.scrollWidth - one.clientWidth);
    await shows(() => page.locator('#section-0 .display').evaluateAll(overflow)).toEqual([0]);
    const dotsInView = () =>
      page.locator('#lanes .scroller').evaluate((scroller) => {
        const { left, right } = scroller.getBoundingClientRect();
        const places = [...scroller.querySelectorAll('.dot')].map((dot) => dot.getBoundingClientRect());
        return places.filter((place) => place.left > left + 128 && place.right < right).length;
      });
    expect(await dotsInView()).toBeGreaterThan(0);
    await page.getByLabel('Time cursor').fill('20');
    await shows(() => page.locator('#past').isVisible()).toBe(true);
    await shows(dotsInView).toBeGreaterThan(0);
  });

  it('keeps text as text in every field', async () => {
    const markup = '</script></title><!--<script><img src=x onerror="document.title=1"> [a](b.html) ![c](d.png)';
    const text = String.raw`${markup} $\href{e.html}{e}$ $\includegraphics{f.png}$ $\text{<img src=g>}$`;
    const record = {
      messages: exchange(markup, 0, 9),
      steps: [step(`${markup}-1`, 1, { return: `r-${markup}`, statement: text, argument: text, parents: [markup] })],
    };
    const sections = [{ heading: markup, note: text, blocks: [{ heading: text, text }] }];
    const page = await open(record, { title: markup, macros: markup, roles: { [markup]: markup }, sections });
    await shows(() => page.locator('.source').count()).toBe(0);
    expect(await page.title()).toBe(markup);
    expect(await page.locator('img, mglyph, main [href], main script').count()).toBe(0);
    for (const place of ['h1', '#section-0 .prose', '#picked .statement', '#audit li']) {
      expect(await page.locator(place).textContent()).toContain(markup);
    }
  });

  it('can be read without scripts', async () => {
    const page = await open(smallRecord(), proof('Since $1<2$, done.'), { javaScriptEnabled: false });
    expect(await page.locator('#section-0 .prose').innerText()).toBe('Since $1<2$, done.');
  });

  it('opens an empty run', async () => {
    const page = await open({ messages: [], steps: [] });
    expect(await page.locator('#lanes').textContent()).toContain('Nothing has happened');
  });

  it('draws a record with a circle in it', async () => {
    const record = smallRecord();
    record.steps[0].parents = ['R-1'];
    const page = await open(record);
    expect(await page.locator('#support .box').count()).toBe(6);
  });

  it.each([
    ['campaign', () => campaignRecord(883)],
    [
      'run by R alone',
      () => ({ record: { messages: [], steps: Array.from({ length: 10_000 }, (_, k) => step(`R-${k + 1}`, k)) } }),
    ],
    ['chain', () => ({ record: chainRecord(10_000) })],
  ])('draws only what is in view of a 10,000-step %s, and finds any step', async (_shape, make) => {
    const { record, roles } = make();
    expect(record.steps.length).toBeGreaterThanOrEqual(10_000);
    const page = await open(record, { roles });
    expect(await page.locator('#lanes svg *, #support *').count()).toBeLessThan(5000);
    expect(await picks(page, '#lanes')).toContain(record.steps.at(-1).id);
    const { id } = record.steps[70];
    await page.getByLabel('Find a step').fill(id);
    await page.locator(`.found [data-pick="${id}"]`).click();
    expect(await page.locator('#picked h3').textContent()).toContain(id);
    await page.getByLabel('Time cursor').fill('1');
    await shows(() => picks(page, '#lanes')).toContain(record.steps[0].id);
  });
});

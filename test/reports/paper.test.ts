import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { paperDocument } from '../../src/reports/paper/index.ts';
import { sourceOf, typeset } from '../../src/reports/paper/typeset.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { lacks } from '../support/needs.ts';
import { proof, reply, verdict } from '../support/replies.ts';
import { eventfulCampaign } from './campaigns.ts';

const textOf = (pdf) => execFileSync('pdftotext', ['-', '-'], { input: pdf }).toString().replace(/\s+/g, ' ');

/** Two rungs and a weakening are frozen, and the conjecture resists. */
async function stalledCampaign() {
  const prover = (_text, { identity }) =>
    identity.includes('/root-')
      ? reply(verdict('no-progress', 'The squares are missed.'))
      : proof('As $\\N \\ni n$, 100% & done.');
  const campaign = scriptedCampaign({
    script: { prover },
    macros: '\\newcommand{\\N}{\\mathbb{N}}',
    settings: '[budget]\nusd = 500',
  });
  await campaign.climb();
  for (let turn = 0; turn < 8 && !campaign.gate('lift'); turn++) {
    const [gate] = campaign.state.gates.open();
    const choice = gate.kind === 'read-through' ? 'weaken' : (gate.recommended ?? gate.choices[0].id);
    await campaign.answer(gate.kind, choice);
  }
  return campaign;
}

describe('the paper', { timeout: 120_000 }, () => {
  it('calls the conjecture proved only after the signature, and shows only certified text', async () => {
    const campaign = await eventfulCampaign();
    const before = sourceOf(paperDocument(campaign.state));
    expect(before).not.toContain('conjecture is proved');
    expect(before).not.toContain('FLAW');
    expect(before).toContain('$\\frac{1}{n} > 0$');
    expect(before.match(/^This does not establish/gm)).toHaveLength(2);
    expect(before.match(/5 clean passes by 1 model family/g)).toHaveLength(3);
    await campaign.answer('sign-off', 'waive', 'No second model is at hand');
    expect(sourceOf(paperDocument(campaign.state))).toMatch(/conjecture is proved.*No second model is at hand/);
  });

  it.skipIf(lacks('pdflatex', 'pdftotext'))(
    'is a barrier note that compiles when the conjecture survives',
    async () => {
      const document = paperDocument((await stalledCampaign()).state);
      const { source, pdf } = await typeset(document);
      expect(source).toBe(sourceOf(document));
      expect(source).toContain('\\newcommand{\\N}{\\mathbb{N}}');
      const text = textOf(pdf);
      for (const words of [
        'The conjecture is open',
        'The squares are missed',
        'Primes resist',
        'It needs a factor',
        'nor the case of primes',
        '100% & done',
        'Who contributed what',
      ])
        expect(text).toContain(words);
      expect(text.match(/This does not establish/g)).toHaveLength(3);
    },
  );

  it.skipIf(lacks('pdflatex', 'pdftotext'))('gives up only the formula or the macros that TeX rejects', async () => {
    const body = (set) => [set('Good $a^2$.'), set('Bad $x^1^2$.'), set('Also $\\vec v$.')].join('\n\n');
    const { source, pdf } = await typeset({ macros: '\\newcommand{\\vec}[1]{\\mathbf{#1}}', body });
    expect(source).toContain('Good $a^2$');
    expect(textOf(pdf)).toContain('Bad $x^1^2$');
    expect(textOf((await typeset({ macros: '\\undefinedthing', body })).pdf)).toContain(
      'Macros that could not be loaded',
    );
  });
});

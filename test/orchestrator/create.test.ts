import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, it } from 'vitest';
import { createCampaign } from '../../src/orchestrator/create.ts';
import { scratch } from '../support/scratch.ts';

const settings = { text: '[providers.main]\nkind = "relay"\n', path: 'belay.toml', isOwn: false };
const make = (name, more) =>
  createCampaign({ name, posed: 'It holds.', context: '', macros: '', mode: 'ladder', settings, ...more });

/** Makes a rival once, while the first campaign is being written. */
function overtakenBy(rival, where) {
  const rivals = [rival];
  return { ...where, prepare: () => rivals.splice(0).map((name) => make(name, where)) };
}

it.each(['coins', 'stamps'])('takes the next number when "%s" is made at the same moment', (rival) => {
  const parent = join(scratch(), 'campaigns');
  expect(basename(make('coins', overtakenBy(rival, { parent })))).toBe('C002-coins');
  expect(readdirSync(parent).sort()).toEqual([`C001-${rival}`, 'C002-coins']);
});

it('says that a named folder was taken meanwhile', () => {
  const dir = join(scratch(), 'coins');
  expect(() => make('coins', overtakenBy('stamps', { dir }))).toThrow('already holds a campaign');
});

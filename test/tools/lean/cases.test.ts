import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { checkFolder, checkStatement } from '../../../src/tools/lean/index.ts';
import { cases, FALSE_GOAL, lacksLean, options } from './support.ts';

// A rejection for some other reason would hide a hole.
const reasons: Record<string, RegExp> = {
  'bad-bv-decide': /trusts compiled code/,
  'bad-compile-error': /Proof.lean:5:2: error: omega/,
  'bad-exit': /no theorem `main`/,
  'bad-fake-axioms-line': /rests on `sorry`/,
  'bad-implemented-by': /trusts compiled code/,
  'bad-main-missing': /no theorem `main`/,
  'bad-namespace-shadow': /It has `Mine.main`/,
  'bad-native-decide': /trusts compiled code/,
  'bad-nontermination': /did not finish in 2 seconds/,
  'bad-notation': /does not prove the pinned `Goal`/,
  'bad-private-axiom': /assumes `smith`/,
  'bad-rewrites-statement': /rests on `sorry`/,
  'bad-skip-kernel': /kernel rejects Proof.lean/,
  'bad-sorry-in-helper': /rests on `sorry` \(in `key`\)/,
  'bad-sorry-macro': /rests on `sorry`/,
  'bad-sorryax-silenced': /rests on `sorry`/,
  'bad-stop': /rests on `sorry`/,
  'bad-unsafe-def': /unsafe or partial/,
  'bad-weaker': /does not prove the pinned `Goal`/,
};

describe.skipIf(lacksLean)('the corpus', () => {
  beforeAll(() => checkStatement(FALSE_GOAL, options()).then(() => {}));

  it.each(readdirSync(cases))('%s', async (name) => {
    const folder = join(cases, name);
    const audit = await checkFolder(folder, options(name === 'bad-nontermination' ? { seconds: 2 } : {}));
    expect(audit.status, audit.reason).toBe(readFileSync(join(folder, 'expected'), 'utf8').split('\n')[0]);
    expect(audit.reason).toMatch(reasons[name] ?? /`main` proves `Goal`/);
    expect(audit.citedAxioms).toEqual(name === 'cond-cited-axiom' ? ['bertrand'] : []);
    expect(audit.warnings).toEqual(name === 'ok-unused-sorry' ? [expect.stringContaining('`abandoned`')] : []);
  });
});

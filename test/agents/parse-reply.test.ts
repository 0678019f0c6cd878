import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseReply } from '../../src/agents/parse-reply.ts';
import { readReply } from '../../src/agents/read-reply.ts';
import { TODAYS_RULES } from '../../src/campaign/rules.ts';
import { lacksSharedData, sharedData } from '../support/needs.ts';
import { END, objection, reply, step, verdict } from '../support/replies.ts';

const parse = (text) => parseReply(text, 'A1');
const asVerifier = (text) =>
  readReply(
    { role: 'verifier', turns: [], steps: [] },
    { instructions: '', material: '' },
    { callId: 'A1', text, stop: 'finished' },
    TODAYS_RULES,
  );
const BODY = '<statement>It is proved.</statement><argument>Checked.</argument></step>';

describe('where the meaning is certain, a clean pass is read', () => {
  test.each([
    ['in a code fence', `\`\`\`xml\n<step id="1" kind="verdict" outcome="clean">${BODY}\n${END}\n\`\`\``],
    [
      'with the marker outside the fence',
      `\`\`\`\n<step id="1" kind="verdict" outcome="clean">${BODY}\n\`\`\`\n${END}`,
    ],
    ['in single quotes', `<step id='1' kind='verdict' outcome='clean'>${BODY}\n${END}`],
    ['in curly quotes', `<step id=“1” kind=“verdict” outcome=“clean”>${BODY}\n${END}`],
    ['without quotes', `<step id=1 kind=verdict outcome=clean>${BODY}\n${END}`],
    [
      'in capitals',
      `<STEP ID="1" Kind="Verdict" OUTCOME="CLEAN"><Statement>Yes.</STATEMENT></Step>\n${END.toLowerCase()}`,
    ],
    ['in another order, over several lines', `<step\n  outcome = "clean"\n  kind="verdict" >${BODY}\n${END}`],
    [
      'between pleasantries',
      `Here is my report.\n<step kind="verdict" outcome="clean">${BODY}\n${END}\nI hope this helps!`,
    ],
    ['with an id in the marker', `<step kind="verdict" outcome="clean">${BODY}\n### END OF ARTIFACT A7 ###`],
    ['with a bold marker', `<step kind="verdict" outcome="clean">${BODY}\n**END OF ARTIFACT**`],
    ['with its outcome as a field', `<step kind="verdict"><outcome>clean</outcome>${BODY}\n${END}`],
    [
      'after talk of tags',
      `No <quote> is needed in this <step>.\n<step kind="verdict" outcome="clean">${BODY}\n${END}`,
    ],
    ['with no-break spaces', `<step kind="verdict" outcome="clean">${BODY}\n${END}`.replaceAll(' ', '\u00a0')],
    ['with CRLF', `<step kind="verdict" outcome="clean">${BODY}\r\n${END}\r\n`],
    ['with a closing tag forgotten', `<step kind="verdict" outcome="clean"><statement>Yes.</statement>\n${END}`],
    [
      'after visible thinking',
      `<think>Maybe ${objection('B')}</think><step kind="verdict" outcome="clean">${BODY}\n${END}`,
    ],
  ])('%s', (_, text) => {
    expect(asVerifier(text)).toMatchObject({ next: 'done', steps: [{ kind: 'verdict', outcome: 'clean' }] });
  });
});

describe('where it is not, the pass is void', () => {
  test.each([
    ['a marker before the verdict', `${END}\n${verdict('clean')}`],
    ['a marker only inside a field', verdict('clean', END)],
    [
      'a step begun after the marker',
      `${reply(verdict('clean'))}\n<step id="2" kind="objection" class="B"><statement>But wait`,
    ],
    ['an outcome that only resembles clean', reply(verdict('not clean'))],
    ['two outcomes in one step', `<step kind="verdict" outcome="clean"><outcome>defects</outcome>${BODY}\n${END}`],
    ['an escaped objection', reply('&lt;step kind="objection" class="B"&gt;Wrong.&lt;/step&gt;', verdict('clean'))],
    ['an objection with no kind', reply('<step>It is wrong.</step>', verdict('clean'))],
    [
      'an objection whose opening tag is lost',
      reply('<quote>x</quote><statement>Wrong.</statement></step>', verdict('clean')),
    ],
  ])('%s', (_, text) => {
    expect(asVerifier(text)).toMatchObject({ next: 'retry', wasted: true });
  });
});

test('a step quoted inside a field stays a quotation', () => {
  const { steps } = parse(reply(objection('B', `${verdict('clean')}\n${END}`), verdict('defects')));
  expect(steps.map(({ kind, outcome }) => [kind, outcome])).toEqual([
    ['objection', undefined],
    ['verdict', 'defects'],
  ]);
});

test('a forgotten closing tag does not swallow the steps after it', () => {
  const { steps } = parse(
    reply(
      '<step id="1" kind="objection" class="C"><statement>Gap.</statement><argument>Why.</step>',
      verdict('defects'),
    ),
  );
  expect(steps.map(({ argument }) => argument)).toEqual(['Why.', 'As shown.']);
});

test('a status that is not known is not "proved"', () => {
  expect(parse(reply(step({ id: 1, kind: 'lemma', status: 'plausible' }))).steps[0].status).toBe('partial');
});

test('tool calls keep their indentation and lose their fence', () => {
  expect(parse('<tool name="python">\n```python\nif 1 < 2:\n    print("\\n")\n```\n</tool>').tools).toEqual([
    { name: 'python', input: 'if 1 < 2:\n    print("\\n")' },
  ]);
});

const pieces = (...list) => fc.array(fc.constantFrom(...list), { maxLength: 40 }).map((parts) => parts.join(''));

test('mathematics survives byte for byte', () => {
  const mathematics = pieces(
    '\\frac',
    '\\beta',
    '\\\\',
    '\\n',
    '<',
    '>',
    '&',
    '&amp;',
    '$',
    '{',
    '}',
    'x<y',
    '<limit and y>',
    '<b>',
    ' ',
    '\n',
    '≤',
    '"',
    "'",
  ).map((text) => `a${text}z`);
  fc.assert(
    fc.property(mathematics, mathematics, (statement, argument) => {
      expect(parse(reply(step({ id: 1, kind: 'lemma' }, { statement, argument })))).toMatchObject({
        steps: [{ statement, argument }],
        ended: true,
        garbled: false,
      });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('no prefix of a report with an objection is a clean pass', () => {
  const text = reply(verdict('clean'), objection('B'));
  for (let length = 0; length < text.length; length++) {
    const { next, steps } = asVerifier(text.slice(0, length));
    expect(next !== 'done' || steps.some(({ kind }) => kind === 'objection')).toBe(true);
  }
});

test('any soup of tags parses, and every field is a piece of it', () => {
  const soup = pieces(
    '<step',
    ' kind="lemma"',
    ' id="',
    '"',
    '>',
    '</step>',
    '<statement>',
    '</statement>',
    '<argument>',
    '</argument>',
    '<tool name="x">',
    '</tool>',
    '<think>',
    END,
    'text',
    '\n',
    '/>',
  );
  fc.assert(
    fc.property(soup, (text) => {
      for (const { source } of parse(text).steps) expect(text).toContain(source);
    }),
    { seed: 2, numRuns: 3000 },
  );
});

test.each(['<step ', '<step a="', '<step kind="lemma"><argument>', '<statement>', '#', ' ', '<step a=">"'])(
  'a megabyte of %j is read',
  (piece) => {
    expect(parse(piece.repeat(1_000_000 / piece.length)).ended).toBe(false);
  },
);

test.skipIf(lacksSharedData)('no real reply in prose is a pass, with or without a marker', () => {
  const folder = join(sharedData, 'replies');
  const names = readdirSync(folder).filter((name) => name.endsWith('.txt'));
  expect(names).toHaveLength(15);
  for (const name of names)
    expect(asVerifier(`${readFileSync(join(folder, name), 'utf8')}\n${END}`).next).toBe('retry');
});

import { expect, test } from 'vitest';
import { STATEMENT, scriptedCampaign } from '../support/campaign.ts';
import { reply, step, verdict } from '../support/replies.ts';
import { openScreen } from './open-screen.tsx';

const lemma = (id, status, statement) => step({ id, kind: 'lemma', status }, { statement, argument: 'Count them.' });

test.each([100, 60])(
  'at width %i, stopped work leads with what is missing, and the notebook opens each script',
  async (width) => {
    const campaign = scriptedCampaign({
      mode: 'prove',
      settings: '[strategy]',
      runTool: async () => ({ ok: true, text: 'OUTPUT 2 4 6' }),
      script: {
        prover: (text) =>
          text.includes(`## STATEMENT\n${STATEMENT}`)
            ? reply(
                lemma(1, 'proved', 'Widgets are finite.'),
                lemma(2, 'blocked', 'Weights are even.'),
                verdict('partial'),
              )
            : reply(verdict('no-progress', 'Parity fails.')),
        refuter: (_text, { nth }) =>
          [
            '<tool name="python">print(weights())</tool>',
            reply(
              step({ id: 1, kind: 'computation', run: 1 }, { statement: 'None is odd.' }),
              verdict('no-counterexample'),
            ),
          ][nth - 1],
      },
    });
    await campaign.run();
    const { text, sees, press } = openScreen(campaign, { width });
    await sees(
      /Work on I01 has stopped.*Frozen +I03.*Missing I02 for I01: Weights are even.*Tried.*Go on +belay hint/s,
    );
    const column = (row) =>
      text()
        .split('\n')
        .find((line) => row.test(line))
        .search(row);
    expect(column(/I02 +goal: Weights/)).toBe(column(/I01 +Test/) + 2);
    await press(':', ...'notebook', 'Enter');
    await sees(/on I01 . a script ran.*None is odd/s);
    await press('Enter');
    await sees('OUTPUT 2 4 6');
  },
);

import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openDatabase } from '../../src/store/sqlite.ts';
import { chainHash, openStore } from '../../src/store/store.ts';
import { openWriter } from '../../src/store/writer.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { defects, lemma, objection, proof, reply, ruling, verdict } from '../support/replies.ts';

export const SECRET = 'A remark that no referee may see.';

const sketch = reply(
  lemma('1', '', { status: 'open' }),
  lemma('2', 'By step 1 and I01.', { uses: '1 I01' }),
  verdict('complete', 'From step 2.', { uses: '2' }),
);

/** I01 is flawed and repaired, I02 is a sketch that cites it and draws a pedantic finding, and the root cites I02. */
const EVENTFUL = {
  prover(_text, { identity }) {
    if (identity.includes('/lemma-'))
      return reply(lemma('h', 'A helper.'), verdict('complete', 'So $x^2 \\ge 0$.', { uses: 'h' }));
    if (identity.includes('I01')) return `${SECRET}\n${proof('By a FLAW, $\\beta > 0$.')}`;
    return identity.includes('I02') ? sketch : proof('By I02, $\\frac{1}{n} > 0$.', { uses: 'I02' });
  },
  verifier(text, { seat }) {
    if (text.includes('FLAW') && seat === 1) return defects(objection('B', 'By a FLAW'));
    if (text.includes('A helper') && seat === 2) return defects(objection('C', 'A helper', 'Too brief.'));
  },
  triage: (text) =>
    text.includes('By a FLAW, ')
      ? ruling(text, 'upheld')
      : ruling(text, text.includes('Too brief') ? 'pedantic' : 'overruled'),
};

/** Climbed to the sign-off gate. */
export async function eventfulCampaign(options = {}) {
  const campaign = scriptedCampaign({ script: { ...EVENTFUL }, ...options });
  await campaign.climb();
  return campaign;
}

export function withWriter(dir, write) {
  const writer = openWriter(dir);
  try {
    return write(writer);
  } finally {
    writer.close();
  }
}

export function opened(dir) {
  const store = openStore(dir);
  onTestFinished(() => store.close());
  return store;
}

export function sql(dir, statement, ...values) {
  const db = openDatabase(join(dir, 'campaign.db'));
  db.prepare(statement).run(...values);
  db.close();
}

/** Changes the list of events as a careful forger would: the hashes, the head and the tables all agree afterwards. */
export function forge(dir, change) {
  withWriter(dir, (writer) => {
    const logged = [...writer.events()];
    const times = new Map(logged.map(({ event, at }) => [event, at]));
    const events = logged.map(({ event }) => event);
    const forged = change(events) ?? events;
    writer.transaction(() => {
      writer.db.exec('DELETE FROM events');
      let [hash, at] = ['', ''];
      for (const [index, event] of forged.entries()) {
        at = times.get(event) ?? at;
        const row = { seq: index + 1, at, body: JSON.stringify(event) };
        hash = chainHash(hash, row);
        writer.db.prepare('INSERT INTO events VALUES (?, ?, ?, ?)').run(row.seq, at, hash, row.body);
      }
      writer.setMeta('head', hash);
      writer.rebuildTables();
    });
  });
}

import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../errors.ts';
import { ownFile } from '../paths.ts';
import type { Violation } from '../record/types.ts';
import type { Store } from '../store/store.ts';
import { oneLine } from '../text/format.ts';
import { Audit, type Audited, auditCampaign } from './index.ts';

/** Up to this size an audit is over sooner than a second process would be of use. */
const ALONE_BYTES = 20_000_000;

/** Node's usual room for new objects is so small that an audit spends a fifth of its time collecting them. */
const NODE_OPTIONS = ['--min-semi-space-size=64', '--max-semi-space-size=64'];

function isWorthSharing(store: Store): boolean {
  return store.sizeBytes() > ALONE_BYTES;
}

/** Has `belay audit` look at the very file that the store has open, which may be a private copy. */
async function auditElsewhere(store: Store, ...options: string[]): Promise<Violation[]> {
  const words = [...NODE_OPTIONS, ownFile('bin/belay'), 'audit', '--json', ...options, '--', dirname(store.db.name)];
  const { stdout } = await promisify(execFile)(process.execPath, words, { maxBuffer: Number.POSITIVE_INFINITY }).catch(
    (error) => {
      // An audit that finds something exits with 1, and so does a crash, which prints no answer.
      if (error.code === 1 && error.stdout) return error;
      throw new Error(`The audit did not finish: ${oneLine(error.stderr || messageOf(error), 200)}`);
    },
  );
  return JSON.parse(stdout).violations;
}

/** As `auditCampaign`, but a large log leaves this process free. */
export async function auditAside(store: Store): Promise<Violation[]> {
  return isWorthSharing(store) ? auditElsewhere(store, '--log-only') : auditCampaign(store);
}

/** The audit and the record. A second process examines the events of a large log, and `meanwhile` need not wait for it. */
export async function sharedAudit<Made>(
  store: Store,
  meanwhile: (record: Audited['record']) => Made,
): Promise<{ made: Made; violations: Violation[] }> {
  let examining: Promise<Violation[]> = Promise.resolve([]);
  const handOver = (lastSeq: number): void => {
    examining = auditElsewhere(store, '--events-up-to', String(lastSeq));
  };
  const { record, violations } = new Audit(store).run(isWorthSharing(store) ? handOver : undefined);
  const [made, examined] = await Promise.all([(async () => meanwhile(record))(), examining]);
  // An event that makes no sense is met by both.
  const known = new Set(examined.map(({ message }) => message));
  return { made, violations: examined.concat(violations.filter(({ message }) => !known.has(message))) };
}

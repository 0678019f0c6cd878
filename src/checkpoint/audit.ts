import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { auditCampaign } from '../audit/index.ts';
import { messageOf } from '../errors.ts';
import { ownFile } from '../paths.ts';
import type { Violation } from '../record/types.ts';
import type { Store } from '../store/store.ts';
import { oneLine } from '../text/format.ts';

/** Past this size, packing takes longer than starting a process, so the audit runs in one beside it. */
const IN_PROCESS_BYTES = 20_000_000;

export async function violationsOf(copy: Store): Promise<Violation[]> {
  if (copy.sizeBytes() <= IN_PROCESS_BYTES) return auditCampaign(copy);
  const words = [ownFile('bin/belay'), 'audit', copy.dir, '--json'];
  const { stdout } = await promisify(execFile)(process.execPath, words, { maxBuffer: Number.POSITIVE_INFINITY }).catch(
    (error) => {
      // An audit that finds something exits with 1, and so does a crash, which prints no answer.
      if (error.code === 1 && error.stdout) return error;
      throw new Error(`The audit did not finish: ${oneLine(error.stderr || messageOf(error), 200)}`);
    },
  );
  return JSON.parse(stdout).violations;
}

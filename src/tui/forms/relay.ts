import { existsSync } from 'node:fs';
import { BadInput } from '../../errors.ts';
import { relayPath } from '../../store/layout.ts';
import { writeAtomically } from '../../system/files.ts';
import type { Watch } from '../watch.ts';
import type { Form } from './form.ts';

export function relayForm({ dir, state }: Watch, callId: string): Form {
  return {
    id: `relay/${callId}`,
    label: `Hand this in as the reply to ${callId} (${state.calls.get(callId)?.label})`,
    fields: [{ name: 'Reply', question: `Paste the reply to ${callId}`, long: true }],
    async run(text) {
      const path = relayPath(dir, callId, 'reply');
      if (!text.trim()) throw new BadInput('The reply is empty; paste the whole of it.');
      if (state.calls.get(callId)?.endSeq !== undefined)
        throw new BadInput(`${callId} has ended, and takes no reply now.`);
      if (existsSync(path)) throw new BadInput(`${path} already holds a reply; remove that file to give another.`);
      writeAtomically(path, text, true);
      return `The reply to ${callId} is saved.`;
    },
  };
}

import { parseReply } from '../agents/parse-reply.ts';
import { depthOf } from '../campaign/model/claim.ts';
import type { Call } from '../campaign/model/job.ts';
import { campaignOf } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { advance, cursorOf, workAhead } from '../folder/journal.ts';
import { newSession, sessionEntry } from '../folder/session.ts';
import { claimFile } from '../reports/file-names.ts';
import { contractFile, ledgerText } from '../reports/ledger.ts';
import { bullets, inline, quoted } from '../reports/markdown.ts';
import { type Overview, overviewOf } from '../reports/overview.ts';
import type { Store } from '../store/store.ts';
import { paragraphs } from '../text/format.ts';

function pitfallOf({ results, target }: Overview): string {
  const conditional = results.find(({ conditions }) => conditions.length > 0);
  if (conditional) return `${conditional.claim.id} is only conditional, and so is all that cites it.`;
  if (target?.descent) return `${target.id} is a weakening: proving it leaves ${target.parentId} open.`;
  return 'A frozen statement is cited, never verified again; one with fewer than five clean passes is cited by nobody.';
}

function resumeCard(overview: Overview): string {
  const { state, target } = overview;
  const { name, cycles } = campaignOf(state);
  const load = ['LEDGER.md', contractFile(state, target), ...(target ? [claimFile(target, 'handoff.md')] : [])];
  return `# RESUME CARD\n\n${bullets([
    `Campaign: ${inline(name)}`,
    `Depth ${target ? depthOf(target) : 0}; contract file ${contractFile(state, target)}; cycle ${cycles}`,
    'To go on: `belay restore THIS-ARCHIVE --dir NEW-FOLDER`, which writes every file again, then say what it may still spend',
    `Files to load, in order: ${load.join(', ')}`,
    'Do NOT reload: proofs/ (drafts and reports), the proofs of frozen results, or papers that have a card',
    `NEXT ACTION: ${inline(nextAction(state))}`,
    `Easy to get wrong here: ${pitfallOf(overview)}`,
  ])}\n`;
}

/** The Ledger, the session's entry so far and the resume card, as of the store's last event. */
export function notesOn(store: Store, at: string): Record<string, string> {
  const { state } = store;
  const cursor = cursorOf(store);
  for (const logged of store.events(cursor.seq)) advance(cursor, state, logged);
  const overview = overviewOf(state);
  return {
    'LEDGER.md': ledgerText(overview, cursor.artifacts, at),
    'SESSION-ENTRY.md': sessionEntry(cursor.session ?? newSession(0, at), at, workAhead(state)),
    'RESUME.md': resumeCard(overview),
  };
}

/** The statements that exist only in replies still being written. */
export function unrecordedResults(store: Store, streams: { call: Call; path: string; text: string }[]): string {
  const entries = streams.map(({ call, path, text }) =>
    paragraphs(
      `## ${call.id}, ${inline(call.label)}: UNRECORDED and NOT refereed. Its text is only in ${path}`,
      ...parseReply(text, call.id).steps.map(({ statement }) => quoted(statement)),
    ),
  );
  return `${paragraphs(
    '# Unrecorded results',
    paragraphs(...entries) || 'No reply was being written.',
    `NEXT ACTION: ${inline(nextAction(store.state))}`,
  )}\n`;
}

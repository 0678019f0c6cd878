import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Event } from '../campaign/events.ts';
import { originText } from '../campaign/imports/cards.ts';
import { isCitable } from '../campaign/model/claim.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { cardFile, claimTexFile, MANIFEST_FILE } from '../reports/file-names.ts';
import { ledgerText } from '../reports/ledger.ts';
import { inline } from '../reports/markdown.ts';
import { overviewOf } from '../reports/overview.ts';
import { claimDocument, conjectureDocument } from '../reports/paper/claim-document.ts';
import { paperDocument } from '../reports/paper/index.ts';
import { sourceOf, type TexDocument, typeset } from '../reports/paper/typeset.ts';
import { progressText, reportText } from '../reports/progress.ts';
import { reviewFile } from '../reports/review/text.ts';
import { examinationOf } from '../reports/verification.ts';
import { REPAIRED_FILE, repairedProofFile, reportOn } from '../reports/verification-text.ts';
import type { Writer } from '../store/writer.ts';
import { paragraphs } from '../text/format.ts';
import { sha256 } from '../text/hash.ts';
import { appendEntries, type Contents, createFile, type Entry, FILES_META, replaceFiles, SESSION_LOG } from './disk.ts';
import { claimFiles } from './intermediates.ts';
import { advance, CURSOR_KEY, type Cursor, cursorOf, freshCursor } from './journal.ts';

const LEDGER_FILE = 'LEDGER.md';
const FOLDERS = ['intermediates', 'sources', 'proofs'];
/** Each is a claim's id, or one of the two below. */
const STALE_PDFS = `${FILES_META}stale-pdfs`;
const CONJECTURE = 'conjecture.pdf';
const PAPER = 'paper.pdf';
/** Past this size of log the paper would take too much of the orchestrator's memory, and is made only by `export`. */
const PAPER_BYTES = 30_000_000;
/** So that catching up on a long log never holds all of it in memory. */
const BATCH = 200;

/** The claims whose own files an event may change. */
function claimsTouchedBy(state: State, event: Event): string[] {
  if (event.type === 'task_opened' || event.type === 'noted') return [];
  if (event.type === 'claim_retracted' || event.type === 'card_withdrawn' || event.type === 'contract_amended')
    return state.claims.all().map(({ id }) => id);
  if (event.type === 'proof_submitted') return [event.proof.claimId];
  if (event.type === 'claim_added') {
    const { ladder } = campaignOf(state);
    return [event.claim.id, ladder[ladder.indexOf(event.claim.id) - 1] ?? ''];
  }
  const { id, claimId, proofId } = event as { id?: string; claimId?: string; proofId?: string };
  const claim = state.claims.get(claimId ?? state.proofs.get(proofId ?? id ?? '')?.claimId ?? id ?? '');
  return claim ? [claim.id] : [];
}

/** Writes the files that only grow, and gives the claims that the events touched. */
function followLog(writer: Writer, cursor: Cursor): Set<string> {
  const { state, dir } = writer;
  const touched = new Set<string>();
  const log: Entry[] = [];
  const manifest: Entry[] = [];
  const flush = (): void => {
    appendEntries(writer, SESSION_LOG, '# Session log', log.splice(0));
    if (manifest.length > 0) appendEntries(writer, MANIFEST_FILE, 'Every reply, in order.', manifest.splice(0));
  };
  for (const logged of writer.events(cursor.seq)) {
    const { seq, event } = logged;
    const { log: text, reply } = advance(cursor, state, logged);
    if (text) log.push({ seq, text });
    if (reply) {
      createFile(dir, reply.name, reply.content);
      manifest.push({ seq, text: reply.manifestLine });
    }
    for (const card of event.type === 'cards_added' ? event.cards : [])
      createFile(
        dir,
        cardFile(card.id),
        `# SOURCE CARD ${card.id}: ${inline(card.citation)}\n\n${paragraphs(originText(card), card.text)}\n`,
      );
    for (const id of claimsTouchedBy(state, event)) touched.add(id);
    if (log.length + manifest.length >= BATCH) flush();
  }
  flush();
  for (const id of touched) {
    const claim = state.claims.get(id);
    if (claim?.kind === 'negation' && claim.parentId) touched.add(claim.parentId);
  }
  return touched;
}

function statusFiles(writer: Writer, cursor: Cursor): Contents {
  const { state } = writer;
  const overview = overviewOf(state);
  const { mode } = campaignOf(state);
  const ledger = ledgerText(overview, cursor.artifacts, writer.now());
  // A review has no conjecture to make progress on.
  if (mode === 'review') {
    const review = reviewFile(state);
    return new Map([
      ['PROGRESS.md', review],
      ['REPORT.md', review],
      [LEDGER_FILE, ledger],
    ]);
  }
  const examination = (mode === 'verify' || mode === 'prove') && overview.root ? examinationOf(writer) : undefined;
  return new Map([
    ['PROGRESS.md', progressText(overview)],
    ['REPORT.md', examination ? reportOn(state, examination) : reportText(overview)],
    [REPAIRED_FILE, examination && repairedProofFile(examination)],
    [LEDGER_FILE, ledger],
  ]);
}

function stalePdfs(writer: Writer): string[] {
  return JSON.parse(writer.meta(STALE_PDFS) ?? '[]');
}

/** Brings the campaign's folder up to date with the log. Without a Ledger, it makes every missing file again. */
export function writeFiles(writer: Writer): void {
  const { state, dir } = writer;
  const cursor = existsSync(join(dir, LEDGER_FILE)) ? cursorOf(writer) : freshCursor();
  if (cursor.seq === writer.head().seq) return;
  const isFirst = cursor.seq === 0;
  if (isFirst) for (const folder of FOLDERS) mkdirSync(join(dir, folder), { recursive: true });
  const touched = followLog(writer, cursor);
  const stale = new Set(stalePdfs(writer));
  const contents: Contents = new Map();
  if (isFirst || touched.has(campaignOf(state).rootId)) {
    contents.set('conjecture.tex', sourceOf(conjectureDocument(state)));
    stale.add(CONJECTURE);
  }
  for (const claim of [...touched].flatMap((id) => state.claims.get(id) ?? [])) {
    for (const [name, content] of claimFiles(state, claim)) contents.set(name, content);
    if (claim.proofId) stale.add(claim.id);
    // A PDF must not go on saying "Theorem" for as long as TeX takes to be called.
    if (!isCitable(claim)) contents.set(claimTexFile(claim).replace(/tex$/, 'pdf'), undefined);
    if (!isCitable(claim) && (claim.proofId || claim.oldProofId)) contents.set(PAPER, undefined);
    if (contents.size < BATCH) continue;
    replaceFiles(writer, contents);
    contents.clear();
  }
  if (touched.size > 0 && campaignOf(state).mode === 'ladder') stale.add(PAPER);
  replaceFiles(writer, new Map([...contents, ...statusFiles(writer, cursor)]));
  writer.transaction(() => {
    writer.setMeta(CURSOR_KEY, JSON.stringify(cursor));
    writer.setMeta(STALE_PDFS, JSON.stringify([...stale]));
  });
}

function pdfToMake(state: State, item: string): [name: string, document: TexDocument] | undefined {
  if (item === CONJECTURE) return [item, conjectureDocument(state)];
  if (item === PAPER) return campaignOf(state).cycles > 0 ? [item, paperDocument(state)] : undefined;
  const claim = state.claims.get(item);
  return claim && isCitable(claim)
    ? [claimTexFile(claim).replace(/tex$/, 'pdf'), claimDocument(state, claim)]
    : undefined;
}

/** Makes the PDFs that are missing or stale, where TeX is installed. The paper waits until no model is at work. */
export async function writePdfs(writer: Writer, signal: AbortSignal): Promise<void> {
  const { state } = writer;
  const isPaperDue = state.calls.open().length === 0 && writer.sizeBytes() <= PAPER_BYTES;
  const due = stalePdfs(writer).filter((item) => item !== PAPER || isPaperDue);
  if (due.length === 0 || (await import('../reports/paper/compile.ts')).texProblem()) return;
  for (const item of due) {
    if (signal.aborted) return;
    const [name, document] = pdfToMake(state, item) ?? [];
    const source = document && sourceOf(document);
    const sourceKey = `${FILES_META}source/${item}`;
    if (
      name &&
      document &&
      source &&
      (writer.meta(sourceKey) !== sha256(source) || !existsSync(join(writer.dir, name)))
    ) {
      const { pdf, problem } = await typeset(document, { signal });
      if (signal.aborted) return;
      // The campaign went on while TeX ran. If that changed the document, it stays due.
      const current = pdfToMake(state, item)?.[1];
      if (!current || sourceOf(current) !== source) continue;
      replaceFiles(writer, new Map([[name, pdf]]));
      writer.setMeta(sourceKey, sha256(source));
      if (problem) writer.append({ type: 'noted', text: `${name} could not be made: ${inline(problem, 200)}` });
    }
    writer.setMeta(STALE_PDFS, JSON.stringify(stalePdfs(writer).filter((other) => other !== item)));
  }
}

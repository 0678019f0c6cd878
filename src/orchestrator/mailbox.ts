import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from '../campaign/commands/command.ts';
import type { CallStarted } from '../campaign/events.ts';
import { must } from '../campaign/state.ts';
import { BadInput, codeOf, messageOf } from '../errors.ts';
import { isDiskFull } from '../store/disk.ts';
import { execute } from '../store/queue.ts';
import type { Writer } from '../store/writer.ts';
import { readText } from '../system/files.ts';
import { shortHash } from '../text/hash.ts';
import { endOfCall } from './calls.ts';
import { delivery, isMainLatex, lastChangeIn } from './inbox.ts';
import { noteOnce } from './note-once.ts';
import { offerPrompt, SETTLING_MS, savedReply, withdrawPrompt } from './relay.ts';

export const VERDICT_FILE = /^(\w+)-audit-response[^/]*\.(md|txt)$/i;

/** Tells the person of a file that cannot be used, once. The file stays where it is. */
function complain(writer: Writer, name: string, reason: string): void {
  const key = `unusable/${shortHash(name + reason)}`;
  noteOnce(writer, { key, alert: 'wait', text: `${name} was not taken. ${reason}` });
}

function reasonOf(error: unknown): string {
  const isFileError = /^E[A-Z]+$/.test(codeOf(error) ?? '') && !isDiskFull(error);
  if (error instanceof BadInput || isFileError) return messageOf(error);
  throw error;
}

/** The files by which a person reaches the campaign: relay replies, sources and material in `inbox/`, and external verdicts. */
export class Mailbox {
  /** Files already dealt with, by their size and time of change. */
  private readonly seen = new Map<string, string>();
  /** A file is still being written, so the mailbox should be emptied again soon. */
  isSettling = false;

  constructor(private readonly writer: Writer) {}

  async empty(): Promise<void> {
    this.isSettling = false;
    this.takeRelayReplies();
    for (const folder of ['inbox', 'intermediates']) {
      await this.takeFolder(folder).catch((error) => complain(this.writer, folder, reasonOf(error)));
    }
  }

  /** Puts out the prompt of each relay call, and takes back those of cancelled jobs. Says whether the log changed. */
  offerRelayPrompts(): boolean {
    const { writer } = this;
    const calls = writer.state.calls.open().filter(({ providerKind }) => providerKind === 'relay');
    const cancelled = calls.filter(({ jobKey }) => must(writer.state.jobs, jobKey).status !== 'open');
    for (const { id } of cancelled) {
      withdrawPrompt(writer.dir, id);
      writer.append(...endOfCall(writer, id, { kind: 'reply', text: '', stop: 'interrupted' }));
    }
    const waiting = calls.filter((call) => !cancelled.includes(call));
    for (const { id, startSeq } of waiting)
      offerPrompt(writer.dir, id, () => (writer.eventAt(startSeq, 'call_started') as CallStarted).prompt);
    const [first] = waiting;
    // Once for each batch of prompts, not once for each prompt.
    if (first && waiting.every(({ id }) => !writer.state.done.get(`relay/${id}`))) {
      const last = waiting.at(-1) ?? first;
      const text = `Relay prompts wait for you: ${waiting.map(({ id }) => id).join(', ')} (${first.label})`;
      writer.append({ type: 'noted', key: `relay/${last.id}`, alert: 'wait', text, claimId: first.claimId });
    }
    return cancelled.length > 0;
  }

  private takeRelayReplies(): void {
    const { writer } = this;
    for (const { id } of writer.state.calls.open().filter(({ providerKind }) => providerKind === 'relay')) {
      try {
        const reply = savedReply(writer.dir, id);
        if (reply === 'settling') this.isSettling = true;
        else if (reply) writer.append(...endOfCall(writer, id, { kind: 'reply', text: reply.text, stop: 'finished' }));
      } catch (error) {
        complain(writer, `relay/${id}.reply.md`, reasonOf(error));
      }
    }
  }

  private async takeFolder(folder: string): Promise<void> {
    const names = existsSync(join(this.writer.dir, folder)) ? readdirSync(join(this.writer.dir, folder)) : [];
    const isWanted = (name: string): boolean =>
      folder === 'inbox' ? !/^\.|~$|\.(part|crdownload|tmp)$/i.test(name) : VERDICT_FILE.test(name);
    // A main file goes first, and takes its inputs with it.
    const rank = (name: string): number => Number(!isMainLatex(join(this.writer.dir, folder, name)));
    for (const name of names.filter(isWanted).sort((a, b) => rank(a) - rank(b))) await this.takeFile(folder, name);
  }

  private async takeFile(folder: string, name: string): Promise<void> {
    const { writer } = this;
    const path = join(writer.dir, folder, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const isFolder = folder === 'inbox' && stats?.isDirectory() === true;
    if (stats?.isSymbolicLink()) complain(writer, `${folder}/${name}`, 'It is a link; put a copy there.');
    if (!stats || !(isFolder || stats.isFile()) || stats.size === 0) return;
    let version = `${stats.size}/${stats.ctimeMs}`;
    try {
      const changedMs = isFolder ? lastChangeIn(path) : stats.mtimeMs;
      version += `/${changedMs}`;
      if (this.seen.get(path) === version) return;
      const isSettling = Math.abs(Date.now() - changedMs) < SETTLING_MS;
      this.isSettling ||= isSettling;
      // What is still being written may be a main file, whose inputs must not be taken without it.
      if (isSettling || (this.isSettling && (isFolder || /\.(tex|sty|cls|bib|bbl)$/i.test(name)))) return;
      const claimId = VERDICT_FILE.exec(name)?.[1];
      const { command, names }: { command: Command; names: string[] } = claimId
        ? { command: { type: 'external-verdict', claimId, text: readText(path) }, names: [name] }
        : await delivery(writer.dir, path);
      // The id is the content's, so that a file which stays in its folder counts once, across restarts too.
      const id = command.type === 'add-material' ? writer.head().seq : shortHash(JSON.stringify(command));
      const refusal = execute(writer, `file/${id}`, command);
      if (refusal) throw new BadInput(refusal);
      for (const taken of folder === 'inbox' ? names : []) {
        const received = join(writer.dir, 'sources', 'received');
        mkdirSync(received, { recursive: true });
        renameSync(join(writer.dir, folder, taken), join(received, `${writer.head().seq}-${taken.slice(-60)}`));
      }
    } catch (error) {
      complain(writer, `${folder}/${name}`, reasonOf(error));
    }
    this.seen.set(path, version);
  }
}

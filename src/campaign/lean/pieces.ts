import { isYes, type ReplyStep } from '../model/job.ts';
import type { AuditRun, Piece, Remark } from './model.ts';
import { codeOf, withoutComments } from './source.ts';

export const MAIN = 'main';
export const MAX_PIECES_PER_REPLY = 60;

const IMPORT = /^import +\S+ *$/gm;

/** The step that declares `main` goes by that name, whatever its id. */
export function pieceName(step: ReplyStep): string {
  return /\btheorem\s+main\s*:/.test(withoutComments(codeOf(step))) ? MAIN : step.local;
}

/** The text of Proof.lean, and the line at which each piece starts. */
export function assemble(pieces: Piece[]): { text: string; starts: number[] } {
  const imports = new Set(['import Statement', ...pieces.flatMap(({ code }) => code.match(IMPORT) ?? [])]);
  const blocks = pieces.map(({ name, code }) => `-- step ${name}\n${code.replace(IMPORT, '').trim()}\n`);
  let line = imports.size + 2;
  const starts = blocks.map((block) => {
    const start = line;
    line += block.split('\n').length;
    return start;
  });
  return { text: [`${[...imports].join('\n')}\n`, ...blocks].join('\n'), starts };
}

interface Judged {
  piece: Piece;
  remarks: Remark[];
}

/** Each piece with what Lean said about it. An error among the imports falls to the first. */
export function judge(pieces: Piece[], { remarks, readToEnd }: AuditRun): Judged[] {
  const { starts } = assemble(pieces);
  const indexOf = ({ line }: Remark): number =>
    Math.max(
      0,
      starts.findLastIndex((start) => start <= line),
    );
  return pieces.map((piece, index) => {
    const own = remarks.filter((remark) => indexOf(remark) === index);
    return { piece: readToEnd && own.length === 0 ? { ...piece, finished: piece.code } : piece, remarks: own };
  });
}

/** The pieces with every failed rewrite of a finished lemma undone, or nothing if there is none. */
export function restored(judged: Judged[]): Piece[] | undefined {
  // `main` follows its lemmas, so it must be free to change with them.
  const isSpoilt = ({ piece, remarks }: Judged): boolean =>
    piece.name !== MAIN && remarks.length > 0 && piece.finished !== undefined && piece.finished !== piece.code;
  if (!judged.some(isSpoilt)) return undefined;
  return judged.map((one) => (isSpoilt(one) ? { ...one.piece, code: one.piece.finished ?? '' } : one.piece));
}

/** Errors come before `sorry`s, so that a blueprint is known to hold together before its lemmas are bought. */
export function nextPiece(judged: Judged[]): Judged | undefined {
  return (
    judged.find(({ remarks }) => remarks.some(({ sorry }) => !sorry)) ??
    judged.find(({ remarks }) => remarks.length > 0) ??
    judged.find(({ piece }) => piece.name === MAIN)
  );
}

/** A step replaces the piece of its name. A new one goes before the target, or before an earlier piece that follows it in the reply. */
export function revised(pieces: Piece[], steps: ReplyStep[], target?: Piece): Piece[] {
  const dropped = steps.filter((step) => isYes(step, 'drop') && step.local !== MAIN).map(({ local }) => local);
  const written = new Map(steps.filter(codeOf).map((step) => [pieceName(step), codeOf(step)]));
  const names = [...written.keys()];
  const result = pieces.map((piece) => ({ ...piece, code: written.get(piece.name) ?? piece.code }));
  for (const [index, name] of names.entries()) {
    if (pieces.some((piece) => piece.name === name)) continue;
    const users = [target?.name, ...names.slice(index + 1)];
    const place = result.findIndex((piece) => users.includes(piece.name));
    result.splice(place < 0 ? result.length : place, 0, {
      name,
      code: written.get(name) ?? '',
      owner: target?.owner ?? name,
    });
  }
  return result.filter(({ name }) => !dropped.includes(name));
}

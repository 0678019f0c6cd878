import type { NewProof } from '../certification/model.ts';
import type { Core } from '../model/claim.ts';

/** Marks a campaign that builds on another, so that the rest need not read their cards to find out. */
export const HAS_IMPORTS = 'has-imports';

/** The log that something was taken from, as it stood when it passed the audit. */
export interface Provenance {
  uuid: string;
  name: string;
  dir: string;
  lastEvent: { seq: number; hash: string };
  /** This user made that campaign, and it has been nowhere else. */
  isOwn: boolean;
}

export interface ImportedResult {
  statement: string;
  core: Core;
  /** The other statements of its campaign that it may speak of. */
  setting: string;
  backing: string;
  proof: Pick<NewProof, 'steps' | 'cites' | 'works'>;
}

/** A certified result of another campaign, or a source card that such a result cites. Here, either is a card. */
export interface Imported {
  from: Provenance;
  /** Its id there. */
  id: string;
  title: string;
  /** Absent for a source card. */
  result?: ImportedResult;
  /** What it takes on trust there. */
  assumptions: string[];
  vouched?: boolean;
  /** The claim as which it went to the referees here. */
  refereedAs?: string;
  /** That claim is frozen, so nothing rests on the other log's word. */
  confirmed?: boolean;
}

export type Offered = Imported & { text: string };

export type ImportEvent =
  /** Its log was audited again, perhaps in a new place. */
  | { type: 'import_renewed'; id: string; from: Provenance; assumptions: string[]; backing?: string }
  | { type: 'import_vouched'; id: string }
  | { type: 'import_submitted'; id: string; claimId: string }
  | { type: 'import_confirmed'; id: string };

export function isOnTheirWord({ from, vouched, confirmed }: Imported): boolean {
  return !from.isOwn && !vouched && !confirmed;
}

/** What a proof takes on trust by citing this card. */
export function conditionsOfCard({ id, imported }: { id: string; imported?: Imported }): string[] {
  if (!imported || imported.confirmed) return [];
  const theirs = `${id}, which is ${imported.id} of someone else's campaign "${imported.from.name}", and is not refereed here or vouched for`;
  return [...(isOnTheirWord(imported) ? [theirs] : []), ...imported.assumptions.map((one) => `${one} (through ${id})`)];
}

/** Marks a card that was withdrawn for what became of it there, and not for anything that was decided here. */
export const fallKey = (cardId: string): string => `fallen/${cardId}`;

/** Marks that a log was looked for where it had been, and not found. */
export function unreachableKey({ dir, lastEvent }: Provenance): string {
  return `unreachable/${lastEvent.hash}/${dir}`;
}

import type { Offered } from '../imports/model.ts';
import type { LeanCommand } from '../lean/commands.ts';
import type { OwnMaterial } from '../material.ts';
import type { BudgetState, Errand } from '../model/campaign.ts';
import type { ReviewCommand } from '../review/model.ts';

export interface Document {
  name: string;
  text: string;
}

/** All that the person can do to a campaign. The screen and the shell send the same commands. */
export type Command =
  | {
      type: 'answer';
      gateId: string;
      choice: string;
      note?: string;
      edited?: string;
      document?: Document;
      recorded?: boolean;
    }
  | { type: 'pause'; paused: boolean }
  | { type: 'set-cap'; capUsd: number }
  | { type: 'set-floor'; floor: BudgetState }
  | { type: 'order'; gateKind: string; choice?: string }
  | { type: 'hint'; text: string; claimId?: string }
  | { type: 'add-rung'; statement: string; title?: string; before?: string }
  | { type: 'skip'; claimId: string; reason?: string }
  | { type: 'submit-proof'; claimId: string; text: string }
  | { type: 'certify-lemma'; lemmaId: string }
  | { type: 'certify-verdict' }
  | { type: 'correct'; claimId: string; statement: string }
  | { type: 'challenge'; claimId: string; reason: string }
  | { type: 'counterexample'; claimId: string; text: string }
  | { type: 'external-verdict'; claimId: string; text: string; referee?: string }
  | { type: 'add-source'; document: Document; asCard?: boolean; citation?: string }
  | { type: 'errand'; kind: Exclude<Errand['kind'], 'ask'>; claimId: string; text?: string }
  | { type: 'ask'; text: string }
  | { type: 'accept'; proposalId: string }
  | { type: 'amend'; claimId: string; edited: string }
  /** `isRepeated`: the command line that made the campaign is only being run again. */
  | { type: 'import'; offers: Offered[]; isRepeated?: boolean }
  | { type: 'vouch'; cardId: string }
  | { type: 'add-material'; material: OwnMaterial }
  | { type: 'recheck'; claimId: string }
  | { type: 'mark-read'; claimId: string }
  | { type: 'set-repair'; allowed: boolean }
  | LeanCommand
  | ReviewCommand;

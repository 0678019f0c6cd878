import type { Imported } from '../imports/model.ts';

export interface SourceRequest {
  /** Derived from the citation, so that requests for one work merge. */
  id: string;
  claimId: string;
  citation: string;
  needs: string[];
  /** It could change the Scout's verdict, so planning waits for it. */
  deciding: boolean;
  /** A proof assumes it, so Belay looks for it before anyone is asked. */
  assumed?: boolean;
  /** The needs that the work was read for, and does not meet. */
  lacks?: Lack[];
  /** How many documents were given for it and yielded no card. */
  misses?: number;
  status: 'queued' | 'provided' | 'declined';
}

export interface Lack {
  need: string;
  reason: string;
}

export interface SourceDocument {
  id: string;
  name: string;
  text: string;
  requestId?: string;
  /** Once read, only its cards are shown to anyone. */
  read: boolean;
}

export interface Card {
  id: string;
  citation: string;
  text: string;
  documentId?: string;
  requestId?: string;
  /** The step that quoted it, where an author read it. */
  origin?: string;
  challenge?: { number: number; reason: string };
  withdrawn?: boolean;
  imported?: Imported;
}

/** Whether new work may rest on it. */
export function isUsable(card: Card | undefined): boolean {
  return card !== undefined && !card.challenge && !card.withdrawn;
}

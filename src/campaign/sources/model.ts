export interface SourceRequest {
  /** Derived from the citation, so that requests for one work merge. */
  id: string;
  claimId: string;
  citation: string;
  needs: string[];
  /** It could change the Scout's verdict, so planning waits for it. */
  deciding: boolean;
  /** How many documents were given for it and yielded no card. */
  misses?: number;
  status: 'queued' | 'provided' | 'declined';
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
}

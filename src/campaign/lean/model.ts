export interface Formalization {
  /** The claim's id. */
  id: string;
  active: boolean;
}

export type LeanEvent = { type: 'formalization_requested'; claimId: string };

import type { RunRecord, Violation } from '../../record/types.ts';

export interface Block {
  heading: string;
  /** Markdown with LaTeX. */
  text: string;
  /** Set in a column beside the text. */
  beside?: string;
  folded?: boolean;
}

export interface Section {
  heading: string;
  note?: string;
  blocks: Block[];
}

export interface Page {
  title: string;
  /** The user's LaTeX definitions. */
  macros: string;
  record: RunRecord;
  violations: Violation[];
  /** Lane to role. */
  roles?: Record<string, string>;
  sections: Section[];
}

/** What the page's script reads. */
export interface PageData {
  record: RunRecord;
  roles: [lane: string, role: string][];
  macros: string;
}

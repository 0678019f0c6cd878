import type { RunRecord, Violation } from '../../record/types.ts';

export interface Block {
  /** Its address on the page. */
  id?: string;
  heading: string;
  /** Markdown with LaTeX. */
  text?: string;
  /** Set in a column beside the text. */
  beside?: string;
  /** To other blocks. One that leads nowhere is left out. */
  links?: { to: string; label: string }[];
  blocks?: Block[];
  folded?: boolean;
  /** A heading and a text within another block, with no frame of its own. */
  isPlain?: boolean;
}

export interface Section {
  heading: string;
  note?: string;
  blocks: Block[];
}

export interface Page {
  title: string;
  /** The headline. */
  outcome?: string;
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

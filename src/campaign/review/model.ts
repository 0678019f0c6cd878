import type { Span, Traced } from '../../text/traced.ts';
import type { Finding, FindingClass, Severity } from '../certification/model.ts';
import type { RulesVersion } from '../rules.ts';

/** What is refereed, and bought again, as one: a statement with its proofs, a definition, or the text between them. */
export interface Item extends Span {
  /** The author's label, or else its file and line. */
  label: string;
  form: 'statement' | 'definition' | 'text';
  /** Such as `lemma`. */
  kind: string;
  name: string;
  /** Without the marks around it. */
  content: Span;
  proofs: Span[];
  /** Other proofs that its own refers into. */
  consults: Span[];
  /** Where it answers for the running text: its restatements, and what its proofs defer to. */
  passages?: Span[];
  /** For a claim inside a proof, the label of the outermost statement, with which it is read. */
  within?: string;
  uses: string[];
  cites: string[];
  /** Stays the same through edits elsewhere, which a file and line do not. */
  identity: string;
  /** A digest of its text and of all that gives it its meaning. A pass belongs to this. */
  key: string;
}

export interface Citation {
  key: string;
  entry: string;
  /** Each place that cites it, with the passage that says what is taken from it. */
  mentions: { at: Span; passage: Span }[];
}

/** A paper as it stood at one time. Spans are offsets into its body. */
export interface Paper {
  /** The main file. The body names files from its folder. */
  path: string;
  /** All that were read. */
  files: string[];
  title: string;
  macros: string;
  body: Traced;
  /** In order, the outer before the inner. */
  items: Item[];
  citations: Citation[];
  /** Class, style and bibliography files outside its folder, which were not read. */
  unread: string[];
  dangling: { label: string; at: number }[];
  /** Groups of statements that use each other, each with the first reference that points ahead. */
  cycles: { labels: string[]; from: string; reference: Span }[];
}

export interface Edition {
  id: string;
  paper: Paper;
  /** Those of its items, apart from the paper, which is large. */
  keys: string[];
  /** The labels of the statements that are to be certified. */
  targets: string[];
}

export interface NewPortion {
  id: string;
  editionId: string;
  rules: RulesVersion;
  /** The keys of the items that its referee answers for. */
  keys: string[];
  /** Findings against an earlier text whose passages still stand. */
  carried: Finding[];
}

/** A finding with its rulings, at the items that it falls on. */
export interface PlacedFinding {
  id: string;
  class: FindingClass;
  /** One item, unless nothing tells which of its portion's items is meant. */
  keys: string[];
  quote: string;
  /** What Triage made of it, in a sentence or two. */
  summary: string;
  report: string;
  rulings: string[];
  standing: 'upheld' | 'escalated' | 'assumed' | 'pedantic' | 'overruled';
  severity: Severity;
  same: string[];
  gateKey: string;
}

/** The items that go to one referee. */
export interface Portion extends NewPortion {
  status: 'open' | 'closed' | 'dropped';
  findings: PlacedFinding[];
}

export interface Dismissal {
  id: string;
  findingId: string;
  /** Those of its item, as the person saw it. */
  identity: string;
  key: string;
  quote: string;
  reason: string;
}

/** A statement that went to five referees, as one attempt at a claim. */
export interface Submission {
  id: string;
  /** That of its item. */
  key: string;
  claimId: string;
  attempt: number;
}

export type ReviewEvent =
  | { type: 'certification_asked'; id: string; label: string }
  | { type: 'item_submitted'; submission: Submission }
  | { type: 'paper_read'; id: string; paper: Paper }
  | { type: 'portion_opened'; portion: NewPortion }
  | { type: 'portion_dropped'; id: string }
  /** Its referee and Triage have finished. This is the only road to `passed`. */
  | { type: 'portion_closed'; id: string; findings: PlacedFinding[] }
  | { type: 'finding_dismissed'; dismissal: Omit<Dismissal, 'id'> };

export type ReviewCommand =
  | { type: 'certify-statement'; label: string }
  | { type: 'read-paper'; paper: Paper }
  | { type: 'dismiss'; findingId: string; reason: string };

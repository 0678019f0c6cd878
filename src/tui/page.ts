import type { Place } from '../text/traced.ts';
import type { Size } from './draw/frame.ts';
import type { Line } from './draw/lines.ts';
import type { Scope } from './input/keys.ts';

export type Route =
  | {
      page:
        | 'overview'
        | 'help'
        | 'chain'
        | 'calls'
        | 'spending'
        | 'news'
        | 'library'
        | 'notebook'
        | 'lanes'
        | 'root-steps'
        | 'tree'
        | 'conversation';
    }
  | { page: 'claim' | 'proof' | 'bundle' | 'diff' | 'gate' | 'card' | 'item' | 'entry'; id: string }
  | { page: 'call' | 'prompt' | 'reply' | 'task'; id: string }
  | { page: 'search'; id: string; from?: number }
  | { page: 'pass' | 'finding'; proofId: string; id: string }
  | { page: 'support'; id?: string };

/** What keys and commands apply to. The selected entry's parts come before the page's. */
export interface Subject {
  claimId?: string;
  /** A relay call that waits for its reply. */
  relayId?: string;
  stepId?: string;
  /** In the review of a paper: a statement, a finding against it, and a line of the paper's files. */
  label?: string;
  findingId?: string;
  place?: Place;
  source?: () => string;
}

/** A paragraph of a pane. One with a key can be selected, and stays selected while others come and go. */
export interface Entry extends Subject {
  text: Line;
  /** Set before the first row; later rows are indented to match. */
  lead?: Line;
  right?: Line;
  /** One row, cut to fit. */
  clip?: boolean;
  /** What a clipped row shows, where that is dear. It is asked for only when the row is in sight, or is searched. */
  late?: () => Partial<Pick<Entry, 'lead' | 'text' | 'right'>>;
  key?: string;
  open?: Route;
  /** The form that opening it starts. */
  form?: string;
  /** The choice that it stands for, at a gate. */
  choice?: string;
  /** It is selected until the person moves the selection. */
  first?: boolean;
}

export interface Pane {
  id: string;
  title: string | (() => string);
  note?: Line;
  entries(room: Size): Entry[];
  /** What the entries depend on, apart from the campaign and the pane's width. */
  stamp?(): unknown;
  /** It shows its end as it grows, until the person scrolls away. */
  follows?: boolean;
  /** It shows what is selected elsewhere, and takes no focus. */
  passive?: boolean;
  /** Its selection matters while the focus is elsewhere. */
  leads?: boolean;
  /** It asks for this many rows even when it has fewer, so that its neighbours stay put. */
  roomFor?: number;
  /** When rows run out, the lowest goes first. */
  rank?: number;
  /** The rows of text that it asks for, where that should not be all that it has. */
  rows?: number;
  /** The rows that it is sure of, if it has that many. */
  least?: number;
  grows?: boolean;
}

export interface Page extends Subject {
  /** Its name in the trail at the top. */
  name: string;
  columns: Pane[][];
  /** The pane that has the focus when the page opens. */
  focus?: string;
  /** The pane that the paging keys scroll, wherever the focus is. */
  reading?: string;
  scope?: Scope;
  /** Too dear to build again whenever the campaign changes. */
  still?: boolean;
  /** Moves the time cursor by a number of moments, or by tenths of the run. */
  travel?(step: number, far: boolean): void;
}

/** What a page may know of its own visit. */
export interface Sight {
  size: Size;
  selected(paneId: string): Entry | undefined;
  /** The time cursor. Without one, the page shows the present. */
  moment?: number;
}

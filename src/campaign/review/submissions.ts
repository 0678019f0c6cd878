import { shortHash } from '../../text/hash.ts';
import type { Proof } from '../certification/model.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { must, type State } from '../state.ts';
import type { Item, Paper, Submission } from './model.ts';

export function proofOf(state: State, { claimId, attempt }: Submission): Proof | undefined {
  return state.proofs.of(claimId).findLast((proof) => proof.attempt === attempt);
}

/** Which statements of one text of the paper have gone to five referees. A claim inside a proof goes with that proof. */
export class Submissions {
  private readonly items: Map<string, Item>;
  private readonly inner = new Map<string, Item[]>();
  private readonly definitions: string;

  constructor(
    private readonly state: State,
    paper: Paper,
  ) {
    this.items = new Map(paper.items.map((item) => [item.label, item]));
    for (const item of paper.items)
      if (item.within) this.inner.set(item.within, [...(this.inner.get(item.within) ?? []), item]);
    this.definitions = shortHash(
      paper.items.flatMap(({ form, key, within }) => (form === 'definition' && !within ? key : [])).join(),
    );
  }

  hostOf(item: Item): Item {
    return this.items.get(item.within ?? '') ?? item;
  }

  /** A key guesses which definitions an item uses. A certificate holds only while none of them has changed. */
  idOf(item: Item): string {
    return shortHash(this.hostOf(item).key + this.definitions);
  }

  of(item: Item): Submission | undefined {
    return this.state.submissions.get(this.idOf(item));
  }

  /** Its claim, if that is frozen or conditional by the proof that the paper now has. */
  certified(item: Item): Claim | undefined {
    const submission = this.of(item);
    const claim = submission && must(this.state.claims, submission.claimId);
    return submission && isCitable(claim) && claim?.proofId === proofOf(this.state, submission)?.id ? claim : undefined;
  }

  usedBy(item: Item): Item[] {
    const labels = [item, ...(this.inner.get(item.label) ?? [])].flatMap(({ uses }) => uses);
    const used = labels.flatMap((label) => this.items.get(label) ?? []).map((one) => this.hostOf(one));
    return [...new Set(used)].filter((one) => one !== item && one.form === 'statement');
  }

  /** These statements and all that their proofs use, at any depth. */
  under(labels: string[]): Item[] {
    const found = new Set(labels.flatMap((label) => this.items.get(label) ?? []));
    for (const item of found) for (const used of item.proofs.length > 0 ? this.usedBy(item) : []) found.add(used);
    return [...found];
  }
}

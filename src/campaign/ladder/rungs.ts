import { BadInput } from '../../errors.ts';
import { paragraphs, withLowerHeadings } from '../../text/format.ts';
import { inheritedCore } from '../contract/core.ts';
import { ATTEMPTS_PER_ROUND, PASSES } from '../limits.ts';
import type { Claim, NewClaim } from '../model/claim.ts';
import type { RoleName } from '../model/role.ts';
import { campaignOf, type State } from '../state.ts';

export interface Rung {
  title: string;
  statement: string;
  jump: boolean;
}

/** The calls of a rung that goes well. */
export const ONE_RUNG: RoleName[] = ['refuter', 'prover', ...Array<RoleName>(PASSES).fill('verifier'), 'triage'];

export function rungClaim(id: string, root: Claim, { title, statement, jump }: Rung): NewClaim {
  const core = inheritedCore(root);
  return {
    id,
    kind: 'rung',
    title,
    statement,
    core,
    jump,
    pinned: true,
    parentId: root.id,
    attemptLimit: ATTEMPTS_PER_ROUND,
  };
}

const JUMP = '[jump]';

/** The ladder as the person edits it: a heading and a statement for each rung. */
export function ladderText(rungs: Rung[]): string {
  return paragraphs(
    ...rungs.map(
      ({ title, statement, jump }) => `## ${title}${jump ? ` ${JUMP}` : ''}\n${withLowerHeadings(statement)}`,
    ),
  );
}

export function parseLadder(text: string): Rung[] {
  const [before = '', ...sections] = text.split(/^## +/m);
  if (before.trim())
    throw new BadInput('The edited ladder has text before its first rung; begin each rung with "## Title".');
  return sections.map((section) => {
    const [heading = '', ...lines] = section.split('\n');
    const title = heading.replace(JUMP, '').trim();
    const statement = lines.join('\n').trim();
    if (!statement)
      throw new BadInput(`The rung "${title}" has no statement; write one under its heading, or delete it.`);
    return { title, statement, jump: heading.includes(JUMP) };
  });
}

/** The rungs that a note such as "2 1 4" names, in that order. */
export function reordered(rungs: Rung[], note: string): Rung[] {
  const numbers = note.split(/[\s,]+/).filter(Boolean);
  const chosen = numbers.map((number) => (/^\d+$/.test(number) ? rungs[Number(number) - 1] : undefined));
  if (chosen.includes(undefined) || new Set(chosen).size < chosen.length) {
    throw new BadInput(
      `"${note}" is not an order of rungs; list numbers from 1 to ${rungs.length}, each at most once.`,
    );
  }
  return chosen as Rung[];
}

/** The rung that a claim is, or serves. What is to be proved for the claim goes before it. */
export function rungServedBy(state: State, claim: Claim): string | null {
  if (campaignOf(state).ladder.includes(claim.id)) return claim.id;
  const parent = state.claims.get(claim.parentId ?? '');
  return parent ? rungServedBy(state, parent) : null;
}

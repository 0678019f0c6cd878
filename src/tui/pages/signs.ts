import { lineageOf } from '../../campaign/attack/family.ts';
import { backingOf } from '../../campaign/certification/backing.ts';
import { type Pass, reviewOf } from '../../campaign/certification/review.ts';
import { PASSES } from '../../campaign/limits.ts';
import type { Claim, ClaimStatus } from '../../campaign/model/claim.ts';
import type { RoleName } from '../../campaign/model/role.ts';
import { type Line, type Span, span } from '../draw/lines.ts';
import { glyph, type Tone } from '../draw/look.ts';
import type { Entry } from '../page.ts';
import type { Watch } from '../watch.ts';
import { gist } from './parts.ts';

type Look = [symbol: string, tone: Tone | undefined, meaning: string];

export const CLAIM_SIGNS: Record<ClaimStatus, Look> = {
  frozen: [glyph.square, 'good', 'frozen: five clean passes'],
  conditional: [glyph.hollow, 'urgent', 'conditional: refereed, but it assumes something'],
  open: [glyph.empty, undefined, 'open'],
  refuted: [glyph.cross, 'bad', 'refuted, rejected or retracted'],
  rejected: [glyph.cross, 'bad', ''],
  retracted: [glyph.cross, 'bad', ''],
  suspended: ['!', 'bad', 'suspended: something that it uses was retracted'],
  'set-aside': ['-', 'dim', 'set aside, or superseded by an amendment'],
  superseded: ['-', 'dim', ''],
  settled: ['=', undefined, 'settled in the literature'],
};

export const PASS_SIGNS: Record<Pass['state'], Look> = {
  clean: [glyph.full, 'good', 'clean'],
  reading: [glyph.half, 'accent', 'reading'],
  'in-triage': ['?', 'urgent', 'in triage'],
  upheld: [glyph.cross, 'bad', 'objected'],
  waiting: [glyph.empty, 'dim', 'not begun'],
};

export function signSpan([symbol, tone]: Look): Span {
  return span(symbol, tone);
}

function standing({ state }: Watch, claim: Claim, activity: RoleName | undefined): Line {
  if (claim.challenge) return [span('challenged', 'urgent')];
  const backing = backingOf(state, claim);
  if (backing) {
    const lean = backing.lean && (backing.lean.includes('assuming') ? 'Lean+axioms' : 'Lean');
    const words = [
      claim.status,
      `${backing.passes}/${PASSES}`,
      backing.externallyAudited && 'ext',
      lean,
      backing.olderRules && 'old rules',
    ];
    return [span(words.filter(Boolean).join(' '), CLAIM_SIGNS[claim.status][1])];
  }
  if (claim.status !== 'open') return [span(claim.status, CLAIM_SIGNS[claim.status][1])];
  const proof = state.proofs.open().findLast(({ claimId }) => claimId === claim.id);
  if (proof) return reviewOf(state, proof).passes.map((pass) => signSpan(PASS_SIGNS[pass.state]));
  return [span(activity ?? 'open', activity ? 'accent' : 'dim')];
}

/** A statement in one row, with what backs it. `activity` is the role at work on it. */
export function claimRow(watch: Watch, claim: Claim, activity?: RoleName): Entry {
  const isBusy = claim.status === 'open' && activity !== undefined;
  const mark = isBusy ? span(glyph.half, 'accent') : signSpan(CLAIM_SIGNS[claim.status]);
  return {
    key: claim.id,
    open: { page: 'claim', id: claim.id },
    claimId: claim.id,
    source: () => claim.statement,
    clip: true,
    text: [mark, span(` ${claim.id.padEnd(4)} `, 'bold'), gist(watch, claim.title)],
    right: standing(watch, claim, activity),
  };
}

/** In the chain, a goal or lemma is set in under the statement that it serves. */
export function chainRow(watch: Watch, claim: Claim, activity?: RoleName): Entry {
  const row = claimRow(watch, claim, activity);
  const depth = lineageOf(watch.state, claim).length - 1;
  return depth > 0
    ? { ...row, text: [span('  '.repeat(depth)), ...row.text.toSpliced(2, 0, span(`${claim.kind}: `, 'dim'))] }
    : row;
}

export function passRow({ id, label, state }: Pass): Entry {
  const [, tone, meaning] = PASS_SIGNS[state];
  const text = [
    signSpan(PASS_SIGNS[state]),
    span(` Pass ${id} `, 'bold'),
    span(meaning.padEnd(10), tone),
    span(label.padEnd(24)),
  ];
  return { text, clip: true };
}

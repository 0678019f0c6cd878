import type { Claim } from '../campaign/model/claim.ts';

/** Ids and roles come from a log that someone else may have made, so they never name a folder. */
function safe(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 60);
}

export function claimFile({ id }: Claim, ending: string): string {
  return `intermediates/${safe(id)}-${ending}`;
}

export function claimTexFile(claim: Claim): string {
  const words = claim.title
    .normalize('NFD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/\\[a-z]+/g, ' ')
    .match(/[a-z0-9]+/g) ?? ['statement'];
  return claimFile(claim, `${words.slice(0, 6).join('-').slice(0, 40)}.tex`);
}

/** `proofs/A012-prover-c1.md`. The number is padded so that a listing is in order. */
export function replyFile(callId: string, role: string, cycle: number): string {
  return `proofs/${safe(callId).replace(/\d+$/, (digits) => digits.padStart(3, '0'))}-${safe(role)}-c${cycle}.md`;
}

export function cardFile(id: string): string {
  return `sources/${safe(id)}-card.md`;
}

export const MANIFEST_FILE = 'proofs/MANIFEST.txt';

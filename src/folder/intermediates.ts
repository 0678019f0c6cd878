import { basename } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { promptFile } from '../agents/brief.ts';
import { citedResult } from '../campaign/certification/bundle.ts';
import { liveProofOf } from '../campaign/certification/dependencies.ts';
import type { Proof } from '../campaign/certification/model.ts';
import { coreText } from '../campaign/contract/core.ts';
import type { Claim } from '../campaign/model/claim.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { claimFile, claimTexFile } from '../reports/file-names.ts';
import { tallyOf } from '../reports/ledger.ts';
import { bullets, inline, quoted, section } from '../reports/markdown.ts';
import { claimDocument } from '../reports/paper/claim-document.ts';
import { sourceOf } from '../reports/paper/typeset.ts';
import { caveatsOf, proofProse, resultOf } from '../reports/results.ts';
import { paragraphs } from '../text/format.ts';
import type { Contents } from './disk.ts';

/** A date of its own would make each zip differ from the last, and tell the referee when the proof was made. */
const ZIP_DATE = new Date(2000, 0, 1, 12);

export function auditPrompt(proof: Proof): string {
  return `${paragraphs(promptFile('external-referee'), `Bundle: ${proof.hash}`, proof.bundle)}\n`;
}

function auditPackage(claim: Claim, proof: Proof): Uint8Array {
  const folder = basename(claimFile(claim, 'audit-files'));
  const files = {
    [`${folder}/audit-prompt.txt`]: strToU8(auditPrompt(proof)),
    [`${folder}/bundle.md`]: strToU8(proof.bundle),
  };
  return zipSync(files, { mtime: ZIP_DATE });
}

function handoff(state: State, claim: Claim, proof: Proof | undefined): string {
  const result = resultOf(state, claim);
  const givens = (proof?.cites ?? []).map((id) => {
    const cited = state.claims.get(id);
    return quoted(cited ? citedResult(cited, claim) : `### ${id}\n${state.cards.get(id)?.text}`);
  });
  const { ladder } = campaignOf(state);
  const next =
    result && ladder.includes(claim.id) ? state.claims.get(ladder[ladder.indexOf(claim.id) + 1] ?? '') : undefined;
  const standing = result
    ? [`Status: ${claim.status}. Backing: ${inline(result.backing)}.`, ...caveatsOf(result).map(quoted)]
    : [`Status: ${claim.status}, NOT certified.`, quoted(claim.reason ?? '')];
  return `${paragraphs(
    `# STAGE HANDOFF ${claim.id}: ${inline(claim.title)}`,
    ...standing,
    section(
      '1. GOAL',
      paragraphs(quoted(coreText(claim)), givens.length > 0 && 'Given:', ...givens, `File: ${claimTexFile(claim)}`),
    ),
    section(
      '2. PROOF',
      proof
        ? paragraphs(
            !result && 'This text is with the referees. Nobody may cite it yet.',
            quoted(proofProse(proof)),
            `### END OF ARTIFACT ${claim.id} ###`,
          )
        : 'Not proved.',
    ),
    proof &&
      section(
        '3. AUDIT',
        paragraphs(
          result && tallyOf(state, proof),
          bullets([
            `Open a fresh chat, ideally with another model, and paste in ${claimFile(claim, 'audit-prompt.txt')}. It is self-contained; ${claimFile(claim, 'audit-package.zip')} holds the same as files.`,
            `Save the whole answer as ${claimFile(claim, 'audit-response.md')}. The orchestrator takes it to Triage.`,
            'To check the process, run `belay audit .` in the folder of the campaign.',
          ]),
          next && `The next GOAL is ${next.id}:\n${quoted(next.statement)}`,
        ),
      ),
  )}\n`;
}

/** A package goes when its proof does, so that nobody audits a text that no longer counts. */
export function claimFiles(state: State, claim: Claim): Contents {
  const proof = liveProofOf(state, claim);
  return new Map<string, string | Uint8Array | undefined>([
    [claimTexFile(claim), sourceOf(claimDocument(state, claim))],
    [claimFile(claim, 'handoff.md'), handoff(state, claim, proof)],
    [claimFile(claim, 'audit-prompt.txt'), proof && auditPrompt(proof)],
    [claimFile(claim, 'audit-package.zip'), proof && auditPackage(claim, proof)],
  ]);
}

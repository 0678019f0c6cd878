import { deadPlansText, descentText } from '../../campaign/attack/briefing.ts';
import { backingText } from '../../campaign/certification/backing.ts';
import { certifiedProof, claimsUsedBy, dependentsOf } from '../../campaign/certification/dependencies.ts';
import type { Proof } from '../../campaign/certification/model.ts';
import { reviewOf } from '../../campaign/certification/review.ts';
import { coreText } from '../../campaign/contract/core.ts';
import type { Claim } from '../../campaign/model/claim.ts';
import { stepText } from '../../campaign/model/job.ts';
import { must } from '../../campaign/state.ts';
import { explanationKey } from '../../campaign/work/errands.ts';
import { paragraphs } from '../../text/format.ts';
import { span } from '../draw/lines.ts';
import type { Entry, Page } from '../page.ts';
import type { Watch } from '../watch.ts';
import { cardLink } from './library.ts';
import { callLink } from './lists.ts';
import { experimentRows } from './notebook.ts';
import { code, document, dotted, gist, link, prose, proseSection, remark, section } from './parts.ts';
import { CLAIM_SIGNS, claimRow, PASS_SIGNS, signSpan } from './signs.ts';

export function proofName({ attempt, revision, own }: Proof): string {
  return dotted(own ? 'Your proof' : `Attempt ${attempt}`, revision > 0 && `revision ${revision}`);
}

function proofLink(watch: Watch, proof: Proof): Entry {
  const marks = reviewOf(watch.state, proof).passes.map((pass) => signSpan(PASS_SIGNS[pass.state]));
  return link({ page: 'proof', id: proof.id }, [
    ...marks,
    span(`${marks.length ? ' ' : ''}${dotted(proofName(proof), proof.status)}`),
  ]);
}

export function usedRows(watch: Watch, proof: Proof): Entry[] {
  return [
    ...claimsUsedBy(watch.state, proof).map((used) => claimRow(watch, used)),
    ...proof.cites.filter((id) => watch.state.cards.get(id)).map((id) => cardLink(watch, id)),
  ];
}

export function explanations(watch: Watch, claim: Claim): Entry[] {
  return watch.state.errands.of(claim.id).flatMap((errand) => {
    if (errand.kind !== 'explain') return [];
    const job = watch.state.jobs.get(explanationKey(errand, claim));
    const answer =
      job?.status === 'done' ? paragraphs(...job.steps.map(stepText)) || 'No usable answer came.' : undefined;
    return section(`${errand.id}: a model's explanation, which no referee has checked`, [
      { text: [span('You asked: ', 'dim'), gist(watch, errand.text)] },
      ...(answer ? prose(watch, answer) : [remark('The answer has not come yet.')]),
    ]);
  });
}

function leanFiles({ state }: Watch, claim: Claim): Entry[] {
  const { statement, proof, approvedHash } = state.formalizations.get(claim.id) ?? {};
  const standing = statement?.hash === approvedHash ? 'pinned' : 'not approved';
  return [
    ...section(`Statement.lean, ${standing}`, statement ? code(statement.text) : []),
    ...section('Proof.lean', proof ? code(proof.text) : []),
  ];
}

function claimEntries(watch: Watch, claim: Claim): Entry[] {
  const { state } = watch;
  const { id, core } = claim;
  const proof = certifiedProof(state, claim);
  const proofs = state.proofs
    .of(id)
    .reverse()
    .sort((a, b) => Number(b.id === proof?.id) - Number(a.id === proof?.id));
  const rows = (prefix: string, claims: Claim[]): Entry[] =>
    claims.map((one) => ({ ...claimRow(watch, one), key: prefix + one.id }));
  const parent = state.claims.get(claim.parentId ?? '');
  const doubts = [
    claim.challenge && `Challenged: ${claim.challenge.reason}`,
    claim.reason,
    !claim.pinned && 'No Contract has been approved yet.',
  ];
  return [
    ...prose(watch, claim.statement),
    ...section('Standing', [
      { lead: [span(`${claim.status}: `, CLAIM_SIGNS[claim.status][1])], text: [span(backingText(state, claim))] },
      ...doubts.flatMap((text) => (text ? prose(watch, text) : [])),
    ]),
    ...section(
      'Proofs',
      proofs.map((one) => proofLink(watch, one)),
    ),
    ...explanations(watch, claim),
    ...section('Uses', proof ? usedRows(watch, proof) : []),
    ...section(
      'Used by, directly or not',
      rows('user ', proof ? dependentsOf(state, id).map((user) => must(state.claims, user)) : []),
    ),
    ...section(`A ${claim.kind} of`, rows('parent ', parent ? [parent] : [])),
    ...section(
      'Its goals, lemmas, negations and weakenings',
      rows(
        'child ',
        state.claims.of(id).filter(({ kind }) => kind !== 'rung'),
      ),
    ),
    ...leanFiles(watch, claim),
    ...proseSection(watch, 'Descent', descentText(claim)),
    ...proseSection(watch, 'Definitions', core.definitions),
    ...proseSection(watch, 'Quantifier order', core.quantifiers),
    ...proseSection(watch, 'Conventions', core.conventions),
    ...proseSection(watch, 'What counts as a solution', core.solution),
    ...proseSection(watch, 'Known results', core.known),
    ...proseSection(watch, 'Known barriers', claim.barriers),
    ...proseSection(watch, 'Obstruction', claim.obstruction),
    ...proseSection(watch, 'Attempts that ended', proof ? '' : deadPlansText(claim)),
    ...section('Experiments, not refereed', experimentRows(watch, [claim])),
    ...section(
      'Calls',
      state.calls.of(id).map((call) => callLink(watch, call)),
    ),
  ];
}

export function claimPage(watch: Watch, id: string): Page {
  const claim = must(watch.state.claims, id);
  const title = `${id}: ${watch.math(claim.title)}`;
  return document(id, title, () => claimEntries(watch, claim), { claimId: id, source: () => coreText(claim) });
}

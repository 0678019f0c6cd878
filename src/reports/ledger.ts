import { notebookOf } from '../campaign/attack/notebook.ts';
import { idsUsedBy } from '../campaign/certification/dependencies.ts';
import type { Proof } from '../campaign/certification/model.ts';
import { reviewOf } from '../campaign/certification/review.ts';
import { PASSES } from '../campaign/limits.ts';
import { type Claim, depthOf, type Weakening } from '../campaign/model/claim.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { budgetState } from '../campaign/work/budget.ts';
import { paragraphs } from '../text/format.ts';
import { cardFile, claimFile, claimTexFile, MANIFEST_FILE } from './file-names.ts';
import { bullets, inline, minute, quoted, section, table } from './markdown.ts';
import { deadPlansOf, type Overview, remainingOf } from './overview.ts';
import { type Result, resultEntry, spentText } from './results.ts';

/** An older result keeps its count here, and its passes in its handoff. */
const RECENT_TALLIES = 12;

export function contractFile(state: State, claim: Claim | undefined): string {
  return !claim || claim.id === campaignOf(state).rootId ? 'conjecture.tex' : claimTexFile(claim);
}

export function tallyOf(state: State, proof: Proof): string {
  const { passes, cleanPasses } = reviewOf(state, proof);
  return paragraphs(
    `${proof.claimId}, proof ${proof.id}, bundle ${proof.hash}: ${cleanPasses}/${PASSES} clean, ${proof.status}`,
    table(
      ['Pass', 'Emphasis', 'Verdict', 'Model', 'Report'],
      passes.map((pass) => [pass.id, pass.label, pass.state, pass.model ?? '', pass.callId ?? '']),
    ),
  );
}

function established(result: Result): string {
  const { claim, proof } = result;
  return paragraphs(
    `### ${claim.id} ${claim.status.toUpperCase()}: ${inline(claim.title)}`,
    resultEntry(result),
    `Proof ${proof.id} in ${claimFile(claim, 'handoff.md')}; tally ${proof.referees.length}/${PASSES}; depth ${depthOf(claim)}; ${minute(claim.changedAt)}.`,
  );
}

function authorsOf(state: State, proof: Proof): string[] {
  const calls = proof.authors.flatMap((id) => state.calls.get(id) ?? []);
  return [...(proof.own ? ['the person'] : []), ...calls.map(({ id, role, model }) => `${role} ${id} (${model})`)];
}

export function provenanceOf(state: State, { claim, proof }: Result): string {
  const cycle = claim.attempts.find(({ number }) => number === proof.attempt)?.cycle;
  const cards = proof.cites.filter((id) => state.cards.get(id));
  return [
    `written by ${authorsOf(state, proof).join(', ')}`,
    `attempt ${proof.attempt}${cycle ? `, in its cycle ${cycle}` : ''}`,
    `revision ${proof.revision}`,
    cards.length > 0 ? `draws on the sources ${cards.join(', ')}` : 'cites no source card',
  ].join('; ');
}

export function fateOf(state: State, { attemptedAs, discarded }: Weakening): string {
  if (!attemptedAs) return discarded ? 'DISCARDED' : 'UNTRIED';
  const status = state.claims.get(attemptedAs)?.status;
  return `${status === 'frozen' ? 'PROVED' : status === 'refuted' ? 'REFUTED' : 'ATTEMPTED'} as ${attemptedAs}`;
}

/** A plan shrinks to one line a cycle after its death, or when its statement is no longer worked on. */
function deadPlanEntries(claim: Claim): string[] {
  const latest = claim.attempts.at(-1)?.cycle ?? 0;
  return deadPlansOf(claim).map(({ name, reason, cycle }) =>
    claim.status === 'open' && (cycle ?? latest) >= latest - 1
      ? `${inline(name, 300)}\n${quoted(reason)}`
      : `${inline(name, 160)}: ${inline(reason, 200)}`,
  );
}

function header({ state, target }: Overview, at: string): string {
  const campaign = campaignOf(state);
  return bullets([
    `Campaign: ${inline(campaign.name)} (${campaign.mode}${campaign.replay ? ', REPLAY' : ''}); outcome ${campaign.outcome}`,
    `Target: ${target?.id ?? 'none'}; depth ${target ? depthOf(target) : 0}; contract file ${contractFile(state, target)}`,
    `Cycle ${campaign.cycles}; session ${campaign.sessions}; date ${minute(at)}`,
    `Budget: ${budgetState(campaign)}, ${spentText(state)}`,
  ]);
}

function sections(overview: Overview, artifacts: string[]): [string, string][] {
  const { state, claims, results } = overview;
  const having = (status: string): Result[] => results.filter(({ claim }) => claim.status === status);
  const inReview = state.proofs.open().filter(({ status }) => status === 'in-review');
  const requests = state.requests.all();
  const wanted = (status: string): string =>
    bullets(requests.map((one) => one.status === status && `${inline(one.citation)} (for ${one.claimId})`));
  const withReason = (...statuses: string[]): string =>
    paragraphs(
      ...claims
        .filter(({ status }) => statuses.includes(status))
        .map(
          ({ id, status, reason, statement }) => `${id}, ${status}: ${inline(reason ?? '', 400)}\n${quoted(statement)}`,
        ),
    );
  const attempted = claims.filter((claim) => claim.attempts.length > 0 || claim.descent || claim.status !== 'open');
  const uses = ({ proof }: Result): string[] => idsUsedBy(proof);
  const blocked = [
    ...having('conditional').map(({ claim, conditions }) => `${claim.id} waits for ${conditions.join('; ')}`),
    ...requests.flatMap((one) =>
      one.status === 'queued' && one.deciding ? [`${one.claimId} waits for ${one.citation}`] : [],
    ),
  ];
  const superseded = (overview.target ? state.proofs.of(overview.target.id) : []).map((proof, index, all) => {
    const next = all[index + 1];
    return next?.attempt === proof.attempt && `${proof.id} (${proof.claimId}) is superseded by ${next.id}`;
  });
  return [
    ['ESTABLISHED', paragraphs(...having('frozen').map(established))],
    [
      'VERIFICATION TALLY',
      paragraphs(
        results.length > RECENT_TALLIES && 'The passes of earlier results are in their handoff files.',
        ...[...results.slice(-RECENT_TALLIES).map(({ proof }) => proof), ...inReview].map((one) => tallyOf(state, one)),
      ),
    ],
    ['CONDITIONAL', paragraphs(...having('conditional').map(established))],
    ['REFUTED', withReason('refuted')],
    ['RETRACTED AND SUSPENDED', withReason('retracted', 'suspended', 'superseded')],
    ['DEAD PLANS', paragraphs(...claims.flatMap(deadPlanEntries))],
    [
      'OPEN GAPS',
      remainingOf(overview)
        .map((gap, index) => `${index + 1}. ${gap}`)
        .join('\n'),
    ],
    [
      'KEPT LEMMAS (not refereed; each is, when a proof cites it)',
      bullets(
        claims
          .flatMap(({ id, status }) => (status === 'superseded' ? [] : state.lemmas.of(id)))
          .map((lemma) => !lemma.certifiedAs && `${lemma.id}, from ${lemma.claimId}: ${inline(lemma.statement, 600)}`),
      ),
    ],
    [
      'EXPERIMENTS (not refereed)',
      bullets(
        notebookOf(state, claims).map(
          ({ id, claimId, backing, finding }) => `${id}, on ${claimId} (${backing}): ${inline(finding, 600)}`,
        ),
      ),
    ],
    [
      'DEPENDENCY GRAPH',
      bullets(results.map((result) => `${result.claim.id} uses ${uses(result).join(', ') || 'nothing'}`)),
    ],
    ['PROVENANCE', bullets(results.map((result) => `${result.claim.id}: ${inline(provenanceOf(state, result))}`))],
    [
      'RETREAT LOG',
      table(
        ['Id', 'Depth', 'Statement', 'Parent', 'Axis', 'Outcome', 'Obstruction'],
        attempted.map((claim) => [
          claim.id,
          String(depthOf(claim)),
          claim.statement,
          claim.parentId ?? '',
          claim.descent?.axis ?? claim.kind,
          claim.status,
          claim.obstruction ?? '',
        ]),
      ),
    ],
    [
      'WEAKENING POOL',
      table(
        ['Id', 'Weakens', 'Status', 'Axis', 'Implies', 'Statement'],
        state.weakenings
          .all()
          .map((one) => [one.id, one.claimId, fateOf(state, one), one.axis, one.implies.join(', '), one.statement]),
      ),
    ],
    ['SOURCE LIBRARY', bullets(state.cards.all().map(({ id, citation }) => `${cardFile(id)}: ${inline(citation)}`))],
    ['SOURCE QUEUE', wanted('queued')],
    ['DECLINED', wanted('declined')],
    ['BLOCKED CLAIMS', bullets(blocked.map((line) => inline(line)))],
    [
      'MANIFEST',
      artifacts.length > 0
        ? paragraphs(`The newest; ${MANIFEST_FILE} lists all.`, bullets([...artifacts, ...superseded]))
        : '',
    ],
  ];
}

export function ledgerText(overview: Overview, artifacts: string[], at: string): string {
  // A reader looks for these two words, so nobody's text may put them anywhere else.
  const disarmed = (text: string): string => text.replace(/NEXT(\s+)ACTION/g, 'Next$1action');
  return `${paragraphs(
    '# LEDGER',
    disarmed(section('HEADER', header(overview, at))),
    `NEXT ACTION: ${disarmed(inline(nextAction(overview.state)))}`,
    ...sections(overview, artifacts).map(([heading, body]) => disarmed(section(heading, body))),
  )}\n`;
}

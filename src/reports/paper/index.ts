import { refuterReports } from '../../campaign/attack/briefing.ts';
import { dependentsOf } from '../../campaign/certification/dependencies.ts';
import { type Claim, depthOf, isCitable } from '../../campaign/model/claim.ts';
import { type Job, stepText, verdictOf } from '../../campaign/model/job.ts';
import type { RoleName } from '../../campaign/model/role.ts';
import { readLift } from '../../campaign/replies.ts';
import { citedWorks } from '../../campaign/sources/scout-report.ts';
import { campaignOf, jobsOf, type State } from '../../campaign/state.ts';
import { escaped } from '../../latex/paper/characters.ts';
import { paragraphs, plural } from '../../text/format.ts';
import { fateOf, provenanceOf } from '../ledger.ts';
import { deadPlansOf, type Overview, overviewOf } from '../overview.ts';
import { spentText, standingOfConjecture } from '../results.ts';
import { bibliographyLatex, worksCitedBy } from './bibliography.ts';
import { cardLatex, macrosFor, settingOf, titleLatex } from './claim-document.ts';
import {
  backingLatex,
  coreLatex,
  heading,
  lead,
  note,
  proofLatex,
  runIn,
  type ScriptPlacer,
  scriptsLatex,
  statementLatex,
  theoremLatex,
} from './parts.ts';
import type { Setter, TexDocument } from './typeset.ts';

function section(title: string, ...parts: (string | false | undefined)[]): string {
  const body = paragraphs(...parts);
  return body && `${heading('section', title)}\n${body}`;
}

function finished(state: State, role: RoleName, claim: Claim): Job[] {
  return jobsOf(state, role, claim.id).filter(({ status }) => status === 'done');
}

function conclusionOf(job: Job): string | undefined {
  const verdict = verdictOf(job);
  return verdict && stepText(verdict);
}

function resultsSection(set: Setter, { state, root, results }: Overview, place: ScriptPlacer): string {
  const { posed } = campaignOf(state);
  const isStated = results.some(({ claim }) => claim.id === root?.id);
  return section(
    'Results',
    root && coreLatex(set, root.core, settingOf(state)),
    root && (root.question ?? root.statement) !== posed && lead(set, 'The problem as posed.', posed),
    root && !isStated && statementLatex(set, 'conjecture', root),
    ...results.flatMap((result) => [theoremLatex(set, result, root?.core), proofLatex(set, result.proof, place)]),
    results.length === 0 && 'No statement has been certified.',
  );
}

/** Why one statement resisted, or nothing when it met no resistance. */
function resistance(set: Setter, state: State, claim: Claim): string {
  const dead = deadPlansOf(claim).flatMap(({ plan, reason }, index) => [
    lead(set, `Approach ${index + 1}.`, plan ?? 'A direct attempt, with no assigned plan.'),
    lead(set, 'Why it failed.', reason),
  ]);
  const searches = refuterReports(state, claim).text;
  const body = paragraphs(
    ...dead,
    lead(set, 'The diagnosed obstruction.', claim.obstruction),
    lead(set, 'The search for a counterexample.', searches),
    lead(set, 'Outcome.', claim.reason),
  );
  return (
    body &&
    paragraphs(
      lead(set, `${claim.kind === 'root' ? 'The conjecture' : claim.id} (${claim.status}).`, claim.statement),
      note(body),
    )
  );
}

function lifting(set: Setter, claim: Claim, job: Job): string {
  const { uses, targets } = readLift(job);
  const essential = uses.filter(({ cost }) => cost === 'ESSENTIAL');
  return paragraphs(
    lead(set, `Lifting ${claim.id}.`, conclusionOf(job)),
    note(
      ...essential.map((use) => lead(set, 'An essential use of its restriction.', use.text)),
      ...targets.map((next) => lead(set, 'The gap that remains.', stepText(next))),
    ),
  );
}

function barriers(set: Setter, { state, claims }: Overview): string {
  const obstacles = paragraphs(
    ...claims
      .filter((claim) => !isCitable(claim) && claim.status !== 'superseded')
      .map((claim) => resistance(set, state, claim)),
    ...claims.flatMap((claim) => finished(state, 'lifter', claim).map((job) => lifting(set, claim, job))),
  );
  const retreats = claims.flatMap((claim) => {
    if (!claim.descent) return [];
    const { axis, givesUp } = claim.descent;
    const name = `${claim.id} (depth ${depthOf(claim)}, from ${claim.parentId}): ${claim.status}.`;
    return [lead(set, name, `Axis: ${axis}.${givesUp && ` Gives up: ${givesUp}`}`)];
  });
  const untried = state.weakenings
    .all()
    .map((one) => fateOf(state, one) === 'UNTRIED' && lead(set, `${one.id}, weakening ${one.claimId}.`, one.statement));
  const part = (title: string, body: string): string => body && `${heading('subsection', title)}\n${body}`;
  const body = paragraphs(
    obstacles,
    part('Retreat log', paragraphs(...retreats)),
    part('Untried weakenings', paragraphs(...untried)),
  );
  return section(
    'Barrier note: what was tried, and where it stops',
    body && 'Nothing in this section has been refereed.',
    body,
  );
}

function sources(set: Setter, { state, claims }: Overview): string {
  const scouts = claims.flatMap((claim) => finished(state, 'scout', claim));
  const meanings = {
    READ: 'retrieved and read',
    RESTATED: 'known through a restatement',
    BLOCKED: 'could not be retrieved',
    MEMORY: "from a model's memory, unchecked",
  };
  const works = new Map(scouts.flatMap((job) => citedWorks(state, job)).map((work) => [work.citation, work]));
  const body = paragraphs(
    ...state.cards
      .all()
      .filter(({ id, imported }) => !imported || dependentsOf(state, id).length > 0)
      .map((card) => paragraphs(lead(set, `Card ${card.id}.`, card.citation), note(cardLatex(set, state, card)))),
    ...[...works.values()].map(({ citation, retrieval, address }) =>
      paragraphs(
        `${set(citation)}\\ \\textit{(${escaped(meanings[retrieval])})}${address ? ` ${set(`\`${address}\``)}` : ''}`,
      ),
    ),
    ...scouts.map((job) => job.proofId && lead(set, `Is the technique of ${job.claimId} known?`, conclusionOf(job))),
  );
  return section('Sources', body || 'No source was read.');
}

function contributions({ state, claims, results }: Overview): string {
  const { callsFinished, replay } = campaignOf(state);
  const answers = state.gates.all().filter(({ answer }) => answer?.by === 'person');
  const hints = state.hints.all();
  const models = state.spending.of('model').map(({ name, calls }) => `${name} (${plural(calls, 'call')})`);
  const read = claims.filter(({ readByPerson }) => readByPerson).map(({ id }) => id);
  return section(
    'Who contributed what',
    escaped(
      `Language models made ${plural(callsFinished, 'call')}${models.length > 0 ? `: ${models.join(', ')}` : ''}. ` +
        `They cost ${spentText(state)}. Belay kept the books and assembled this text; it wrote none of the mathematics. ` +
        `${replay ? 'The campaign replayed a recording. ' : ''}` +
        `The person posed the problem, answered ${plural(answers.length, 'gate')}, gave ${plural(hints.length, 'hint')}, ` +
        `and marked ${read.join(', ') || 'no proof'} as read. The campaign's log holds every prompt and reply.`,
    ),
    ...results.map(
      (result) => `${runIn(result.claim.id)}${escaped(provenanceOf(state, result))}. ${backingLatex(result)}`,
    ),
    'Only a person can answer for the correctness and the attribution of what is written here.',
  );
}

/** The write-up. While the conjecture survives, it is the barrier note. */
export function paperDocument(state: State): TexDocument {
  const overview = overviewOf(state);
  const { name, outcome } = campaignOf(state);
  const { results } = overview;
  const isResolved = results.some(({ limit }) => !limit);
  const kind = isResolved || outcome !== 'open' ? 'A write-up' : 'Partial results and a barrier note';
  const summary =
    `${standingOfConjecture(state, results)} This text gives ${plural(results.length, 'certified statement')}, each with ` +
    'its proof exactly as it was refereed. Certified means that five separate passes by language models left no finding ' +
    'standing. That is evidence, not a guarantee; the appendix says what else backs each statement.';
  const works = worksCitedBy(state, results);
  const body = (set: Setter): string => {
    const scripts: string[] = [];
    const toAppendix: ScriptPlacer = (runs) => {
      const label = `script:${scripts.length + 1}`;
      scripts.push(`\\subsection{A computation}\\label{${label}}\n${scriptsLatex(runs)}`);
      return `The script and its output are in Appendix~\\ref{${label}}.`;
    };
    return paragraphs(
      titleLatex(set, name, `${kind}, made with Belay`),
      `\\begin{abstract}\n${escaped(summary)}\n\\end{abstract}`,
      resultsSection(set, overview, toAppendix),
      bibliographyLatex(set, works),
      '\\appendix',
      section('Scripts', ...scripts),
      !isResolved && barriers(set, overview),
      sources(set, overview),
      contributions(overview),
    );
  };
  return { macros: macrosFor(state, results), labels: results.map(({ claim }) => claim.id), works, body };
}

import { conversationBefore, standingText } from '../campaign/ask/standing.ts';
import { descentText, refuterReports } from '../campaign/attack/briefing.ts';
import { lineageOf } from '../campaign/attack/family.ts';
import { citedResult, inert, stepsMarkup } from '../campaign/certification/bundle.ts';
import { coreText } from '../campaign/contract/core.ts';
import { citableIdsIn } from '../campaign/ids.ts';
import { type Claim, isCitable } from '../campaign/model/claim.ts';
import type { Job, Material } from '../campaign/model/job.ts';
import { stallText } from '../campaign/retreat/stall.ts';
import { isUsable } from '../campaign/sources/model.ts';
import { scoutReport } from '../campaign/sources/scout-report.ts';
import { campaignOf, jobsOf, must, type State } from '../campaign/state.ts';
import { oneLine, paragraphs, titled } from '../text/format.ts';
import { importedResults } from './imported.ts';
import { ledgerFor } from './ledger.ts';

/** What a role is shown stays bounded as the campaign grows: the newest, and whatever is named by id. */
const RECENT = { results: 20, cards: 12, hints: 6, declined: 20, pool: 30 };

interface Scene {
  state: State;
  job: Job;
  claim: Claim;
}

interface Kind {
  heading: string;
  /** Without it, the material is what the job was given. */
  render?: (scene: Scene) => Material;
  /** Belay wrote its markup, and made the text inside inert. */
  isMarkup?: boolean;
}

function rootOf(state: State): Claim {
  return must(state.claims, campaignOf(state).rootId);
}

export function hintsFor({ state, claim }: Scene): string[] {
  return [
    ...state.hints.of('').slice(-RECENT.hints),
    ...lineageOf(state, claim)
      .flatMap(({ id }) => state.hints.of(id))
      .slice(-RECENT.hints),
  ].map(({ text }) => text);
}

function idsNamedIn(scene: Scene): Set<string> {
  const texts = [scene.claim.statement, ...hintsFor(scene), ...Object.values(scene.job.given).map(({ text }) => text)];
  return new Set(texts.flatMap(citableIdsIn));
}

function recentOrNamed<Row extends { id: string }>(scene: Scene, rows: Row[], count: number): Row[] {
  const named = idsNamedIn(scene);
  return rows.filter((row, index) => index >= rows.length - count || named.has(row.id));
}

function posed({ state, claim }: Scene): Material {
  const { context, sourceName } = campaignOf(state);
  const parent = state.claims.get(claim.parentId ?? '');
  const setting = parent
    ? titled('## THE CONTRACT THAT IT WEAKENS\n', coreText(parent).replaceAll('## ', '### '))
    : titled(`## WHAT ITS FILE (${sourceName}) SETS AROUND IT`, context);
  return {
    text: paragraphs(titled('## STATEMENT', claim.statement), setting, titled('## DESCENT', descentText(claim))),
    ids: [claim.id],
  };
}

function briefing(scene: Scene): Material {
  const { state, claim } = scene;
  const root = rootOf(state);
  const declined = state.requests.all().filter(({ status }) => status === 'declined');
  return {
    text: paragraphs(
      claim.id !== root.id && titled('## THE CONJECTURE BEHIND IT (not your task)', root.statement),
      titled('## DESCENT', descentText(claim)),
      titled('## KNOWN BARRIERS', claim.barriers || root.barriers),
      titled('## HINTS FROM THE MATHEMATICIAN', paragraphs(...hintsFor(scene))),
      titled(
        '## DECLINED SOURCES (never ask again)',
        declined
          .slice(-RECENT.declined)
          .map(({ citation }) => citation)
          .join('\n'),
      ),
    ),
  };
}

function frozen(scene: Scene): Material {
  const { state, claim } = scene;
  const citable = state.claims.all().filter((other) => isCitable(other) && !other.challenge && other.id !== claim.id);
  const shown = recentOrNamed(
    scene,
    citable.sort((a, b) => a.changedAt.localeCompare(b.changedAt)),
    RECENT.results,
  );
  const note = (result: Claim): string =>
    result.status === 'conditional' ? '\n(Conditional: whatever cites it is conditional too.)' : '';
  const imported = importedResults(state, claim, idsNamedIn(scene));
  return {
    text: paragraphs(imported.text, ...shown.map((result) => citedResult(result, claim) + note(result))),
    ids: [...(imported.ids ?? []), ...shown.map(({ id }) => id)],
  };
}

function cards(scene: Scene): Material {
  const shown = recentOrNamed(
    scene,
    scene.state.cards.all().filter((card) => isUsable(card) && !card.imported?.result),
    RECENT.cards,
  );
  return { text: paragraphs(...shown.map(({ id, text }) => `### ${id}\n${text}`)), ids: shown.map(({ id }) => id) };
}

function scout({ state, claim }: Scene): Material {
  const job = [claim, rootOf(state)]
    .flatMap(({ id }) => jobsOf(state, 'scout', id))
    .find(({ status }) => status === 'done');
  return job ? { text: scoutReport(state, job), ids: job.steps.map(({ id }) => id) } : { text: '' };
}

function pool({ state, claim }: Scene): Material {
  const lines = state.weakenings.last(RECENT.pool).map((one) => {
    const fate = one.attemptedAs
      ? `tried as ${one.attemptedAs}, ${must(state.claims, one.attemptedAs).status}`
      : one.discarded
        ? 'discarded'
        : 'untried';
    return `${one.id} (weakens ${one.claimId}; ${one.axis}; ${fate}): ${oneLine(one.statement, 600)}`;
  });
  return {
    text: paragraphs(
      lines.join('\n') || 'The pool is empty.',
      titled('The four tests of a stall:', stallText(state, claim)),
    ),
  };
}

function parent({ state, claim }: Scene): Material {
  const above = must(state.claims, claim.parentId ?? campaignOf(state).rootId);
  return {
    text: paragraphs(coreText(above), titled('## ITS DIAGNOSED OBSTRUCTION', above.obstruction)),
    ids: [above.id],
  };
}

function proofMaterial({ state, job }: Scene, whole: boolean): Material {
  const proof = state.proofs.get(job.proofId ?? '');
  if (!proof) return { text: '' };
  const origins = proof.steps.flatMap((step) => step.origins);
  return whole
    ? { text: proof.bundle, ids: [proof.id, ...proof.cites, ...origins] }
    : { text: stepsMarkup(proof.steps), ids: [proof.id, ...origins] };
}

const MATERIALS = {
  posed: { heading: 'THE PROBLEM AS POSED', render: posed },
  contract: { heading: 'CONTRACT', render: ({ claim }) => ({ text: coreText(claim), ids: [claim.id] }) },
  briefing: { heading: 'BRIEFING', render: briefing },
  frozen: { heading: 'FROZEN RESULTS (cite them by id; their proofs are not shown)', render: frozen },
  cards: { heading: 'SOURCE CARDS (cite them by id)', render: cards },
  scout: { heading: "THE SCOUT'S REPORT", render: scout },
  refuter: { heading: "THE REFUTER'S REPORT", render: ({ state, claim }) => refuterReports(state, claim) },
  ledger: { heading: 'LEDGER', render: ({ state, claim }) => ledgerFor(state, claim) },
  standing: { heading: 'THE LEDGER: WHERE THINGS STAND', render: ({ state }) => ({ text: standingText(state) }) },
  conversation: {
    heading: 'YOUR CONVERSATION SO FAR',
    render: ({ state, job }) => ({ text: conversationBefore(state, job) }),
  },
  pool: { heading: 'THE WEAKENING POOL', render: pool },
  parent: { heading: 'THE PARENT CONTRACT', render: parent },
  bundle: { heading: '', render: (scene) => proofMaterial(scene, true), isMarkup: true },
  proof: { heading: 'THE PROOF', render: (scene) => proofMaterial(scene, false), isMarkup: true },
  findings: { heading: 'FINDINGS', isMarkup: true },
  sketch: { heading: 'THE SKETCH, AND YOUR PART IN IT', isMarkup: true },
  plan: { heading: 'YOUR ASSIGNED PLAN' },
  note: { heading: 'FROM THE MATHEMATICIAN' },
  report: { heading: "THE EXTERNAL REFEREE'S REPORT" },
  requests: { heading: 'OPEN SOURCE REQUESTS' },
  problems: { heading: 'THE PROBLEMS' },
  document: { heading: 'THE DOCUMENT' },
  assumption: { heading: 'THE ASSUMPTION, IN THE STEP THAT MAKES IT' },
  evidence: { heading: 'THE CARD OR RESULT' },
  results: { heading: 'THE PARTIAL RESULTS' },
  lean: { heading: 'LEAN' },
  task: { heading: 'YOUR TASK' },
  steps: { heading: 'STEPS', isMarkup: true },
} satisfies Record<string, Kind>;

export type MaterialKind = keyof typeof MATERIALS;

export function renderMaterial(name: MaterialKind, scene: Scene): Material {
  const { heading, render, isMarkup }: Kind = MATERIALS[name];
  const { text, ids } = render?.(scene) ?? scene.job.given[name] ?? { text: '' };
  const body = isMarkup ? text : inert(text);
  return { text: heading ? titled(`# ${heading}\n`, body) : body, ids };
}

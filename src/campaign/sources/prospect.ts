import { paragraphs, titled } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Agenda } from '../agenda.ts';

import type { Posed } from '../model/campaign.ts';
import type { Job } from '../model/job.ts';
import { readProblems, readRanking } from '../replies.ts';
import type { State } from '../state.ts';
import type { SourceDocument } from './model.ts';

export interface Prospect {
  title: string;
  statement: string;
  /** The paper's own words, checked against it. */
  quote: string;
  source: string;
  known: string;
  fit?: string;
  reasons?: string;
}

/** How a campaign on the problem begins. */
export function prospectOrigin({ title, statement, quote, source }: Prospect): Posed {
  const context = titled('The paper poses it in these words:', quote);
  return { name: title, posed: statement, context, macros: '', sourceName: source };
}

const paperKey = (document: SourceDocument): string => `prospector/${shortHash(document.text)}`;

/** The problems in every paper, once all have been read. */
function problemsIn(state: State): Prospect[] | undefined {
  const papers = state.documents.all().map((document) => ({ document, job: state.jobs.get(paperKey(document)) }));
  if (papers.some(({ job }) => job?.status !== 'done')) return undefined;
  return papers.flatMap(({ document, job }) =>
    readProblems(job as Job).map(({ argument, ...problem }) => ({
      ...problem,
      source: document.name,
      known: argument,
    })),
  );
}

function listing(problems: Prospect[]): string {
  return paragraphs(
    ...problems.map(({ title, statement, known }, index) =>
      paragraphs(`## Q${index + 1}: ${title}`, statement, titled('Known:', known)),
    ),
  );
}

const rankingKey = (problems: Prospect[]): string => `portfolio/${shortHash(listing(problems))}`;

/** One Prospector for each paper, side by side, and then one ranking of all that they found. */
export function prospect(agenda: Agenda): void {
  const claimId = agenda.campaign.rootId;
  for (const document of agenda.state.documents.all()) {
    const given = (): { document: { text: string } } => ({ document: { text: document.text } });
    agenda.job({
      key: paperKey(document),
      role: 'prospector',
      label: `Find the open problems in ${document.name}`,
      claimId,
      given,
    });
  }
  const problems = problemsIn(agenda.state);
  if (!problems?.length) return;
  agenda.job({
    key: rankingKey(problems),
    role: 'portfolio',
    label: 'Rank the problems',
    claimId,
    given: () => ({ problems: { text: listing(problems) } }),
  });
}

/** Best first, or nothing while the work is unfinished. A problem that the ranking left out comes last, unranked. */
export function rankedProspects(state: State): Prospect[] | undefined {
  const problems = problemsIn(state);
  if (!problems?.length) return problems;
  const job = state.jobs.get(rankingKey(problems));
  if (job?.status !== 'done') return undefined;
  const ranked = new Map<Prospect, Prospect>();
  for (const { place, ...judgement } of readRanking(job)) {
    const problem = problems[place];
    if (problem && !ranked.has(problem)) ranked.set(problem, { ...problem, ...judgement });
  }
  return [...ranked.values(), ...problems.filter((problem) => !ranked.has(problem))];
}

import { oneLine, paragraphs, titled } from '../../text/format.ts';
import type { Agenda, GatePage, Offer } from '../agenda.ts';
import { descentText } from '../attack/briefing.ts';
import { claimKey } from '../ids.ts';
import type { Claim } from '../model/claim.ts';
import { isYes, type Job, partsOf, type ReplyStep, stepText } from '../model/job.ts';
import { coreText, FULL_PROOF, parseCore } from './core.ts';

function partText(job: Job, part: string): string {
  return paragraphs(...partsOf(job, part).map(stepText));
}

function contractPage({ campaign }: Agenda, claim: Claim, job: Job): GatePage<'contract'> {
  const readings = partsOf(job, 'reading');
  const sound = readings.filter((reading) => !isYes(reading, 'degenerate'));
  const traps = readings.filter((reading) => isYes(reading, 'degenerate'));
  const shared = {
    definitions: paragraphs(campaign.macros && titled('LaTeX macros:', campaign.macros), partText(job, 'definitions')),
    conventions: partText(job, 'conventions'),
    solution: partText(job, 'solution') || FULL_PROOF,
    known: partText(job, 'known'),
  };
  const titleOf = (reading: ReplyStep): string => oneLine(reading.extra.title ?? reading.statement, 90);
  const favourite = Math.max(
    0,
    sound.findIndex((reading) => isYes(reading, 'recommended')),
  );
  return {
    kind: 'contract',
    claimId: claim.id,
    question:
      sound.length > 1
        ? `Which of ${sound.length} readings of ${claim.id} do you mean?`
        : `Is this the Contract for ${claim.id}?`,
    evidence: [
      { heading: 'As posed', text: claim.statement },
      ...sound.map((reading, index) => ({
        heading: `Reading ${index + 1}: ${titleOf(reading)}`,
        text: paragraphs(
          reading.statement,
          titled('Quantifiers:', reading.argument),
          titled('Why:', reading.extra.note),
        ),
      })),
      ...traps.map((reading) => ({
        heading: `Degenerate, not offered: ${titleOf(reading)}`,
        text: paragraphs(reading.statement, reading.extra.note ?? reading.argument),
      })),
      { heading: 'Definitions', text: shared.definitions },
      { heading: 'Conventions', text: shared.conventions },
      { heading: 'What counts as a solution', text: shared.solution },
      { heading: 'Known results: referees will accept these without proof', text: shared.known },
      { heading: 'Known barriers: referees never see these', text: partText(job, 'barriers') },
      { heading: 'Descent', text: descentText(claim) },
    ].filter(({ text }) => text),
    choices: [
      ...sound.map(
        (reading, index): Offer<'contract'> => ({
          id: `reading-${index + 1}`,
          label: `Approve: ${titleOf(reading)}`,
          draft: coreText({ statement: reading.statement, core: { ...shared, quantifiers: reading.argument } }),
          leadsTo: ['scout', 'refuter', 'planner'],
        }),
      ),
      { id: 'redraft', label: 'None of these: draft it again', needsNote: 'what to change', leadsTo: ['drafter'] },
    ],
    recommended: sound.length > 0 ? `reading-${favourite + 1}` : 'redraft',
  };
}

/** Whether the person has approved a Contract for the claim. Until then, it drafts one and asks. */
export function pinContract(agenda: Agenda, claim: Claim): boolean {
  const notes: string[] = [];
  while (!claim.pinned) {
    const key = `${claimKey(claim)}/draft-${notes.length + 1}`;
    const job = agenda.job({
      key: `drafter/${key}`,
      role: 'drafter',
      label: `Draft the Contract of ${claim.id}`,
      claimId: claim.id,
      given: () => ({ note: { text: paragraphs(...notes) } }),
    });
    if (!job) return false;
    const page = contractPage(agenda, claim, job);
    const answer = agenda.gate(`contract/${key}`, () => page);
    if (!answer) return false;
    const draft = page.choices.find(({ id }) => id === answer.choice)?.draft;
    if (draft) {
      const barriers = paragraphs(partText(job, 'barriers'), titled('From the person:', answer.note));
      agenda.record({ type: 'claim_pinned', id: claim.id, ...parseCore(answer.edited ?? draft), barriers });
      return false;
    }
    notes.push(answer.note);
  }
  return true;
}

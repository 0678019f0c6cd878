import { paragraphs, titled } from '../../text/format.ts';
import type { Agenda, GatePage, Offer } from '../agenda.ts';
import { descentText } from '../attack/briefing.ts';
import { isDirect, strategyOf } from '../attack/progress.ts';
import { claimKey } from '../ids.ts';
import { ONE_RUNG } from '../ladder/rungs.ts';
import type { Claim } from '../model/claim.ts';
import type { Job } from '../model/job.ts';
import { readContract } from '../replies.ts';
import { coreText, FULL_PROOF, parseCore } from './core.ts';

function contractPage({ campaign }: Agenda, claim: Claim, job: Job): GatePage<'contract'> {
  const { readings, barriers, definitions, conventions, solution, known } = readContract(job);
  const sound = readings.filter(({ degenerate }) => !degenerate);
  const traps = readings.filter(({ degenerate }) => degenerate);
  const shared = {
    definitions: paragraphs(titled('LaTeX macros:', campaign.macros), definitions),
    conventions,
    solution: solution || FULL_PROOF,
    known,
  };
  const favourite = Math.max(
    0,
    sound.findIndex(({ recommended }) => recommended),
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
        heading: `Reading ${index + 1}: ${reading.title}`,
        text: paragraphs(reading.statement, titled('Quantifiers:', reading.argument), titled('Why:', reading.note)),
      })),
      ...traps.map((reading) => ({
        heading: `Degenerate, not offered: ${reading.title}`,
        text: paragraphs(reading.statement, reading.note || reading.argument),
      })),
      { heading: 'Definitions', text: shared.definitions },
      { heading: 'Conventions', text: shared.conventions },
      { heading: 'What counts as a solution', text: shared.solution },
      { heading: 'Known results: referees will accept these without proof', text: shared.known },
      { heading: 'Known barriers: referees never see these', text: barriers },
      { heading: 'Descent', text: descentText(claim) },
    ].filter(({ text }) => text),
    choices: [
      ...sound.map(
        (reading, index): Offer<'contract'> => ({
          id: `reading-${index + 1}`,
          label: `Approve: ${reading.title}`,
          draft: coreText({ statement: reading.statement, core: { ...shared, quantifiers: reading.argument } }),
          leadsTo:
            isDirect(campaign, claim) && strategyOf(campaign).direct
              ? ['scout', ...ONE_RUNG]
              : ['scout', 'refuter', 'planner'],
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
      const barriers = paragraphs(readContract(job).barriers, titled('From the person:', answer.note));
      agenda.record({ type: 'claim_pinned', id: claim.id, ...parseCore(answer.edited ?? draft), barriers });
      return false;
    }
    notes.push(answer.note);
  }
  return true;
}

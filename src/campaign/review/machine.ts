import { oneLine, paragraphs, plural } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { findingsForTriage } from '../certification/findings.ts';
import { gateFor } from '../state.ts';
import { certifyTargets } from './certify.ts';
import { currentPaper, dismissalEvents } from './commands.ts';
import { findingsIn } from './findings.ts';
import { closing, hearingOf, refereeKey } from './hearing.ts';
import type { Portion } from './model.ts';
import { textAt } from './request.ts';

function referee(agenda: Agenda, portion: Portion): void {
  const { state, campaign } = agenda;
  const about = { claimId: campaign.rootId, portionId: portion.id };
  const hearing = hearingOf(state, portion);
  if (!hearing) {
    agenda.job({ key: refereeKey(portion), role: 'verifier', label: `Referee part ${portion.id}`, ...about });
    return;
  }
  for (const { key, findings } of hearing.asks) {
    const label = `Triage ${plural(findings.length, 'finding')} in part ${portion.id}`;
    agenda.job({ key, role: 'triage', label, ...about, given: () => ({ findings: findingsForTriage(findings) }) });
  }
  const closed = agenda.change ? undefined : closing(state, portion, hearing);
  if (closed) agenda.record(closed);
}

/** Where two Triages differ, or one cannot decide, the person does. */
function askPerson(agenda: Agenda): void {
  const { state } = agenda;
  const paper = currentPaper(state);
  for (const finding of [...findingsIn(state, paper).values()].flat()) {
    if (finding.standing !== 'escalated') continue;
    const { id, item, quote, report, rulings, gateKey } = finding;
    const answer = agenda.gate(gateKey, () => ({
      kind: 'finding',
      question: `Triage did not settle the finding ${id} against ${item.label}. Does it stand?`,
      evidence: [
        { heading: 'The finding', text: paragraphs(quote && `At “${oneLine(quote)}”`, report) },
        ...rulings.map((text, index) => ({ heading: `Triage ${index + 1}`, text })),
        { heading: item.name, text: paragraphs(...[item, ...item.proofs].map((span) => textAt(paper, span))) },
      ],
      choices: [
        { id: 'uphold', label: 'It stands: the paper must change' },
        { id: 'dismiss', label: 'It is mistaken or harmless' },
      ],
      recommended: 'uphold',
    }));
    if (answer?.choice === 'dismiss')
      agenda.record(...dismissalEvents(state, id, answer.note || 'No reason was given.'));
  }
}

export function reviewPaper(agenda: Agenda): void {
  const { state } = agenda;
  const portions = state.portions.open();
  for (const portion of portions) if (portion.status === 'open') referee(agenda, portion);
  const [edition] = state.editions.last(1);
  if (edition?.targets.length) certifyTargets(agenda, edition.paper, edition.targets);
  const keys = new Set(edition?.keys);
  const mayAsk = portions
    .flatMap(({ findings }) => findings)
    .filter((finding) => finding.standing === 'escalated' && finding.keys.some((key) => keys.has(key)))
    .some(({ gateKey }) => gateFor(state, gateKey)?.answer?.choice !== 'uphold');
  if (mayAsk) askPerson(agenda);
}

import type { FindingClass, Proof, ProofStep } from '../../campaign/certification/model.ts';
import { type Pass, reviewOf } from '../../campaign/certification/review.ts';
import { distinctFindings, type RuledFinding, standingWord } from '../../campaign/certification/rulings.ts';
import { PASSES } from '../../campaign/limits.ts';
import { stepText } from '../../campaign/model/job.ts';
import { gateFor, must } from '../../campaign/state.ts';
import { idPrefix } from '../../record/graph.ts';
import { paragraphs, plural } from '../../text/format.ts';
import { locateQuote } from '../../text/quotation.ts';
import { type Line, retone, span, textOf } from '../draw/lines.ts';
import type { Tone } from '../draw/look.ts';
import type { Entry, Page } from '../page.ts';
import type { Watch } from '../watch.ts';
import { explanations, proofName, usedRows } from './claim.ts';
import { callLink } from './lists.ts';
import {
  document,
  dotted,
  GAP,
  gist,
  heading,
  link,
  orElse,
  prose,
  proseSection,
  remark,
  section,
  verbatim,
} from './parts.ts';
import { PASS_SIGNS, passRow, signSpan } from './signs.ts';

const STANDING_TONES: Record<RuledFinding['standing'], Tone> = {
  upheld: 'bad',
  dismissed: 'dim',
  assumed: 'urgent',
  pending: 'urgent',
  escalated: 'urgent',
  'needs-source': 'urgent',
};

const classOf = (letter: FindingClass): string => `class ${letter}`;

function findingLink(watch: Watch, proof: Proof, ruled: RuledFinding): Entry {
  const { finding, standing } = ruled;
  const label = span(`${dotted(finding.id, classOf(finding.class), standingWord(ruled))}: `, STANDING_TONES[standing]);
  return link({ page: 'finding', proofId: proof.id, id: finding.id }, [label, gist(watch, finding.text)], {
    clip: false,
  });
}

function passLink(proof: Proof, pass: Pass): Entry {
  const notes = dotted(
    pass.findings.length > 0 && plural(pass.findings.length, 'finding'),
    pass.voids > 0 && `${pass.voids} void`,
    pass.model,
  );
  return link({ page: 'pass', proofId: proof.id, id: pass.id }, [...passRow(pass).text, span(`  ${notes}`, 'dim')]);
}

function underlined(watch: Watch, line: Line, quote: string): Line {
  const place = locateQuote(textOf(line), span(watch.math(quote)).text);
  return place ? retone(line, 'quoted', place.start, place.end) : line;
}

/** A step, with each finding under the paragraph that it quotes. A paragraph is rendered whole, since a quotation may cut a formula. */
function stepEntries(
  watch: Watch,
  step: ProofStep,
  findings: RuledFinding[],
  under: (ruled: RuledFinding) => Entry[],
): Entry[] {
  const text = stepText(step);
  const places = findings.map((ruled) => ({ ruled, start: 0, end: 0, ...locateQuote(text, ruled.finding.quote) }));
  const body = [...text.matchAll(/(?:.+\n?)+/g)].flatMap(({ 0: paragraph, index }, number): Entry[] => {
    const end = index + paragraph.length;
    const quoting = places.filter((place) => place.start < end && place.end > index);
    const entries = prose(watch, paragraph.trimEnd()).map((entry) => ({
      ...entry,
      text: quoting.reduce(
        (line, { ruled }) => underlined(watch, line, ruled.finding.quote),
        index < step.statement.length ? retone(entry.text, 'bold') : entry.text,
      ),
    }));
    const gap = number > 0 && index > step.statement.length + 2 ? [GAP] : [];
    return [...gap, ...entries, ...quoting.flatMap((place) => (place.end <= end ? under(place.ruled) : []))];
  });
  const about = dotted(
    step.kind === 'verdict' ? 'conclusion' : step.kind,
    !step.proved && 'not proved',
    step.uses.length > 0 && `uses ${step.uses.join(', ')}`,
  );
  const runs = (step.runs ?? []).flatMap(({ script, output }) => [
    remark('Script', 'bold'),
    ...verbatim(script, 'dim'),
    remark('Its output, as Belay captured it', 'bold'),
    ...verbatim(output),
  ]);
  return [GAP, heading(`Step ${step.id}`, [span(about, 'dim')]), ...body, ...runs];
}

function stepQuoted(proof: Proof, { finding }: RuledFinding): ProofStep | undefined {
  return finding.quote ? proof.steps.find((step) => locateQuote(stepText(step), finding.quote)) : undefined;
}

export function proofText({ steps }: Proof): string {
  return `${paragraphs(...steps.map((step) => `Step ${step.id}. ${stepText(step)}`))}\n`;
}

export function revisedFrom(watch: Watch, proof: Proof): Proof | undefined {
  return watch.state.proofs
    .of(proof.claimId)
    .find(({ attempt, revision }) => attempt === proof.attempt && revision === proof.revision - 1);
}

function proofEntries(watch: Watch, proof: Proof): Entry[] {
  const { id } = proof;
  const claim = must(watch.state.claims, proof.claimId);
  const { passes, findings: all, cleanPasses, assumptions } = reviewOf(watch.state, proof);
  const repeats = new Map(distinctFindings(all).map(([first, ...rest]) => [first, rest]));
  const findings = [...repeats.keys()];
  const homes = new Map(findings.map((ruled) => [ruled, stepQuoted(proof, ruled)]));
  const at = (step?: ProofStep): RuledFinding[] => findings.filter((ruled) => homes.get(ruled) === step);
  const under = (ruled: RuledFinding): Entry[] => {
    const others = (repeats.get(ruled) ?? []).map(({ finding }) => finding.id);
    const again = others.length > 0 ? [remark(`  Also raised as ${others.join(', ')}; open it for their words.`)] : [];
    return [findingLink(watch, proof, ruled), ...again];
  };
  return [
    ...prose(watch, claim.statement),
    ...section(
      'Stopped by the free checks',
      proof.defects.map((defect) => remark(defect, 'bad')),
    ),
    ...section(
      `Referees: ${cleanPasses} of ${PASSES} clean`,
      passes.map((pass) => passLink(proof, pass)),
    ),
    ...section('Findings that quote no place in the proof', at(undefined).flatMap(under)),
    ...section(
      'Taken on trust',
      assumptions.map(({ id: name, reference }) =>
        remark(dotted(reference, proof.discharged[name] && `given by ${proof.discharged[name]}`), 'urgent'),
      ),
    ),
    ...proof.steps.flatMap((step) => stepEntries(watch, step, at(step), under)),
    ...explanations(watch, claim),
    ...section('Uses', usedRows(watch, proof)),
    ...section('More', [
      ...(revisedFrom(watch, proof) ? [link({ page: 'diff', id }, [span('What this revision changed')])] : []),
      link({ page: 'bundle', id }, [span(`The bundle, exactly as the referees saw it (${proof.hash})`)]),
    ]),
  ];
}

export function subjectOf(proof: Proof): Partial<Page> {
  return { claimId: proof.claimId, stepId: proof.steps.at(-1)?.origins.at(-1) };
}

export function proofPage(watch: Watch, id: string): Page {
  const proof = must(watch.state.proofs, id);
  const title = dotted(`Proof of ${proof.claimId}`, proofName(proof), proof.status);
  return document('Proof', title, () => proofEntries(watch, proof), {
    ...subjectOf(proof),
    source: () => proofText(proof),
  });
}

export function bundlePage(watch: Watch, id: string): Page {
  const proof = must(watch.state.proofs, id);
  return document('Bundle', `Bundle ${proof.hash}`, () => verbatim(proof.bundle), {
    ...subjectOf(proof),
    source: () => proof.bundle,
  });
}

function callLinks(watch: Watch, ids: (string | undefined)[]): Entry[] {
  return [...new Set(ids)].flatMap((id) => watch.state.calls.get(id ?? '') ?? []).map((call) => callLink(watch, call));
}

export function passPage(watch: Watch, proofId: string, id: string): Page {
  const proof = must(watch.state.proofs, proofId);
  const review = reviewOf(watch.state, proof);
  const pass = review.passes.find((one) => one.id === id);
  if (!pass) return document(`Pass ${id}`, `Pass ${id}`, () => [remark('An external verdict has taken its place.')]);
  const jobs = pass.jobKeys.flatMap((key) => watch.state.jobs.get(key) ?? []);
  const verdicts = jobs.flatMap(({ steps }) => steps.filter(({ kind }) => kind === 'verdict'));
  const findings = review.findings.filter(({ finding }) => pass.findings.some((own) => own.id === finding.id));
  const look = PASS_SIGNS[pass.state];
  const entries = (): Entry[] => [
    { text: [signSpan(look), span(` ${look[2]}`, look[1]), span(pass.model ? `  by ${pass.model}` : '', 'dim')] },
    ...section(
      'Findings',
      orElse(
        findings.map((ruled) => findingLink(watch, proof, ruled)),
        pass.finished ? 'None.' : 'None yet.',
      ),
    ),
    ...proseSection(watch, 'What the referee says that it proves', pass.proves),
    ...proseSection(watch, 'Let pass as textbook, with no check', pass.textbook),
    ...proseSection(watch, 'Report', pass.external?.text ?? paragraphs(...verdicts.map(({ argument }) => argument))),
    ...section(
      'Prompt and reply',
      callLinks(watch, [...jobs.flatMap(({ turns }) => turns.map(({ callId }) => callId)), pass.callId]),
    ),
  ];
  return document(`Pass ${id}`, `Pass ${id} on ${proof.claimId}: ${pass.label}`, entries, subjectOf(proof));
}

export function findingPage(watch: Watch, proofId: string, id: string): Page {
  const proof = must(watch.state.proofs, proofId);
  const { findings } = reviewOf(watch.state, proof);
  const ruled = findings.find(({ finding }) => finding.id === id);
  if (!ruled) return document(id, id, () => [remark('This finding is no longer part of the review.')]);
  const { finding, opinions, standing, byPerson } = ruled;
  const [step, gate] = [stepQuoted(proof, ruled), gateFor(watch.state, ruled.gateKey)];
  const entries = (): Entry[] => [
    remark(
      dotted(byPerson ? `${standing}, by you` : standingWord(ruled), finding.note && `from: ${finding.note}`),
      STANDING_TONES[standing],
    ),
    ...proseSection(watch, 'It quotes', finding.quote),
    ...proseSection(watch, 'The finding', finding.text),
    ...opinions.flatMap(({ outcome, reason, local }, index) =>
      proseSection(watch, `Triage ${index + 1}: ${outcome}${local ? ', local' : ''}`, reason || 'No reason was given.'),
    ),
    ...section(
      'Also raised',
      findings
        .filter((other) => other !== ruled && ruled.group.some((member) => member.id === other.finding.id))
        .map((other) => findingLink(watch, proof, other)),
    ),
    ...section(
      'Your decision',
      gate
        ? [link({ page: 'gate', id: gate.id }, [span(dotted(gate.id, gate.answer?.choice ?? 'waits for you'))])]
        : [],
    ),
    ...(step ? stepEntries(watch, step, [ruled], () => []) : []),
    ...section(
      'Prompts and replies',
      callLinks(watch, [finding.id, ...opinions.map(({ stepId }) => stepId)].map(idPrefix)),
    ),
  ];
  return document(id, `Finding ${id} on ${proof.claimId}, ${classOf(finding.class)}`, entries, {
    ...subjectOf(proof),
    source: () => finding.text,
  });
}

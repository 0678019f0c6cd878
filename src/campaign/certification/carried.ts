import { oneLine, withoutSpace } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { locateQuote } from '../../text/quotation.ts';
import { predecessorsOf } from '../amend/model.ts';
import type { Claim } from '../model/claim.ts';
import { type Rules, rulesOf } from '../rules.ts';
import { must, type State } from '../state.ts';
import { proofText } from './emphasis.ts';
import { reasonFor } from './findings.ts';
import { gapsIn } from './free-checks.ts';
import { claimsSayingSo } from './freeze.ts';
import type { Assumption, Finding, NewProof, Proof } from './model.ts';
import { reviewOf } from './review.ts';
import { isCleared, type RuledFinding } from './rulings.ts';

type Text = Pick<NewProof, 'steps' | 'assumptions' | 'attempt' | 'rules'>;

/** The share of a passage's word pairs that must be left for it to stand. A few changed words do not remove it. */
const STILL_STANDING = 0.6;

function wordPairs(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.length < 2 ? words : words.slice(1).map((word, index) => `${words[index]} ${word}`);
}

const argumentsOf = ({ steps }: Pick<Text, 'steps'>): string => steps.map(({ argument }) => argument).join('\n');

/** Whether what the finding spoke of is still in the text. With no quotation that can be found, that is the whole proof. */
function passageStands({ quote }: Finding, earlier: Proof, text: Text): boolean {
  const isQuoted = quote !== '' && locateQuote(proofText(earlier), quote, { ellipsis: true }) !== undefined;
  if (isQuoted && locateQuote(proofText(text), quote, { ellipsis: true })) return true;
  const [pairs, present] = [wordPairs(isQuoted ? quote : argumentsOf(earlier)), new Set(wordPairs(proofText(text)))];
  return pairs.filter((pair) => present.has(pair)).length >= STILL_STANDING * pairs.length;
}

function remembered(ruled: RuledFinding, earlier: Proof, text: Text): Finding {
  const finding: Finding = { ...ruled.finding, note: 'earlier proof', binding: undefined };
  if (!rulesOf(text).remembersRulings || ruled.standing !== 'upheld') return finding;
  const upheld = { by: ruled.byPerson ? 'person' : 'triage', reason: reasonFor(ruled) } as const;
  return { ...finding, upheld, binding: ruled.byPerson && passageStands(finding, earlier, text) };
}

function retractionsOf(state: State, claim: Claim, text: Text): Finding[] {
  return (claim.retractions ?? []).map(({ proofId, reason }) => {
    const finding: Finding = {
      id: `retracted-${proofId}`,
      class: 'B',
      quote: '',
      text: `This statement was certified once, and then retracted for this reason:\n${reason}`,
      source: 'person',
      note: 'earlier proof',
      upheld: { by: 'person', reason: '' },
    };
    return { ...finding, binding: passageStands(finding, must(state.proofs, proofId), text) };
  });
}

const weightOf = ({ binding, upheld }: Finding): number => (binding ? 3 : upheld?.by === 'person' ? 2 : upheld ? 1 : 0);

/** Whatever was raised against an earlier proof and not dismissed. A rewrite must answer it, not outlive it. */
function unansweredFindings(state: State, claim: Claim, text: Text): Finding[] {
  const { remembersRulings } = rulesOf(text);
  const claims = [...(remembersRulings ? claimsSayingSo(state, claim) : [claim]), ...predecessorsOf(state, claim)];
  const standing = claims
    .flatMap(({ id }) => state.proofs.of(id))
    .flatMap((proof) =>
      reviewOf(state, proof)
        // A citation that was assumed must be assumed again, whether or not the next referees notice it.
        .findings.filter((ruled) => !isCleared(ruled) || ruled.standing === 'assumed')
        .map((ruled) => remembered(ruled, proof, text)),
    );
  const retracted = remembersRulings ? claims.flatMap((one) => retractionsOf(state, one, text)) : [];
  const weightiest = new Map<string, Finding>();
  for (const finding of [...retracted, ...standing]) {
    const key = finding.class + finding.quote + finding.text;
    if (weightOf(finding) >= weightOf(weightiest.get(key) ?? finding)) weightiest.set(key, finding);
  }
  return [...weightiest.values()];
}

function byCode(id: string, kind: Finding['class'], text: string): Finding {
  return { id: `dropped-${shortHash(id)}`, class: kind, quote: '', text, source: 'code', note: 'free check' };
}

function droppedMarks(versions: Proof[], kept: Assumption[], rules: Rules): Finding[] {
  const before = versions.flatMap((proof) => proof.assumptions);
  const count = (list: Assumption[], reference: string): number =>
    new Set(list.filter((assumption) => assumption.reference === reference).map(({ stepId }) => stepId)).size;
  const assumed = [...new Set(before.map(({ reference }) => reference))]
    .filter((reference) => count(kept, reference) < count(before, reference))
    .map((reference) =>
      byCode(
        reference,
        'E',
        `An earlier version marked its use of "${reference}" as unread, and this one has dropped the mark. ` +
          'The finding stands unless the proof now does without that result, proves it, or cites a card that gives it.',
      ),
    );
  const admitted = rules.marksAnywhere
    ? versions.flatMap(({ steps }) => steps.flatMap((step) => gapsIn(step, rules)))
    : [];
  const gaps = [...new Set(admitted)].map((passage) =>
    byCode(
      passage,
      'C',
      `An earlier version admitted a gap, and this one does not. The finding stands unless the gap is really closed. It said:\n${oneLine(passage, 6000)}`,
    ),
  );
  return [...assumed, ...gaps];
}

/** All that Triage must rule on against a new text, beside what its own referees find. */
export function carriedInto(state: State, claim: Claim, text: Text): Finding[] {
  const rules = rulesOf(text);
  const earlier = state.proofs.of(claim.id);
  // A version that failed a free check saw no Triage, so what it dropped is still to be answered for.
  const versions = earlier.filter(({ attempt }) => attempt === text.attempt);
  const unheard = versions.slice(
    Math.max(
      0,
      versions.findLastIndex(({ defects }) => defects.length === 0),
    ),
  );
  const isSameText = (proof: Proof): boolean => withoutSpace(argumentsOf(proof)) === withoutSpace(argumentsOf(text));
  const twins = rules.marksAnywhere ? earlier.filter((proof) => !versions.includes(proof) && isSameText(proof)) : [];
  return [...unansweredFindings(state, claim, text), ...droppedMarks([...twins, ...unheard], text.assumptions, rules)];
}

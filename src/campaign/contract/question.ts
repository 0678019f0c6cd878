import type { Claim } from '../model/claim.ts';

const FORMULA = /\$\$?[^$]*\$\$?|\\\[[^\]]{0,1000}\]|https?:\S+/g;
/** A sentence that ends in a display has its question mark inside it, perhaps before a tag or an `\end`. */
const ENDS_ASKING = /[?？](?:[\s}$\]]|\\[\]\\,;: ]|\\q?quad|\\(?:end|label|tag)\*?\{[^{}]{0,99}\}){0,20}$/;
const ASKS =
  /[?？]|\b(?:prove or (?:disprove|refute|give|find)|true or false|is it (?:true|possible|the case))\b|(?:^|[.:;,)\]}]\s|\band\s|\bthen\s)[\s*_>#-]{0,9}(?:find|determine|compute|calculate|evaluate|decide|classify|characteri[sz]e|describe|estimate|solve|identify|construct|exhibit)\b/im;
const ANSWERED = /^[\s*_]{0,9}(?:the answer is|answer:)/gim;
const HEDGED =
  /^[^\n]{0,80}?\b(?:(?:un)?known|open(?=\s?(?:[.,;]|$|in general|for\b))|unclear|conjectur\w*|believed|expected|probably|likely)\b/i;
const NO =
  /^[\s*_]{0,9}(?:(?:the )?answer(?: is|:)[\s*_"“]{1,9})?(?:no|false|negative|(?:it|this|the (?:statement|claim|conjecture)) is (?:false|not true))[*_"”]{0,9}\s?(?:$|[.,:;!—–])/i;

/** "The answer is unknown" answers nothing, and nor does an answer to an earlier part. */
function isAnswered(text: string): boolean {
  const answer = [...text.matchAll(ANSWERED)].at(-1);
  const rest = answer && text.slice(answer.index + answer[0].length);
  return rest !== undefined && !ASKS.test(rest) && !HEDGED.test(rest);
}

/** Whether the claim asks for something, and so is no assertion until an answer is pinned to it. */
export function isQuestion(claim: Pick<Claim, 'statement' | 'question' | 'kind'>): boolean {
  if (claim.kind === 'negation' || claim.question !== undefined) return false;
  const text = claim.statement.replace(FORMULA, (formula) => (ENDS_ASKING.test(formula) ? ' x? ' : ' x '));
  return ASKS.test(text) && !isAnswered(text);
}

export function withAnswer(question: string, answer: string): string {
  return `${question}\n\nAnswer: ${answer}`;
}

/** For the person's own proof, when they have not said what it finds. */
export const ANSWER_IN_PROOF = 'the one that the proof states.';

/** Only a plain "no" at the very start. Anything else is left to two readers. */
export function isNo(answer: string): boolean {
  return NO.test(answer);
}

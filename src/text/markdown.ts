import type { Token, TokenizerObject } from 'marked';

const never = (): undefined => undefined;

/** For `marked`. In mathematics `a<b`, `Lemma~1`, `[GAP]: …` and indentation are not markup, and no text may become a link. */
export const NOT_MARKUP: TokenizerObject = {
  html: never,
  tag: never,
  def: never,
  code: never,
  del: never,
  link: never,
  autolink: never,
  url: never,
};

/** Longer texts are shown as their source, since Markdown takes more than linear time on some of them. */
export const LONGEST_TYPESET = 200_000;

/** Whether what `marked` took for emphasis is a product, as in 2*3*4. */
export function isProduct(emphasis: Token, previous: Token | undefined): boolean {
  return emphasis.raw[0] === '*' && /[\p{L}\p{N})^\ue001]$/u.test(previous?.raw.slice(-2) ?? '');
}

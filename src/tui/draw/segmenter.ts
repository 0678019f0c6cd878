import { isNarrow } from './lines.ts';

/**
 * In each frame Ink splits every string into graphemes, and Node does that through ICU, at a fifth of the screen's
 * time. Where each code unit is a grapheme, this gives the same answer directly. The result undoes it.
 */
export function quickenSegmenter(): () => void {
  const { prototype } = Intl.Segmenter;
  const { segment } = prototype;
  const splitsGraphemes = new WeakMap<Intl.Segmenter, boolean>();
  prototype.segment = function (input) {
    if (!splitsGraphemes.has(this)) splitsGraphemes.set(this, this.resolvedOptions().granularity === 'grapheme');
    if (!splitsGraphemes.get(this) || !isNarrow(input.replaceAll('\x1b', '').replaceAll('\n', '')))
      return segment.call(this, input);
    const parts = input.split('').map((unit, index) => ({ segment: unit, index, input }));
    return Object.assign(parts, { containing: (index = 0) => parts[index] }) as unknown as Intl.Segments;
  };
  return () => {
    prototype.segment = segment;
  };
}

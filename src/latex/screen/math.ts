import { expandMacros, readMacros } from '../macros.ts';
import { FORMULA_CLOSERS, TexReader } from '../reader.ts';
import { readReference, referenceText } from '../references.ts';
import { renderFormula } from './formula.ts';

const MAX_FORMULA_LENGTH = 4000;
const MAX_REMEMBERED = 2000;
const OPENER = /`+|\$\$?|\\begin\{(?:equation|displaymath|align|gather|multline|eqnarray)\*?\}|\\(?:[A-Za-z]+|[\s\S])/g;
const BIBLIOGRAPHY =
  /(\\begin\{thebibliography\}\{[^{}]{0,20}\})|\\end\{thebibliography\}|\\newblock\b ?|\\bibliography(?:style)?\{[^{}]{0,200}\}/g;

function closerOf(opener: string): string | undefined {
  if (opener.startsWith('\\begin{')) return opener.replace('begin', 'end');
  return opener.startsWith('`') ? opener : FORMULA_CLOSERS[opener];
}

/** Tells `$x$` from the stretch between two prices or two shell variables. */
function isInlineFormula(inside: string, next: string): boolean {
  if (/\n\s*\n|\\$/.test(inside) || /\d/.test(next)) return false;
  if (/\w/.test(next) && /^\w.*[-/:,(]$/.test(inside)) return false;
  const padded = /^\s/.test(inside) || /\s$/.test(inside);
  const hasTex = /[\\^_=<>]/.test(inside);
  if (/^\d/.test(inside) && !hasTex && /\s[a-z]{2,}\s/i.test(inside)) return false;
  return !padded || /^\s\S\s$/.test(inside) || (hasTex && !/^\d[\d.,]*\s+[a-z]{2}/i.test(inside));
}

/**
 * Shows the formulas in a text as Unicode. One that might be misread keeps its source, dollars and all.
 * The result may hold whatever controls the text held: pass it through `plain`.
 */
export function mathRenderer(macros: string): (text: string) => string {
  const table = readMacros(macros);
  const remembered = new Map<string, string | undefined>();

  function render(formula: string): string | undefined {
    if (!remembered.has(formula)) {
      if (remembered.size >= MAX_REMEMBERED) remembered.clear();
      const expanded = expandMacros(formula, table);
      remembered.set(formula, expanded && expanded.length <= MAX_FORMULA_LENGTH ? renderFormula(expanded) : undefined);
    }
    return remembered.get(formula);
  }

  return (written) => {
    const text = written.replace(BIBLIOGRAPHY, (_, begin) => (begin ? 'References' : ''));
    const reader = new TexReader(text);
    // Remembered so that many unclosed openers cost one search.
    const nextCloser = new Map<string, number>();
    let shown = '';
    let copied = 0;
    for (let found = reader.find(OPENER); found; found = reader.find(OPENER)) {
      const [opener] = found;
      const reference = opener === '\\hyperref' ? undefined : readReference(opener.slice(1), reader);
      if (reference) {
        shown += text.slice(copied, found.index).replace(/~$/, ' ') + referenceText(opener.slice(1), reference);
        copied = reader.at;
      }
      const closer = closerOf(opener);
      if (!closer) continue;
      let closesAt = nextCloser.get(closer) ?? 0;
      if (closesAt >= 0 && closesAt < reader.at) closesAt = text.indexOf(closer, reader.at);
      nextCloser.set(closer, closesAt);
      const length = closesAt - reader.at;
      if (length < 0 || length > MAX_FORMULA_LENGTH) continue;
      const inside = text.slice(reader.at, reader.at + length);
      const end = reader.at + length + closer.length;
      if (opener === '$' && !isInlineFormula(inside, text.charAt(end))) continue;
      reader.at = end;
      if (opener.startsWith('`')) continue;
      const formula = render(opener.startsWith('\\begin') ? opener + inside + closer : inside);
      if (formula === undefined) continue;
      // Without its delimiters a formula could fuse with what touches it: `with\[x\]then`, `$\frac12$$x$`, `2$^3$`.
      const isDisplay = opener !== '$' && opener !== '\\(';
      const [before, after] = [text.charAt(found.index - 1), text.charAt(end)];
      const touches = /[\w/^$\\]/.test(after) || /[\w/^$]/.test(before);
      const guarded = !isDisplay && touches && /[/√_^]/.test(formula) ? `(${formula})` : formula;
      const pad = (neighbour: string): string => (isDisplay && /\S/.test(neighbour) ? ' ' : '');
      shown += text.slice(copied, found.index) + pad(before) + guarded + pad(after);
      copied = end;
    }
    return shown + text.slice(copied);
  };
}

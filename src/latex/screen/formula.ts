import { spaceNumberLists, TexReader } from '../reader.ts';
import { readReference, referenceText } from '../references.ts';
import { accentFor, inFont, isFont, negated, smallScript, symbolFor } from './symbols.ts';

// A formula on one line needs brackets that its source lacks: `\frac{a}{b}c` is not `a/bc`. Each atom's neighbours decide.

interface Atom {
  text: string;
  /** A `loose` atom, a fraction or a root, would capture a neighbour. A `word` must not touch a letter. */
  kind?: 'loose' | 'word' | 'space';
  scripts?: { sign: string; text: string }[];
}

class Doubt extends Error {}
const DOUBT = new Doubt();
const MAX_DEPTH = 40;
const SPACE: Atom = { text: ' ', kind: 'space' };
const RELATION = /^[=<>≤≥≠≡≢≈∼≃≅≍≪≫≲≳∈∉∋⊂⊃⊆⊇⊊⊋∣∤≔→←↔⇒⇐⇔↦≺≻≼≽≮≯≰≱⊄⊈≁]$/;
const ENDS_TERM_BEFORE = /^([-+±∓,;:([{⟨⌊⌈\n])$/;
const ENDS_TERM_AFTER = /^([-+±∓,;:)\]}⟩⌋⌉\n])$/;
const ONE_SYMBOL = /^(\d+(\.\d+)?|\p{L}\p{M}*)$/u;
const INVISIBLE = /^\\(!|(display|text|script)style|(no)?limits|nonumber|notag|xspace|allowbreak)$/;
const SPACING = /^(\\([,:;>\s]|q?quad|enspace|thinspace)|~)$/;
const SIZING = /^\\(left|right|middle|[bB]igg?[lrm]?)$/;
const ROWS = /^(equation|displaymath|align|aligned|gather|gathered|multline|split|eqnarray)\*?$/;

function sure<T>(value: T | undefined): T {
  if (value === undefined) throw DOUBT;
  return value;
}

function operand(atoms: Atom[]): string {
  const text = print(atoms);
  const [only, ...others] = atoms.filter((atom) => atom.kind !== 'space');
  const tight = only && others.length === 0 && ONE_SYMBOL.test(only.text) && !/[_^]/.test(text);
  return tight || ONE_SYMBOL.test(text) ? text : `(${text})`;
}

function printAtom(atom: Atom, before: Atom | undefined, after: Atom | undefined, isLast: boolean): string {
  const clearBefore = !before || ENDS_TERM_BEFORE.test(before.text) || RELATION.test(before.text);
  const fullStop = after?.text === '.' && isLast;
  const clearAfter = !after || fullStop || ENDS_TERM_AFTER.test(after.text) || RELATION.test(after.text);
  const clear = clearAfter && (clearBefore || (/^√/.test(atom.text) && !atom.text.includes('/')));
  let text = atom.kind === 'loose' && (atom.scripts || !clear) ? `(${atom.text})` : atom.text;
  for (const { sign, text: script } of atom.scripts ?? []) {
    const bare = clearAfter && atom.scripts?.length === 1 && [...script].length === 1;
    if (sign === '^' && /^′+$/.test(script)) text += script;
    else text += smallScript(sign, script) ?? (bare ? sign + script : `${sign}(${script})`);
  }
  return text;
}

function print(atoms: Atom[]): string {
  const solid = atoms.filter((atom) => atom.kind !== 'space');
  let index = 0;
  const pieces = atoms.map((atom) => {
    if (atom.kind === 'space') return atom.text;
    const [before, after] = [solid[index - 1], solid[++index]];
    const text = printAtom(atom, before, after, index === solid.length - 1);
    if (RELATION.test(atom.text)) return `${before?.text === ':' ? '' : ' '}${text} `;
    if (/^[·×]$/.test(atom.text)) return ` ${text} `;
    if (atom.kind !== 'word') return text;
    const left = before && !/^[-+/([{|]$/.test(before.text) ? ' ' : '';
    return `${left}${text}${after && !/^[/()[\]},.|']$/.test(after.text) ? ' ' : ''}`;
  });
  return pieces
    .join('')
    .replace(/ +/g, ' ')
    .replace(/(?<=[⌊⌈⟨]) | (?=[⌋⌉⟩])/g, '')
    .replace(/ ?\n ?/g, '\n')
    .trim();
}

function attachScript(atoms: Atom[], sign: string, text: string): void {
  while (atoms.at(-1)?.kind === 'space') atoms.pop();
  const base = sure(atoms.pop());
  if (base.text === '' || text === '' || base.scripts?.some((script) => script.sign === sign)) throw DOUBT;
  atoms.push({ ...base, scripts: [...(base.scripts ?? []), { sign, text }] });
}

function readEnvironment(reader: TexReader, depth: number): Atom[] {
  const name = sure(reader.group());
  const body = sure(reader.upTo(`\\end{${name}}`));
  if (ROWS.test(name)) return readAtoms(body, depth, true);
  if (!/^d?cases$/.test(name)) throw DOUBT;
  const cell = (source: string): string => print(readAtoms(source, depth)).replace(/[,;]$/, '');
  const rows = body.split(/\\\\(?:\[[\d.]+[a-z]{2}\])?/).filter((row) => row.trim());
  return [{ text: `cases{${rows.map((row) => row.split('&').map(cell).join(', ')).join('; ')}}`, kind: 'word' }];
}

function readCommand(command: string, reader: TexReader, depth: number): Atom[] {
  const argument = (): Atom[] => readAtoms(sure(reader.argument()), depth);
  if (INVISIBLE.test(command)) return [];
  if (SIZING.test(command)) {
    const drawn = reader.take(/\s*[.<>]/y)?.trim();
    return drawn === '<' ? [{ text: '⟨' }] : drawn === '>' ? [{ text: '⟩' }] : [];
  }
  if (isFont(command)) return [{ text: sure(inFont(command, print(argument()))) }];
  if (/^\\[dtc]?frac$/.test(command)) return [{ text: `${operand(argument())}/${operand(argument())}`, kind: 'loose' }];
  if (/^\\[dt]?binom$/.test(command)) return [{ text: `(${operand(argument())} choose ${operand(argument())})` }];
  if (/^\\(text(rm|normal|up)?|mbox)$/.test(command)) {
    const words = sure(reader.group()).replace(/\s+/g, ' ');
    if (/[\\${}]/.test(words)) throw DOUBT;
    return [{ text: words, kind: 'word' }];
  }
  const reference = readReference(command.slice(1), reader);
  // A formula's label looks as `\eqref` shows it, and stands apart so that it is no factor.
  if (reference)
    return [GAP, { text: referenceText(reference.kind === 'label' ? 'eqref' : command.slice(1), reference) }, GAP];
  const accent = accentFor(command);
  if (accent) {
    const text = print(argument());
    return [/^\p{L}$/u.test(text) ? { text: text + accent } : { text: `${command.slice(1)}(${text})`, kind: 'word' }];
  }
  switch (command) {
    case '\\sqrt': {
      const degree = reader.option();
      const radicand = print(argument());
      const root = `√${ONE_SYMBOL.test(radicand) ? radicand : `(${radicand})`}`;
      if (degree === undefined) return [{ text: root, kind: 'loose' }];
      return [{ text: `(${sure(smallScript('^', degree.trim()))}${root})` }];
    }
    case '\\mathrm':
    case '\\operatorname': {
      reader.star();
      const text = print(argument());
      // An upright letter would pass for the variable of that name; d, e and i are upright by custom alone.
      if (/^\p{L}$/u.test(text) && !/[dei]/.test(text)) throw DOUBT;
      if (!/^[\p{L}\d .-]+$/u.test(text)) throw DOUBT;
      return [text.length > 1 ? { text, kind: 'word' } : { text }];
    }
    case '\\not': {
      const relation = print(argument());
      if (!RELATION.test(relation)) throw DOUBT;
      return [SPACE, { text: negated(relation) }, SPACE];
    }
    case '\\pmod':
      return [SPACE, { text: `(mod ${print(argument())})` }];
    case '\\substack':
      return [{ text: print(readAtoms(sure(reader.group()).replaceAll('\\\\', ';\\ '), depth)) }];
    case '\\ensuremath':
      return argument();
    case '\\begin':
      return readEnvironment(reader, depth);
  }
  const text = sure(symbolFor(command));
  return [/^[A-Za-z]{2}/.test(text) ? { text, kind: 'word' } : { text }];
}

function readAtoms(source: string, outerDepth: number, hasRows = false): Atom[] {
  const depth = outerDepth + 1;
  if (depth > MAX_DEPTH) throw DOUBT;
  const reader = new TexReader(source.replace(/^\s*\\(rm|bf|cal|sf|tt)(?![A-Za-z])([\s\S]*)/, '\\math$1{$2}'));
  const atoms: Atom[] = [];
  while (reader.at < reader.text.length) {
    if (reader.take(/\s+/y)) {
      atoms.push(SPACE);
    } else if (reader.text[reader.at] === '{') {
      const inner = readAtoms(sure(reader.group()), depth);
      atoms.push(...(inner.length > 0 ? inner : [{ text: '' }]));
    } else {
      const token = sure(reader.take(/\\[A-Za-z]+|\\[\s\S]|\d+(?:\.\d+)?|[^\\}%#$]\p{M}*/uy));
      if (token === '^' || token === '_') {
        attachScript(atoms, token, print(readAtoms(sure(reader.argument()), depth)));
      } else if (token === '&' || token === '\\\\') {
        if (!hasRows) throw DOUBT;
        if (token === '\\\\') reader.take(/\[[\d.]+[a-z]{2}\]/y);
        atoms.push(token === '&' ? columnBreak(atoms, reader) : { text: '\n' });
      } else if (SPACING.test(token)) {
        atoms.push(/quad/.test(token) ? GAP : SPACE);
      } else if (token.startsWith('\\')) {
        atoms.push(...readCommand(token, reader, depth));
      } else {
        atoms.push({ text: token });
      }
    }
  }
  return atoms;
}

/** Wide space separates formulas, where one space would read as a product. */
const GAP: Atom = { text: '\u00a0', kind: 'space' };

function columnBreak(atoms: Atom[], reader: TexReader): Atom {
  const before = atoms.findLast((atom) => atom.kind !== 'space')?.text ?? '\n';
  const next = /^\s*(\\[A-Za-z]+|\S)/.exec(reader.text.slice(reader.at))?.[1] ?? '';
  return before === '\n' || RELATION.test(before) || RELATION.test(symbolFor(next) ?? next) ? SPACE : GAP;
}

/** One formula, with no macros of the user's, as Unicode; undefined if it might be misread. */
export function renderFormula(formula: string): string | undefined {
  try {
    return (
      print(readAtoms(spaceNumberLists(formula), 0))
        .replace(/ ?\u00a0+ ?/g, '   ')
        .trim() || undefined
    );
  } catch (error) {
    if (error instanceof Doubt) return undefined;
    throw error;
  }
}

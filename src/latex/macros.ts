import { TexReader } from './reader.ts';

export interface Macro {
  /** Without the backslash. */
  name: string;
  /** The command that defined it, such as `newcommand`. */
  definer: string;
  /** The whole definition, as written. */
  source: string;
  arity: number;
  /** The default of the first argument, if that is optional. */
  fallback?: string;
  body: string;
  /** `opaque` has a signature that is not followed here; `builtin` is a `\let` copy of one of TeX's commands. */
  form: 'plain' | 'paired' | 'opaque' | 'builtin';
}

export type MacroTable = ReadonlyMap<string, Macro>;

type Meaning = Pick<Macro, 'arity' | 'fallback' | 'body' | 'form'>;
type ReadMeaning = (reader: TexReader, starred: boolean) => Meaning | undefined;

const MAX_EXPANSIONS = 2000;
const MAX_GROWTH = 50_000;

function meaning(body: string | undefined, rest: Partial<Meaning> = {}): Meaning | undefined {
  return body === undefined ? undefined : { body, arity: 0, form: 'plain', ...rest };
}

const latexCommand: ReadMeaning = (reader) => {
  const arity = Number(reader.option() ?? 0);
  const fallback = reader.option();
  return meaning(reader.argument(), /^\d$/.test(String(arity)) ? { arity, fallback } : { form: 'opaque' });
};

const texDef: ReadMeaning = (reader) => {
  const parameters = (reader.take(/[^{}\n]{0,100}/y) ?? '').trimStart();
  const undelimited = /^(#\d)*$/.test(parameters);
  return meaning(reader.group(), undelimited ? { arity: parameters.length / 2 } : { form: 'opaque' });
};

const documentCommand: ReadMeaning = (reader) => {
  const signature = /^(?:O\{([^{}]*)\})?(m*)$/.exec(reader.group()?.replace(/\s/g, '') ?? '?');
  if (!signature) return meaning(reader.group(), { form: 'opaque' });
  const [, fallback, required = ''] = signature;
  return meaning(reader.group(), { fallback, arity: required.length + (fallback === undefined ? 0 : 1) });
};

const pairedDelimiterX: ReadMeaning = (reader) => {
  reader.option();
  return meaning([reader.argument(), reader.argument(), reader.argument()].join(' '), { form: 'opaque' });
};

const DEFINERS = new Map<string, ReadMeaning>([
  ...['newcommand', 'renewcommand', 'providecommand', 'DeclareRobustCommand', 'newrobustcmd'].map(
    (name) => [name, latexCommand] as const,
  ),
  ...['def', 'gdef', 'edef', 'xdef'].map((name) => [name, texDef] as const),
  ...['New', 'Renew', 'Provide', 'Declare'].map((verb) => [`${verb}DocumentCommand`, documentCommand] as const),
  ['DeclarePairedDelimiterX', pairedDelimiterX],
  [
    'DeclareMathOperator',
    (reader, starred) => {
      const word = reader.argument();
      return meaning(word && `\\operatorname${starred ? '*' : ''}{${word}}`);
    },
  ],
  [
    'DeclarePairedDelimiter',
    (reader) => {
      const [left, right] = [reader.argument(), reader.argument()];
      return meaning(left && right && `\\left${left} #1\\right${right}`, { arity: 1, form: 'paired' });
    },
  ],
  [
    'let',
    (reader) => {
      reader.take(/ *=? */y);
      return meaning(reader.take(/\\[A-Za-z@]+|\\?\S/y), { form: 'builtin' });
    },
  ],
]);

/** Reads the definition that `\definer`, just passed by the reader, begins. Otherwise the reader stays. */
export function readDefinition(definer: string, reader: TexReader): Macro | undefined {
  const readMeaning = DEFINERS.get(definer);
  if (!readMeaning) return undefined;
  const start = reader.at;
  const starred = reader.star();
  const name = reader.name();
  const found = name ? readMeaning(reader, starred) : undefined;
  if (name && found) return { name, definer, source: `\\${definer}${reader.text.slice(start, reader.at)}`, ...found };
  reader.at = start;
  return undefined;
}

/** Applies a definition as TeX would, and says whether it took effect. */
export function define(table: Map<string, Macro>, macro: Macro): boolean {
  if (/^provide/i.test(macro.definer) && table.has(macro.name)) return false;
  const copied = macro.definer === 'let' ? table.get(macro.body.slice(1)) : undefined;
  table.set(macro.name, copied ?? macro);
  return true;
}

/** The definitions in a text, in order, outside comments. */
export function readDefinitions(latex: string): Macro[] {
  const reader = new TexReader(latex.replace(/(\\[\s\S])|%.*\n?[ \t]*/g, '$1'));
  return Array.from(reader.commands(), ({ name }) => readDefinition(name, reader) ?? []).flat();
}

export function readMacros(latex: string): MacroTable {
  const table = new Map<string, Macro>();
  for (const macro of readDefinitions(latex)) define(table, macro);
  return table;
}

/** Keeps `\alpha` and `x` from becoming `\alphax`. */
function join(left: string, right: string): string {
  return /^[A-Za-z]/.test(right) && /\\[A-Za-z]+$/.test(left.slice(-64)) ? `${left} ${right}` : left + right;
}

/** One use of a macro whose name the reader has just passed: its body, with the arguments put in. */
export function applyMacro(macro: Macro, reader: TexReader): string | undefined {
  if (macro.form === 'opaque') return undefined;
  if (macro.form === 'paired' && !reader.star()) reader.option();
  const values = macro.fallback === undefined ? [] : [reader.option() ?? macro.fallback];
  while (values.length < macro.arity) {
    const value = reader.argument();
    if (value === undefined) return undefined;
    values.push(value);
  }
  let result = '';
  for (const piece of macro.body.split(/(\\#|#\d)/)) {
    result = join(result, /^#\d$/.test(piece) ? (values[Number(piece[1]) - 1] ?? piece) : piece);
    if (result.length > macro.body.length + MAX_GROWTH) return undefined;
  }
  return result;
}

const TWO_ARGUMENTS = /^([dtc]?frac|[dt]?binom|overset|underset|stackrel)$/;
const ONE_ARGUMENT =
  /^(sqrt|pmod|bar|(wide)?(hat|tilde)|d?dot|vec|check|breve|(over|under)line|math[a-z]+|bm|boldsymbol|operatorname)$/;

/** `\frac\a\b` takes each macro whole, so each needs braces before it is replaced by its body. */
function braceArguments(name: string, reader: TexReader): string {
  const count = TWO_ARGUMENTS.test(name) ? 2 : ONE_ARGUMENT.test(name) ? 1 : 0;
  if (count === 0) return '';
  const option = name === 'sqrt' ? reader.option() : undefined;
  let braced = option === undefined ? (reader.star() ? '*' : '') : `[${option}]`;
  for (let index = 0; index < count; index++) {
    const value = reader.argument();
    if (value !== undefined) braced += `{${value}}`;
  }
  return braced;
}

/** A formula without the user's macros; undefined if one cannot be followed, or recurs or grows without end. */
export function expandMacros(formula: string, table: MacroTable): string | undefined {
  if (table.size === 0) return formula;
  let done = '';
  let rest = formula;
  for (let expansions = 0; ; ) {
    const reader = new TexReader(rest);
    const [found] = reader.commands();
    if (!found) return join(done, rest);
    const { name, start } = found;
    const macro = table.get(name);
    done = join(done, rest.slice(0, start));
    let pending: string | undefined;
    if (macro && macro.form !== 'builtin') {
      pending = applyMacro(macro, reader);
      expansions++;
    } else {
      const builtin = macro?.body ?? `\\${name}`;
      done = join(done, builtin);
      pending = braceArguments(builtin.slice(1), reader);
    }
    if (pending === undefined) return undefined;
    rest = join(pending, rest.slice(reader.at));
    if (expansions > MAX_EXPANSIONS || done.length + rest.length > formula.length + MAX_GROWTH) return undefined;
  }
}

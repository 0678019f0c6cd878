import { TexReader } from '../reader.ts';
import { typed, withoutUnicode } from './characters.ts';

export const DISPLAY_ENVIRONMENT = /^(equation|align|alignat|flalign|gather|multline|eqnarray|displaymath)\*?$/;
export const INNER_ENVIRONMENT =
  /^(aligned|alignedat|gathered|split|[dr]?cases|[pbBvV]?(small)?matrix|(sub)?array)\*?$/;

/** Commands that act on the document or the machine. One proof must not redefine or hide a part of another. */
const ACTING =
  /^([gex]?def|let|futurelet|global\w*|(re)?new[a-z]+|provide\w+|(Declare|Renew|New|Provide)\w+|input|include\w*|endinput|usepackage|documentclass|catcode|csname|makeat\w+|expandafter|after\w+|every\w+|open(in|out)|read|write|immediate|special|pdf\w+|if(?!f$)\w*|else|fi|loop|stop|enddocument|(begin|end)group|[be]group|output|shipout|scantokens|set(length|counter)|verb|(math)?chardef|(toks|count|dimen|(mu)?skip)def|(lc|uc|math)code|(upper|lower)case|directlua|(lst|verbatim)input\w*)$/;
/** The LaTeX kernel's own such commands, as `\UseName` and `\AtEndDocument`. A user's `\SpecZ` is none of them. */
const ACTING_IN_KERNEL =
  /^(Add|After|Assign|At|Before|Discard|Edit|Expand|Expl|If|Input|Load|Make|Pass|Process|Raw|Remove|Require|Set|Shipout|Show|Use)[A-Z][a-z]/;

const TOKEN = /\\(begin|end)\s*\{([^{}]*)\}|\\([a-zA-Z]+)|\\.|[{}$]|\^\^/gs;

export function isActing(command: string): boolean {
  return ACTING.test(command) || ACTING_IN_KERNEL.test(command);
}

/** Whether groups, environments and \left…\right nest, and nothing in it acts on the rest of the document. */
function isSelfContained(body: string): boolean {
  const open: string[] = [];
  const reader = new TexReader(body);
  for (let found = reader.find(TOKEN); found; found = reader.find(TOKEN)) {
    const { 0: token, 1: side, 2: name = '', 3: command } = found;
    if (side && !DISPLAY_ENVIRONMENT.test(name) && !INNER_ENVIRONMENT.test(name) && name !== 'tabular') return false;
    if (token === '^^' || (token === '$' && open.length === 0) || (command && isActing(command))) return false;
    if (side === 'begin' || token === '{' || command === 'left') open.push(side ? name : token);
    else if (side === 'end' || token === '}' || command === 'right') {
      if (open.pop() !== (side ? name : command ? '\\left' : '{')) return false;
    }
  }
  return open.length === 0;
}

/** A formula as it was written. One that TeX would choke on is shown as its source. */
export function formula(source: string, display: boolean): string {
  if (!isSelfContained(source)) return typed(source);
  const environment = /\\begin\s*\{([^{}]*)\}/.exec(source)?.[1];
  const stray = environment || display ? /\\.|[%#]/gs : /\\.|[%#&]/gs;
  const body = withoutUnicode(
    source.replace(stray, (token) => (token.length > 1 ? token : `\\${token}`)).replace(/\n\s*\n/g, '\n'),
    true,
  );
  if (DISPLAY_ENVIRONMENT.test(environment ?? '')) return body.trim();
  if (!display) return `$${body || ' '}$`;
  return !environment && /(?<!\\)&/.test(body) ? `\\[\\begin{aligned}${body}\\end{aligned}\\]` : `\\[${body}\\]`;
}

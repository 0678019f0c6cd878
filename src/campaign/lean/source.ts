import { field, type ReplyStep } from '../model/job.ts';

// Whatever may hold a comment mark without starting a comment comes first: strings, characters and quoted names.
const TOKEN =
  /r(#{0,9})"[\s\S]*?(?:"\1|$)|"(?:[^"\\]|\\[\s\S])*"?|'(?:[^'\\]|\\.)'|«[^»]*»?|[\p{L}_][\p{L}\p{N}_'!?]*|--[^\n]*|\/-/gu;

/** The end of the block comment whose body starts at `start`. Block comments nest. */
function commentEnd(text: string, start: number): number {
  const marks = /\/-|-\//g;
  marks.lastIndex = start;
  for (let depth = 1; depth > 0; ) {
    const mark = marks.exec(text);
    if (!mark) return text.length;
    depth += mark[0] === '/-' ? 1 : -1;
  }
  return marks.lastIndex;
}

/** Doc comments go too. Code after a comment keeps its column, which Lean's layout depends on. */
export function withoutComments(text: string): string {
  const tokens = new RegExp(TOKEN);
  let code = '';
  let kept = 0;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] !== '/-' && !token[0].startsWith('--')) continue;
    // Lean takes the character after the opening mark as part of it.
    if (token[0] === '/-') tokens.lastIndex = commentEnd(text, tokens.lastIndex + 1);
    code += text.slice(kept, token.index) + text.slice(token.index, tokens.lastIndex).replace(/[^\n]/gu, ' ');
    kept = tokens.lastIndex;
  }
  const lines = (code + text.slice(kept)).split('\n').map((line) => line.trimEnd());
  return lines.filter(Boolean).join('\n');
}

const DISGUISES =
  /"|#(?:eval|guard|exit)|(?<![\p{L}_.])(?:run_\w+|by_elab|(?:macro|elab)(?:_rules)?|syntax|notation3?|infix[lr]?|prefix|postfix|initialize|\w*_elab|\w*parser|unif_hint|\w*(?:delab|unexpander))(?![\p{L}\p{N}_])/u;

/** The first thing in a statement that could make it mean something other than it reads. */
export function disguiseIn(statement: string): string | undefined {
  return DISGUISES.exec(withoutComments(statement))?.[0];
}

/** A step's Lean, without the Markdown fence that models like to add. */
export function codeOf(step: ReplyStep): string {
  return field(step, 'code')
    .replace(/^[ \t]*```\w*[ \t]*$/gm, '')
    .trim();
}

const RUNS_CODE =
  /#eval|(?<![\p{L}_.])(?:run_(?:cmd|elab|meta|tac)|elab(?:_rules)?|\w+_elab|initialize)(?![\p{L}\p{N}_])/u;

/** The first thing in a statement that runs a program as it is compiled, and so could define what its text does not. */
export function programIn(statement: string): string | undefined {
  return RUNS_CODE.exec(withoutComments(statement))?.[0];
}

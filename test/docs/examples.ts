import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked, type Tokens } from 'marked';
import { packageRoot } from '../../src/paths.ts';

export const PAGES = [
  'README.md',
  ...readdirSync(join(packageRoot, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

export const textOf = (page: string): string => readFileSync(join(packageRoot, page), 'utf8');

export function tokensIn<Token extends Tokens.Generic>(page: string, type: Token['type']): Token[] {
  const found: Token[] = [];
  marked.walkTokens(marked.lexer(textOf(page)), (token) => {
    if (token.type === type) found.push(token as Token);
  });
  return found;
}

export const blocksIn = (page: string, language: string): string[] =>
  tokensIn<Tokens.Code>(page, 'code').flatMap(({ lang = '', text }) => (lang === language ? text : []));

interface Example {
  command: string;
  shown: string;
  exitCode: number;
  opensScreen: boolean;
}

/** In a `console` block, a command follows `$ `. Its comment may say "exits N" or "opens the screen". */
export function examplesIn(page: string): Example[] {
  return blocksIn(page, 'console').flatMap((block) =>
    block.split(/^\$ /m).flatMap((entry) => {
      const [line = '', ...output] = entry.split('\n');
      const [command = '', comment = ''] = line.split(/ +# /);
      const exitCode = Number(/exits (\d)/.exec(comment)?.[1] ?? 0);
      const opensScreen = comment.includes('opens the screen');
      return entry ? { command, shown: output.join('\n').trimEnd(), exitCode, opensScreen } : [];
    }),
  );
}

/** A line of `…` stands for any lines, and `…` in a line for any text in that line. All else must be exact. */
export function isShownAs(printed: string, shown: string): boolean {
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const lines = shown
    .split('\n')
    .map((line) => (line === '…' ? '(?:.*\n)*' : `${literal(line).replaceAll('…', '.*')}\n`));
  return new RegExp(`^${lines.join('')}$`).test(`${printed.trimEnd()}\n`);
}

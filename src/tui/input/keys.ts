import type { Key } from 'ink';
import { type Line, lineWidth, span } from '../draw/lines.ts';

export const SCOPES = {
  move: 'Moving',
  screen: 'Anywhere',
  gate: 'At a gate',
  relay: 'On a relay call',
  paper: 'In the review of a paper',
  lanes: 'In Lanes',
  confirm: 'When asked to confirm',
  revise: 'When asked to confirm, with text',
  annotate: 'When asked to confirm an answer',
  menu: 'In a menu',
  list: 'In the opening list',
  table: "In a sweep's table",
  line: 'Typing one line',
  path: 'Typing a path',
  text: 'Typing a longer text',
  typing: 'Typing anything',
} as const;
export type Scope = keyof typeof SCOPES;

/** Scope, action, keys, what it does, and its word in the footer if it has one. */
const TABLE = [
  ['gate', 'choose', '1 2 3 4 5 6 7 8 9', 'Select that choice'],
  ['gate', 'open', 'Enter', 'Take the selected choice; you confirm before it is sent', 'choose'],
  ['gate', 'page-down', 'Space', 'Read on in the evidence', 'read on'],
  ['gate', 'edit', 'e', "Edit the selected choice's draft", 'edit'],
  ['relay', 'copy-prompt', 'y', 'Copy the prompt', 'copy prompt'],
  ['relay', 'paste-reply', 'p', 'Paste the reply; pasting straight away does the same', 'paste reply'],
  ['paper', 'open-file', 'e', 'Open the paper in $VISUAL or $EDITOR, at this line', '$EDITOR'],
  ['paper', 'tree', 't', 'The dependency tree', 'tree'],
  ['lanes', 'earlier', 'h Left', 'Move the time cursor back', 'earlier'],
  ['lanes', 'later', 'l Right', 'Move the time cursor on', 'later'],
  ['lanes', 'much-earlier', '[', 'Move it back a tenth of the run'],
  ['lanes', 'much-later', ']', 'Move it on a tenth of the run'],
  ['move', 'down', 'j Down', 'Next item, or scroll down'],
  ['move', 'up', 'k Up', 'Previous item, or scroll up'],
  ['move', 'open', 'Enter l Right', 'Open the selected item', 'open'],
  ['move', 'back', 'Esc h Left Backspace', 'Go back', 'back'],
  ['move', 'next-pane', 'Tab', 'Next pane; on a page with one pane, next link', 'next'],
  ['move', 'previous-pane', 'Shift-Tab', 'Previous pane or link'],
  ['move', 'page-down', 'Space PgDn . Ctrl-D', 'Down a page'],
  ['move', 'page-up', 'b PgUp , Ctrl-U', 'Up a page'],
  ['move', 'scroll-down', 'J', 'Scroll the text down a line'],
  ['move', 'scroll-up', 'K', 'Scroll the text up a line'],
  ['move', 'top', '< Home', 'To the top'],
  ['move', 'bottom', '> End G', 'To the bottom'],
  ['move', 'zoom', '+ _', 'Give the pane the whole screen, or undo that'],
  ['screen', 'gates', 'g', 'Go to the next thing that needs you', 'needs you'],
  ['screen', 'menu', ':', 'All commands and views', 'commands'],
  ['screen', 'find', '/', 'Find in this pane', 'find'],
  ['screen', 'find-next', 'n', 'Next match'],
  ['screen', 'find-previous', 'N', 'Previous match'],
  ['screen', 'search', 'f', 'Search the whole campaign'],
  ['screen', 'checkpoint', '!', 'Emergency checkpoint, with the replies still streaming', 'checkpoint'],
  ['screen', 'source', 'm', 'Mathematics as LaTeX source, or as Unicode', 'LaTeX'],
  ['screen', 'copy', 'y', 'Copy the source of the item or page', 'copy'],
  ['screen', 'hint', 'i', 'Give a hint'],
  ['screen', 'ask', 'a', 'Ask a model about the campaign'],
  ['screen', 'explain', 'x', 'Ask a model to explain something'],
  ['screen', 'overview', 'o', 'Overview'],
  ['screen', 'calls', 'c', 'Calls, with their prompts and replies'],
  ['screen', 'spending', '$', 'Spending by role, statement and model'],
  ['screen', 'lanes', 'L', 'Lanes: who did what, when'],
  ['screen', 'support', 'S', 'Support: what the selected result rests on'],
  ['screen', 'redraw', 'Ctrl-L', 'Draw the screen again'],
  ['screen', 'help', '?', 'Keys and marks', 'help'],
  ['screen', 'quit', 'q Ctrl-C', 'Detach; the campaign goes on', 'detach'],
  ['confirm', 'accept', 'y', 'Do it', 'yes'],
  ['confirm', 'cancel', 'Esc n Ctrl-C', 'Do nothing; what you wrote is kept', 'no'],
  ['revise', 'edit', 'e', 'Edit the text', 'edit'],
  ['annotate', 'note', 'a', 'Add a note', 'add a note'],
  ['menu', 'down', 'Down Tab Ctrl-N', 'Next; typing narrows the list', 'next'],
  ['menu', 'up', 'Up Shift-Tab Ctrl-P', 'Previous'],
  ['menu', 'accept', 'Enter', 'Choose', 'choose'],
  ['menu', 'erase', 'Backspace', 'Widen the list again'],
  ['menu', 'erase-start', 'Ctrl-U Ctrl-W', 'Show the whole list again'],
  ['menu', 'cancel', 'Esc Ctrl-C', 'Close', 'close'],
  ['list', 'down', 'j Down Tab', 'Next', 'down'],
  ['list', 'up', 'k Up Shift-Tab', 'Previous', 'up'],
  ['list', 'accept', 'Enter l Right', 'Choose', 'choose'],
  ['list', 'cancel', 'q Esc Ctrl-C', 'Leave', 'leave'],
  ['table', 'down', 'j Down', 'Next problem', 'down'],
  ['table', 'up', 'k Up', 'Previous problem', 'up'],
  ['table', 'open', 'Enter l Right', 'Open its campaign; q there comes back to the table', 'open'],
  ['table', 'gates', 'g', 'Go to the next problem that needs you', 'needs you'],
  ['table', 'page-down', 'Space PgDn', 'Down a page'],
  ['table', 'page-up', 'b PgUp', 'Up a page'],
  ['table', 'top', '< Home', 'To the top'],
  ['table', 'bottom', '> End G', 'To the bottom'],
  ['table', 'quit', 'q Ctrl-C', 'Detach; the sweep goes on', 'detach'],
  ['line', 'accept', 'Enter Ctrl-S', 'Done', 'done'],
  ['path', 'complete', 'Tab', 'Complete it, or list the names that fit', 'complete'],
  ['text', 'accept', 'Ctrl-S Ctrl-D', 'Done', 'done'],
  ['text', 'new-line', 'Enter Ctrl-J', 'New line'],
  ['typing', 'editor', 'Ctrl-O', 'Go on in $VISUAL or $EDITOR', '$EDITOR'],
  ['typing', 'cancel', 'Esc Ctrl-C', 'Close; what you wrote is kept until you detach', 'close'],
  ['typing', 'left', 'Left', 'Back a character'],
  ['typing', 'right', 'Right', 'On a character'],
  ['typing', 'up', 'Up', 'Up a row'],
  ['typing', 'down', 'Down', 'Down a row'],
  ['typing', 'line-start', 'Home Ctrl-A', 'Start of the line'],
  ['typing', 'line-end', 'End Ctrl-E', 'End of the line'],
  ['typing', 'erase', 'Backspace', 'Erase the character before'],
  ['typing', 'delete', 'Delete', 'Erase the character after'],
  ['typing', 'erase-word', 'Ctrl-W', 'Erase the word before'],
  ['typing', 'erase-start', 'Ctrl-U', 'Erase to the start of the line'],
  ['typing', 'erase-end', 'Ctrl-K', 'Erase to the end of the line'],
] as const satisfies [Scope, string, string, string, string?][];

export type Action = (typeof TABLE)[number][1];
export type ActionIn<Where extends Scope> = Extract<(typeof TABLE)[number], readonly [Where, ...string[]]>[1];

interface Binding {
  scope: Scope;
  action: Action;
  keys: string[];
  help: string;
  footer?: string;
}

export const BINDINGS: Binding[] = TABLE.map(([scope, action, keys, help, footer]) => ({
  scope,
  action,
  keys: keys.split(' '),
  help,
  footer,
}));

/** The earlier scope wins. */
export function bindingFor(scopes: Scope[], key: string): Binding | undefined {
  return scopes.flatMap((scope) => BINDINGS.filter((one) => one.scope === scope && one.keys.includes(key)))[0];
}

export function keyFor(action: Action): string {
  return BINDINGS.find((binding) => binding.action === action)?.keys[0] ?? '';
}

export function keysText({ keys, action }: Binding): string[] {
  return action === 'choose' ? [`${keys[0]}-${keys.at(-1)}`] : keys;
}

/** As many hints as fit. The way to help and the way out always do. */
export function footerLine(scopes: Scope[], width: number, idle: Action[] = []): Line {
  const hints = scopes
    .flatMap((scope) => BINDINGS.filter((binding) => binding.scope === scope && binding.footer))
    .filter((binding) => bindingFor(scopes, binding.keys[0] ?? '') === binding && !idle.includes(binding.action));
  const lineOf = (): Line => hints.flatMap(({ keys, footer }) => [span(` ${keys[0]}`, 'heading'), span(` ${footer} `)]);
  while (lineWidth(lineOf()) > width) {
    const last = hints.findLastIndex(({ action }) => !['help', 'quit', 'cancel'].includes(action));
    if (last < 0) break;
    hints.splice(last, 1);
  }
  return lineOf();
}

const NAMED: [keyof Key, string][] = [
  ['upArrow', 'Up'],
  ['downArrow', 'Down'],
  ['leftArrow', 'Left'],
  ['rightArrow', 'Right'],
  ['pageUp', 'PgUp'],
  ['pageDown', 'PgDn'],
  ['home', 'Home'],
  ['end', 'End'],
  ['return', 'Enter'],
  ['escape', 'Esc'],
  ['backspace', 'Backspace'],
  ['delete', 'Delete'],
];
const CHARACTERS: Record<string, string> = { '\r': 'Enter', '\t': 'Tab', ' ': 'Space' };

/** The table's names for what Ink reports. Over a slow link several keys come at once, and Esc then fuses with the next. */
export function keyNames(input: string, key: Key): string[] {
  if (key.tab) return [key.shift ? 'Shift-Tab' : 'Tab'];
  const named = NAMED.find(([flag]) => key[flag]);
  if (named) return named[1] === 'Esc' && key.meta ? ['Esc', 'Esc'] : [named[1]];
  if (key.ctrl) return [`Ctrl-${input.toUpperCase()}`];
  const names = [...input.replaceAll('\r\n', '\r')].map(
    (one) => CHARACTERS[one] ?? (one < ' ' ? `Ctrl-${String.fromCharCode(one.charCodeAt(0) + 64)}` : one),
  );
  return key.meta && names.length === 1 ? ['Esc', ...names] : names;
}

/** What a key types, if anything. */
export function typedBy(name: string): string {
  if (name === 'Space' || name === 'Tab') return ' ';
  return [...name].length === 1 ? name : '';
}

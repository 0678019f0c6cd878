import temml from 'temml';
import { messageOf } from '../../../errors.ts';
import { expandMacros, type MacroTable, readMacros } from '../../../latex/macros.ts';
import { spaceNumberLists } from '../../../latex/reader.ts';
import { html } from './dom.ts';

interface MathTree {
  attributes?: Record<string, string>;
  style?: Record<string, string>;
  children?: MathTree[];
}

// The package's types describe it as CommonJS, although the file that is bundled is a module.
const typeset = (temml as unknown as typeof temml.default).__renderToMathMLTree;

// Formulas are set one by one, so a reference can only show its label. Temml has \N, \Z and \R, but not \Q or \C.
const PREDEFINED = { '\\ref': '\\text{#1}', '\\eqref': '\\text{(#1)}', '\\Q': '\\mathbb{Q}', '\\C': '\\mathbb{C}' };

/** Temml takes `1,2` for a decimal. TeX does not, and only a group of three digits can be thousands. */
const LIST_COMMA = /(?<=\d),(?=\d)(?!\d{3}(?!\d))/g;
const SMALLEST_PERCENT = 55;

const sources = new WeakMap<Element, string>();
let macros: MacroTable = new Map();

export function defineMacros(latex: string): void {
  macros = readMacros(latex);
}

/** A formula that cannot be typeset keeps its source. */
export function formula(tex: string, displayMode: boolean, source: string): HTMLElement {
  try {
    const expanded = expandMacros(tex, macros);
    if (expanded === undefined) throw new Error('one of its macros cannot be expanded');
    const tree = typeset(spaceNumberLists(expanded).replace(LIST_COMMA, ', '), {
      displayMode,
      macros: { ...PREDEFINED },
      throwOnError: true,
      wrap: displayMode ? 'none' : 'tex',
      maxSize: [20, 200],
    });
    const nodes: MathTree[] = [tree];
    for (const node of nodes) {
      for (const child of node.children ?? []) nodes.push(child);
      if (!node.attributes) continue;
      // A \label must not take an id of the page, and the policy admits styles only through the object model.
      const { id: _label, style, ...others } = node.attributes;
      node.attributes = others;
      if (style) node.style = { cssText: style, ...node.style };
    }
    const set = html('span', { class: displayMode ? 'display' : 'inline' }, tree.toNode());
    if (displayMode && !/\\(begin|tag|\\)/.test(expanded)) sources.set(set, tex);
    return set;
  } catch (error) {
    return html('code', { class: 'untypeset', title: `Not typeset: ${messageOf(error)}` }, source);
  }
}

/** A display that is too wide is broken into lines if it can be, and then made smaller. Past that it scrolls. */
export function fitDisplays(within: Element): void {
  const displays = [...within.querySelectorAll<HTMLElement>('.display')];
  const tooWide = (): HTMLElement[] => displays.filter((one) => one.scrollWidth > one.clientWidth + 1);
  for (const display of displays) display.style.fontSize = '';
  for (const display of tooWide()) {
    const tex = sources.get(display);
    if (tex && sources.delete(display)) display.replaceChildren(formula(tex, false, tex));
  }
  const sizes = tooWide().map((one) => [one, Math.floor((97 * one.clientWidth) / one.scrollWidth)] as const);
  for (const [display, percent] of sizes) display.style.fontSize = `${Math.max(SMALLEST_PERCENT, percent)}%`;
}

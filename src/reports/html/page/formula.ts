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

let macros: MacroTable = new Map();

export function defineMacros(latex: string): void {
  macros = readMacros(latex);
}

/** A formula that cannot be typeset keeps its source. */
export function formula(tex: string, displayMode: boolean, source: string): HTMLElement {
  try {
    const expanded = expandMacros(tex, macros);
    if (expanded === undefined) throw new Error('one of its macros cannot be expanded');
    const tree = typeset(spaceNumberLists(expanded), {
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
    return html('span', { class: displayMode ? 'display' : 'inline' }, tree.toNode());
  } catch (error) {
    return html('code', { class: 'untypeset', title: `Not typeset: ${messageOf(error)}` }, source);
  }
}

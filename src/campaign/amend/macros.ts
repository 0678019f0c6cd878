import { type Macro, readDefinitions } from '../../latex/macros.ts';
import { asPreamble } from '../../latex/preamble.ts';
import { campaignOf, type State } from '../state.ts';

/** Gives a function that finds, by name, what a text of definitions makes of the user's macros that their file did not. */
export function redefinitionsOf(state: State): (text: string) => Map<string, Macro> {
  const { macros, context } = campaignOf(state);
  const names = new Set(readDefinitions(macros).map(({ name }) => name));
  const original = new Set([macros, context].flatMap(readDefinitions).map(({ source }) => source));
  const isChanged = ({ name, source }: Macro): boolean => names.has(name) && !original.has(source);
  return (text) => new Map(readDefinitions(text).flatMap((macro) => (isChanged(macro) ? [[macro.name, macro]] : [])));
}

/**
 * The user's macros as the Contracts now define them. One on which the standing statements differ is left out, and is then
 * shown by its name, so that no formula is displayed with another meaning than it was refereed for.
 */
export function macrosInForce(state: State): string {
  const { macros, rootId } = campaignOf(state);
  const root = macros ? state.claims.get(rootId) : undefined;
  if (!root?.pinned) return macros;
  const redefinedIn = redefinitionsOf(state);
  const standing = state.claims.all().filter(({ status, importId }) => status !== 'superseded' && !importId);
  const others = [...new Set(standing.map(({ core }) => core.definitions))].map((text) => ({
    defined: new Set(readDefinitions(text).map(({ name }) => name)),
    changed: redefinedIn(text),
  }));
  const changed = redefinedIn(root.core.definitions);
  const kept = new Set(readDefinitions(root.core.definitions).map(({ name }) => name));
  const isDisputed = (name: string): boolean =>
    (root.supersedes !== undefined && !kept.has(name)) ||
    others.some((other) => other.defined.has(name) && other.changed.get(name)?.source !== changed.get(name)?.source);
  const own = readDefinitions(macros);
  if (changed.size === 0 && !own.some(({ name }) => isDisputed(name))) return macros;
  return asPreamble([...new Set(own.flatMap((one) => (isDisputed(one.name) ? [] : (changed.get(one.name) ?? one))))]);
}

/** For a display that sets all texts with one table. A macro that a card defines in its own way is left out too. */
export function macrosAgreedByAll(state: State): string {
  const macros = macrosInForce(state);
  if (!macros) return macros;
  const redefinedIn = redefinitionsOf(state);
  const disputed = new Set(state.cards.all().flatMap(({ text }) => [...redefinedIn(text).keys()]));
  return disputed.size === 0 ? macros : asPreamble(readDefinitions(macros).filter(({ name }) => !disputed.has(name)));
}

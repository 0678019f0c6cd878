import { ROLES } from '../agents/roles.ts';
import { PASSES } from '../campaign/limits.ts';
import type { Policy } from '../campaign/model/campaign.ts';
import { ROLE_NAMES, type RoleName } from '../campaign/model/role.ts';
import type { Effort, Price } from '../campaign/model-call.ts';
import { worstCaseUsd } from '../campaign/work/budget.ts';
import { BadInput } from '../errors.ts';
import { builtInPrice, familyOf, outputLimitOf } from '../providers/models.ts';
import type { ProviderSettings } from '../providers/settings.ts';
import { shortHash } from '../text/hash.ts';
import type { Settings } from './settings.ts';

/** Authors and referees differ by default, since one model tends to miss its own mistakes. */
const DEFAULT_MODELS = { author: 'claude-fable-5-2', other: 'claude-opus-5-6' };

/** Where one call goes, and what it may cost. */
export interface Route {
  providerName: string;
  provider: ProviderSettings;
  model: string;
  family: string;
  effort: Effort;
  maxTokens: number;
  isBatched: boolean;
  /** Nothing for a relay or a command, whose calls Belay cannot price. */
  priceAt(inputTokens: number): Price | undefined;
}

function providerFor(settings: Settings, role: RoleName, named: string | undefined): [string, ProviderSettings] {
  const names = Object.keys(settings.providers);
  const name = named ?? (names.length === 1 ? names[0] : 'main') ?? '';
  const provider = names.includes(name) ? settings.providers[name] : undefined;
  if (provider) return [name, provider];
  const cause = named
    ? `The ${role} role names the unknown provider "${named}"`
    : `No provider is chosen for the ${role} role`;
  throw new BadInput(`${cause}; set provider under [roles.default] to one of ${names.join(', ')}.`);
}

function priceOf(settings: Settings, model: string, inputTokens: number): Price | undefined {
  const own = Object.hasOwn(settings.prices, model) ? settings.prices[model] : undefined;
  // Unnamed cache rates err on the dear side.
  if (own) return { ...own, cache_write: own.cache_write ?? own.input * 1.25, cache_read: own.cache_read ?? own.input };
  return builtInPrice(model, inputTokens);
}

/** A batch costs half of every rate. */
export function batchPriceOf(settings: Settings, model: string, inputTokens: number): Price | undefined {
  const whole = priceOf(settings, model, inputTokens);
  if (!whole) return undefined;
  const { input, output, cache_write, cache_read } = whole;
  return { input: input / 2, output: output / 2, cache_write: cache_write / 2, cache_read: cache_read / 2 };
}

export function routeFor(settings: Settings, name: RoleName, seat = 1): Route {
  const role = ROLES[name];
  const { panel, ...own } = { ...settings.roles.default, ...settings.roles[name] };
  const chosen = { ...own, ...panel?.[(seat - 1) % panel.length] };
  const [providerName, provider] = providerFor(settings, name, chosen.provider);
  const usual = provider.kind === 'anthropic' ? DEFAULT_MODELS[role.isAuthor ? 'author' : 'other'] : provider.kind;
  if (provider.kind === 'openai' && !chosen.model)
    throw new BadInput(`The ${name} role has no model; set model under [roles.default].`);
  const model = chosen.model ?? usual;
  const isPaid = provider.kind === 'anthropic' || provider.kind === 'openai';
  if (isPaid && !priceOf(settings, model, 0)) {
    throw new BadInput(
      `Unknown model "${model}": it has no price. Check its name, or give its price under [prices."${model}"].`,
    );
  }
  const isBatched = provider.kind === 'anthropic' && provider.batch && !role.converses;
  const price = isBatched ? batchPriceOf : priceOf;
  return {
    providerName,
    provider,
    model,
    family: familyOf(model),
    effort: chosen.effort ?? role.effort,
    maxTokens: Math.min(chosen.max_tokens ?? role.maxTokens, outputLimitOf(model)),
    isBatched,
    priceAt: (inputTokens) => (isPaid || provider.kind === 'replay' ? price(settings, model, inputTokens) : undefined),
  };
}

export function routesOf(settings: Settings, role: RoleName): Route[] {
  return Array.from({ length: PASSES }, (_, index) => routeFor(settings, role, index + 1));
}

/** Every route that a campaign could take. Making them checks the providers, models and prices. */
export function allRoutes(settings: Settings): Route[] {
  return ROLE_NAMES.flatMap((role) => routesOf(settings, role));
}

function endpointOf(settings: Settings, role: RoleName): string {
  const places = routesOf(settings, role).map(({ provider, model }) =>
    'base_url' in provider ? [provider.base_url, provider.api_key_env, model] : [provider, model],
  );
  return shortHash(JSON.stringify(places)).slice(0, 8);
}

export function reservationUsd(route: Route, inputTokens: number): number {
  const price = route.priceAt(inputTokens);
  return price ? worstCaseUsd(inputTokens, route.maxTokens, price) : 0;
}

export function policyOf(settings: Settings): Policy {
  const ceilingUsd = (role: RoleName): number =>
    Math.max(...routesOf(settings, role).map((route) => reservationUsd(route, 0)));
  return {
    capUsd: settings.budget.usd,
    ...settings.strategy,
    ...(!settings.literature.enabled && { offline: true }),
    formalize: settings.lean.formalize,
    leanTries: settings.lean.tries,
    team: settings.team,
    ceilingsUsd: Object.fromEntries(ROLE_NAMES.map((role) => [role, ceilingUsd(role)])),
    endpoints: Object.fromEntries(ROLE_NAMES.map((role) => [role, endpointOf(settings, role)])),
    unpriced: ROLE_NAMES.filter((role) => routesOf(settings, role).some(({ provider }) => provider.kind === 'command')),
  };
}

/** False for relays, replays and models that are priced at nothing. */
export function mayCostMoney(settings: Settings): boolean {
  return allRoutes(settings).some(
    (route) => route.provider.kind === 'command' || (route.provider.kind !== 'replay' && reservationUsd(route, 1) > 0),
  );
}

export function missingKey(settings: Settings): string | undefined {
  for (const { providerName, provider } of allRoutes(settings)) {
    const variable = 'api_key_env' in provider ? provider.api_key_env : undefined;
    if (variable && !process.env[variable]?.trim()) {
      return `The provider "${providerName}" needs its key in ${variable}, which is not set; export it, or use a relay provider, which needs none.`;
    }
  }
  return undefined;
}

export function requireKeys(settings: Settings): void {
  const problem = missingKey(settings);
  if (problem) throw new BadInput(problem);
}

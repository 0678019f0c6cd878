import type { ModelTool } from '../campaign/model/job.ts';
import type { RoleName } from '../campaign/model/role.ts';
import type { Effort } from '../campaign/model-call.ts';
import { OUTCOMES } from '../campaign/replies.ts';
import { leanRoles } from './lean-roles.ts';
import type { MaterialKind } from './materials.ts';
import * as returns from './returns.ts';
import { teamRoles } from './team-roles.ts';

export interface Role {
  /** All that it may be shown, in the order shown. Isolation and blindness are enforced here and nowhere else. */
  sees: MaterialKind[];
  /** The files of `prompts/protocols/` that follow its own prompt. */
  protocols: string[];
  tools?: ModelTool[];
  /** How many of its replies may end in tool calls. */
  toolTurns?: number;
  effort: Effort;
  /** Thinking included. A call that is cut off is the dearest of all, so those that think hardest get the most. */
  maxTokens: number;
  /** What a reply must hold. */
  returns: returns.Requirement;
  /** A reply that is cut off keeps its finished steps and is continued. Otherwise the call is made afresh. */
  continues?: boolean;
  /** It starts new work, which AMBER forbids. */
  opensWork?: boolean;
  /** Each call is a fresh look at the same material, which therefore repays caching, and is told nothing of earlier tries. */
  blind?: boolean;
  /** By default it runs on the author's model, which is not the referees'. */
  isAuthor?: boolean;
  /** The person waits for its reply and is its only reader, so any words will do, and it never goes in a batch. */
  converses?: boolean;
}

const PLANNING: MaterialKind[] = ['contract', 'briefing', 'frozen', 'cards', 'scout', 'refuter', 'ledger'];
const GROUNDING: ModelTool[] = ['python', 'search', 'read'];

/** A role is a file in `prompts/` and a row here. */
export const ROLES: Record<RoleName, Role> = {
  drafter: {
    sees: ['posed', 'note'],
    protocols: ['steps'],
    effort: 'high',
    maxTokens: 24_000,
    returns: returns.contract,
  },
  scout: {
    sees: ['contract', 'briefing', 'cards', 'proof'],
    protocols: ['sources', 'steps'],
    tools: ['search', 'read'],
    toolTurns: 6,
    effort: 'high',
    maxTokens: 12_000,
    returns: returns.verdict(...OUTCOMES.scout),
  },
  reader: {
    sees: ['contract', 'requests', 'document'],
    protocols: ['steps'],
    effort: 'medium',
    maxTokens: 12_000,
    returns: returns.quoting('card'),
  },
  matcher: {
    sees: ['contract', 'assumption', 'evidence'],
    protocols: ['steps'],
    effort: 'high',
    maxTokens: 12_000,
    returns: returns.verdict(...OUTCOMES.matcher),
  },
  selector: {
    sees: ['contract', 'frozen', 'results'],
    protocols: ['steps'],
    effort: 'medium',
    maxTokens: 12_000,
    returns: returns.selection,
  },
  planner: {
    sees: [...PLANNING, 'note'],
    protocols: ['steps'],
    effort: 'high',
    maxTokens: 64_000,
    returns: returns.ladder,
  },
  strategist: {
    sees: PLANNING,
    protocols: ['steps'],
    effort: 'max',
    maxTokens: 128_000,
    returns: returns.plans,
  },
  prover: {
    sees: ['contract', 'briefing', 'frozen', 'cards', 'refuter', 'ledger', 'plan', 'sketch'],
    protocols: ['proof', 'grounding', 'steps'],
    tools: GROUNDING,
    toolTurns: 8,
    effort: 'xhigh',
    maxTokens: 128_000,
    returns: returns.proof,
    continues: true,
    opensWork: true,
    isAuthor: true,
  },
  refuter: {
    sees: ['contract', 'briefing', 'frozen', 'plan'],
    protocols: ['steps'],
    tools: ['python'],
    toolTurns: 5,
    effort: 'xhigh',
    maxTokens: 64_000,
    returns: returns.refutation,
    continues: true,
  },
  verifier: {
    sees: ['bundle'],
    protocols: ['steps'],
    tools: ['python'],
    toolTurns: 2,
    effort: 'high',
    maxTokens: 64_000,
    returns: returns.report,
    blind: true,
  },
  clerk: {
    sees: ['bundle', 'report'],
    protocols: ['steps'],
    effort: 'medium',
    maxTokens: 32_000,
    returns: returns.report,
  },
  triage: {
    sees: ['bundle', 'findings'],
    protocols: ['steps'],
    effort: 'high',
    maxTokens: 32_000,
    returns: returns.rulings,
  },
  reviser: {
    sees: ['bundle', 'frozen', 'cards', 'findings'],
    protocols: ['proof', 'grounding', 'steps'],
    tools: GROUNDING,
    toolTurns: 4,
    effort: 'high',
    maxTokens: 128_000,
    returns: returns.proof,
    continues: true,
    isAuthor: true,
  },
  weakener: {
    sees: [...PLANNING, 'pool', 'note'],
    protocols: ['steps'],
    effort: 'max',
    maxTokens: 128_000,
    returns: returns.menu,
  },
  lifter: {
    sees: ['bundle', 'briefing', 'parent'],
    protocols: ['steps'],
    effort: 'high',
    maxTokens: 24_000,
    returns: returns.verdict(...OUTCOMES.lifter),
  },
  explainer: {
    sees: ['contract', 'proof', 'note'],
    protocols: ['steps'],
    effort: 'medium',
    maxTokens: 12_000,
    returns: returns.verdict(),
  },
  colleague: {
    sees: ['standing', 'conversation', 'note'],
    protocols: ['steps'],
    tools: ['lookup'],
    toolTurns: 5,
    effort: 'medium',
    maxTokens: 12_000,
    returns: returns.verdict(),
    converses: true,
  },
  prospector: {
    sees: ['document'],
    protocols: ['steps'],
    effort: 'low',
    maxTokens: 16_000,
    returns: returns.quoting('problem'),
  },
  portfolio: {
    sees: ['problems'],
    protocols: ['steps'],
    effort: 'medium',
    maxTokens: 16_000,
    returns: returns.ranking,
  },
  ...leanRoles,
  ...teamRoles,
};

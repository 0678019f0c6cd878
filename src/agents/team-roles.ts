import { OUTCOMES } from '../campaign/replies.ts';
import { verdict } from './returns.ts';
import type { Role } from './roles.ts';
import { checkerReturn, rootReturn, solverReturn } from './team-returns.ts';

const root: Role = {
  sees: ['posed', 'note', 'steps', 'task'],
  protocols: ['leading', 'steps', 'team'],
  effort: 'high',
  maxTokens: 24_000,
  returns: rootReturn,
};

/** The roles of the architectures in which R is a model, and the reader who judges such a run from outside. */
export const teamRoles: Record<'root' | 'memory-root' | 'solver' | 'checker' | 'judge', Role> = {
  root,
  'memory-root': { ...root, tools: ['recall'], toolTurns: 3 },
  solver: {
    sees: ['posed', 'steps', 'task'],
    protocols: ['steps', 'team'],
    tools: ['python'],
    toolTurns: 3,
    effort: 'xhigh',
    maxTokens: 128_000,
    returns: solverReturn,
    continues: true,
    opensWork: true,
    isAuthor: true,
  },
  checker: {
    sees: ['posed', 'steps', 'task'],
    protocols: ['steps', 'team'],
    effort: 'high',
    maxTokens: 64_000,
    returns: checkerReturn,
  },
  judge: {
    sees: ['posed', 'steps', 'task'],
    protocols: ['steps'],
    effort: 'high',
    maxTokens: 64_000,
    returns: verdict(...OUTCOMES.judge),
  },
};

import { MAIN, MAX_PIECES_PER_REPLY, pieceName } from '../campaign/lean/pieces.ts';
import { codeOf } from '../campaign/lean/source.ts';
import { isYes } from '../campaign/model/job.ts';
import { OUTCOMES } from '../campaign/replies.ts';
import { termsOf } from '../campaign/teams/terms.ts';
import { type Requirement, verdict } from './returns.ts';
import type { Role } from './roles.ts';

const statement: Requirement = (steps) =>
  steps.filter(codeOf).length === 1
    ? undefined
    : 'it needs exactly one step with a <code> field, holding the whole file';

const translation: Requirement = (steps) =>
  steps.some((step) => step.statement) ? undefined : 'it needs a step whose statement is the translation';

const pieces: Requirement = (steps, job) => {
  const names = steps.filter(codeOf).map(pieceName);
  if (names.length > MAX_PIECES_PER_REPLY) return `it has more than ${MAX_PIECES_PER_REPLY} steps with code`;
  if (new Set(names).size < names.length) return 'two of its steps have the same id, or both declare `main`';
  const isFirst = termsOf(job).opens;
  if (isFirst && !names.includes(MAIN)) return 'it needs a step whose <code> field is `theorem main : Goal := …`';
  return names.length > 0 || steps.some((step) => isYes(step, 'drop')) ? undefined : 'no step has a <code> field';
};

/** The two phases are two roles, so that whoever writes the statement can never be shown the proof. */
export const leanRoles: Record<'formalizer' | 'translator' | 'comparer' | 'tactician', Role> = {
  formalizer: {
    sees: ['contract', 'note', 'lean', 'task'],
    protocols: ['steps'],
    effort: 'high',
    maxTokens: 16_000,
    returns: statement,
    opensWork: true,
  },
  translator: {
    sees: ['lean'],
    protocols: ['steps'],
    effort: 'medium',
    maxTokens: 8000,
    returns: translation,
  },
  comparer: {
    sees: ['contract', 'lean'],
    protocols: ['steps'],
    effort: 'medium',
    maxTokens: 8000,
    returns: verdict(...OUTCOMES.comparer),
  },
  tactician: {
    sees: ['contract', 'proof', 'lean', 'task'],
    protocols: ['steps'],
    effort: 'high',
    maxTokens: 64_000,
    returns: pieces,
    opensWork: true,
    isAuthor: true,
  },
};

/** What a named part of a document is for. `other` is a statement by a less usual name. */
export type Kind = 'open' | 'informal' | 'claim' | 'other' | 'setting' | 'proof' | 'aside';

const NAMES: [Kind, string][] = [
  [
    'proof',
    '(?:sketch of (?:the )?|claim|ieee)?proof(?: ?(?:of|sketch|idea)\\b.*)?|solution|beweis|preuve|démonstration|pf|soln?',
  ],
  [
    'open',
    'conjecture|question|problem|conj|cnj|ques|quest|qn|prob|vermutung|frage|problème|problema|conjetura|conjectura|congettura|гипотеза|задача',
  ],
  [
    'claim',
    'theorem|proposition|lemma|corollary|claim|statement|exercise|goal|thm|theo|prop|lem|cor|satz|théorème|teorema|теорема',
  ],
  ['other', 'fact|observation|assertion|main result'],
  [
    'setting',
    'definition|notation|convention|assumption|hypothesis|hypotheses|axiom|construction|condition|setting|setup|preliminaries|defn?|dfn|defi|définition',
  ],
  ['aside', 'remark|example|note|acknowledge?ment|abstract|rem|rmk|reference|related|(?:the)?bibliography'],
];
const QUALIFIER = '(?:the|main|open|my|our|formal|named|restated|informal|strong|weak|research)';
const PATTERNS = NAMES.map(
  ([kind, names]) => [kind, new RegExp(`^(?:${QUALIFIER} ?)*(?:${names})s?(?:box|env)?$`)] as const,
);

/** The kind of `Conjecture 2.1 (Erdős)`, `Main theorem` or `conj*`; none for `History of the problem`. */
export function kindOf(name: string): Kind | undefined {
  const words = name
    .slice(0, 200)
    .replace(/\\[A-Za-z]+|[*_{}\u00a0]/g, ' ')
    .replace(/^[\s\d.]+/, '')
    .replace(/[\d.:(~—–][\s\S]*| [A-Z]\b[\s\S]*/, '')
    .trim()
    .toLowerCase()
    .replace(/^(problem|conjecture) statement$|^statement of the (problem|conjecture)$/, 'problem');
  const kind = PATTERNS.find(([, pattern]) => pattern.test(words))?.[0];
  return kind === 'open' && words.includes('informal') ? 'informal' : kind;
}

/** For a name that the author gave to a kind of statement, any word counts: `Goldbach's Conjecture`. */
export function kindOfAnyWord(name: string): Kind | undefined {
  const words =
    name
      .slice(0, 400)
      .replace(/\\[A-Za-z]+/g, ' ')
      .match(/\p{L}{5,}/gu) ?? [];
  return kindOf(name) ?? words.map(kindOf).find(Boolean);
}

/** Whether a name says more than `Main Theorem` or `Lemma 2.1` does. What more it says may be a hypothesis. */
export function hasTitle(name: string): boolean {
  return /[(:—–$\\]|(\d|\.| [A-Z]) +\S*[\p{L}\d]/u.test(name.replace(/^[\s\d.]+|[.:\s]+$/g, ''));
}

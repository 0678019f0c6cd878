/**
 * All that differs between versions of the rules. A proof, a reading of a reply and a recording name their version,
 * and are audited and replayed by it. To change a rule, add a version; a released one is never edited.
 */
export interface Rules {
  /** Stands above the proof in a bundle. */
  proofHeading: string;
  /** A bundle has the conjecture, the whole core of each cited result, and the sentences around a card's quotation. */
  keepsContext: boolean;
  /** Where a question was posed, the proposed answer is pinned. */
  pinsAnswers: boolean;
  /** A mark counts however it is typeset, and in a remark or the Contract too. */
  marksAnywhere: boolean;
  /** A citation that nobody has read is an assumption. Otherwise it waits for a card, and the passes start again. */
  assumesCitations: boolean;
  /** From this many characters on, each pass also answers for a fifth of the proof. */
  longProof: number;
  /** The referee who hunts counterexamples may run scripts. */
  refereeComputes: boolean;
  /** One pass goes first once this many texts of a statement have been rejected. */
  rejectionsBeforeOnePass: number;
  /** How many passes external verdicts may replace. */
  replaceablePasses: number;
  /** A relay reply that repeats another is void. */
  refusesRepeats: boolean;
  /** What code does not recognize in a reply counts against the proof, and Triage reads a report whole. */
  failsClosed: boolean;
  /** Any dismissal needs a second Triage, not only that of a grave finding. */
  alwaysTwoTriages: boolean;
  /** What this many passes raised is never pedantic. */
  tooManyForPedantry: number;
  findingsPerTriage: number;
  /** A later proof meets the rulings and retractions that ended the earlier ones. */
  remembersRulings: boolean;
  /** `[strategy]` decides how a statement is attacked. Otherwise it is the harness's own order. */
  followsStrategy: boolean;
  /** Provers and Revisers may call tools, and a Prover may return a disproof. */
  groundsAuthors: boolean;
  /** A text that is provided again, for another request, is read again. */
  readsAgain: boolean;
}

const NEVER = Number.POSITIVE_INFINITY;

const VERSIONS = {
  1: {
    proofHeading: 'PROOF UNDER REVIEW',
    keepsContext: false,
    pinsAnswers: false,
    marksAnywhere: false,
    assumesCitations: false,
    longProof: NEVER,
    refereeComputes: false,
    rejectionsBeforeOnePass: NEVER,
    replaceablePasses: 5,
    refusesRepeats: false,
    failsClosed: false,
    alwaysTwoTriages: false,
    tooManyForPedantry: NEVER,
    findingsPerTriage: NEVER,
    remembersRulings: false,
    followsStrategy: false,
    groundsAuthors: false,
    readsAgain: false,
  },
  2: {
    proofHeading: 'PROOF UNDER REVIEW',
    keepsContext: true,
    pinsAnswers: true,
    marksAnywhere: true,
    assumesCitations: true,
    longProof: 6000,
    refereeComputes: true,
    rejectionsBeforeOnePass: 2,
    replaceablePasses: 2,
    refusesRepeats: true,
    failsClosed: true,
    alwaysTwoTriages: true,
    tooManyForPedantry: 3,
    findingsPerTriage: 50,
    remembersRulings: true,
    followsStrategy: true,
    groundsAuthors: true,
    readsAgain: true,
  },
} satisfies Record<number, Rules>;

export type RulesVersion = keyof typeof VERSIONS;

export const RULES_VERSIONS = Object.keys(VERSIONS).map(Number) as RulesVersion[];

/** The only version that certifies anything in a live campaign. */
export const TODAYS_RULES = Math.max(...RULES_VERSIONS) as RulesVersion;

/** Of a proof or a reading, those that made it. Of a campaign, those in force. */
export function rulesOf({ rules }: { rules: RulesVersion }): Rules {
  return VERSIONS[rules];
}

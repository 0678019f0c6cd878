/**
 * All that differs between versions of the rules. A proof, a reading of a reply and a recording name their version,
 * and are audited and replayed by it. To change a rule, add a version; a released one is never edited.
 */
export interface Rules {
  /** Stands above the proof in a bundle. */
  proofHeading: string;
}

const VERSIONS = {
  1: { proofHeading: 'PROOF UNDER REVIEW' },
} satisfies Record<number, Rules>;

export type RulesVersion = keyof typeof VERSIONS;

export const RULES_VERSIONS = Object.keys(VERSIONS).map(Number) as RulesVersion[];

/** The only version that certifies anything in a live campaign. */
export const TODAYS_RULES = Math.max(...RULES_VERSIONS) as RulesVersion;

/** Of a proof or a reading, those that made it. Of a campaign, those in force. */
export function rulesOf({ rules }: { rules: RulesVersion }): Rules {
  return VERSIONS[rules];
}

import { parse, stringify } from 'smol-toml';
import type { Posed, TeamArchitecture } from '../../campaign/model/campaign.ts';
import { rulesOf } from '../../campaign/teams/index.ts';
import { JUDGE_AFTERWARDS } from '../../campaign/teams/judge.ts';
import type { SettingsFile } from '../../orchestrator/create.ts';
import { plural } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Member } from '../series.ts';

/** One way to staff a run. */
export interface Arm {
  architecture: TeamArchitecture;
  /** Solvers and checkers together. R is not counted. */
  agents: number;
  /** Whether half of the agents are checkers. */
  verifying: boolean;
}

const VERIFYING: Record<TeamArchitecture, boolean[]> = {
  vanilla: [false],
  check: [true],
  paired: [true],
  memory: [false, true],
};

function solversIn({ agents, verifying }: Arm): number {
  return verifying ? agents / 2 : agents;
}

export function armName({ architecture, agents, verifying }: Arm): string {
  return `${architecture}, ${plural(agents, 'agent')}${verifying ? ', half verify' : ''}`;
}

function obstacleTo(arm: Arm): string | undefined {
  const { maxSolvers } = rulesOf(arm.architecture, arm.verifying);
  if (!Number.isInteger(solversIn(arm))) return 'an odd number cannot be halved';
  return solversIn(arm) > maxSolvers ? `it takes at most ${plural(maxSolvers, 'solver')}` : undefined;
}

/** An arm that cannot be staffed as named is left out, never run with other numbers under its name. */
export function armsOf(architectures: TeamArchitecture[], sizes: number[]): { arms: Arm[]; leftOut: string[] } {
  const all = architectures.flatMap((architecture) =>
    VERIFYING[architecture].flatMap((verifying) => sizes.map((agents) => ({ architecture, agents, verifying }))),
  );
  return {
    arms: all.filter((arm) => !obstacleTo(arm)),
    leftOut: all.filter(obstacleTo).map((arm) => `${armName(arm)}: ${obstacleTo(arm)}`),
  };
}

/** A problem is known by its text, so that an edited file never inherits the runs of the old one. */
export function problemKey({ posed, context, macros }: Posed): string {
  return shortHash(JSON.stringify([posed, context, macros])).slice(0, 8);
}

export function memberFor(problem: Posed, arm: Arm, file: SettingsFile): Member {
  const settings = parse(file.text);
  const team = { ...(settings.team as object), agents: solversIn(arm), checkers: arm.verifying };
  return {
    ...problem,
    id: `${problem.sourceName}: ${armName(arm)}`,
    folder: `${problemKey(problem)}-${arm.architecture}-${arm.agents}${arm.verifying ? '-verifying' : ''}`,
    mode: arm.architecture,
    settings: { ...file, text: stringify({ ...settings, team }) },
    prepare: (writer) => writer.append(JUDGE_AFTERWARDS),
  };
}

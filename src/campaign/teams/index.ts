import { oneLine, plural } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import type { TeamArchitecture } from '../model/campaign.ts';
import { must } from '../state.ts';
import { certifyVerdict } from './certify.ts';
import { check } from './check.ts';
import { judgeVerdict } from './judge.ts';
import { memory } from './memory.ts';
import { paired } from './paired.ts';
import { lead } from './root.ts';
import type { Rules } from './rules.ts';
import { addresseesOf } from './steps.ts';
import { currentRound, isTeamMode, MARKS } from './turns.ts';
import { vanilla } from './vanilla.ts';
import { claimWords, teamVerdict, verdictStep } from './verdict.ts';

/** Only `memory` leaves it to the settings whether there are checkers. */
export function rulesOf(architecture: TeamArchitecture, checkers = false): Rules {
  return { vanilla, check, paired, memory: memory(checkers) }[architecture];
}

function endRun(agenda: Agenda): void {
  const verdict = teamVerdict(agenda.state);
  const text = verdict
    ? `The run is over. ${claimWords(verdict)}; nothing is certified: ${oneLine(verdict.text, 160)}`
    : 'The run is over, with no verdict from R';
  agenda.record({ type: 'noted', key: MARKS.ended, alert: 'result', claimId: agenda.campaign.rootId, text });
}

function noteLimit(agenda: Agenda, { maxSolvers }: Rules): void {
  const { mode, policy } = agenda.campaign;
  const key = `team/limit-${policy.team.agents}`;
  if (policy.team.agents <= maxSolvers || agenda.isDone(key)) return;
  const text = `${mode} takes at most ${plural(maxSolvers, 'solver')}, so it runs with that many and not ${policy.team.agents}`;
  agenda.record({ type: 'noted', key, text });
}

function playRound(agenda: Agenda, rules: Rules): void {
  noteLimit(agenda, rules);
  const number = currentRound(agenda.state);
  const steps = lead(agenda, rules, number);
  if (!steps) return;
  const solvers = [...new Set(steps.flatMap(addresseesOf))].sort();
  if (solvers.length === 0) endRun(agenda);
  else if (rules.play({ agenda, rules, number, solvers })) lead(agenda, rules, number + 1);
}

/** R, a round, R again, until R briefs nobody. Afterwards, only what the person asks to be done with the verdict. */
export function runTeam(agenda: Agenda): void {
  const { state, campaign } = agenda;
  if (!isTeamMode(campaign.mode)) return;
  if (!agenda.isDone(MARKS.ended)) {
    const isOpen = must(state.claims, campaign.rootId).status === 'open';
    if (isOpen) playRound(agenda, rulesOf(campaign.mode, campaign.policy.team.checkers));
    return;
  }
  const verdict = verdictStep(state);
  if (verdict && agenda.isDone(MARKS.certify)) certifyVerdict(agenda, verdict);
  if (verdict && agenda.isDone(MARKS.judge) && !agenda.isDone(MARKS.judged)) judgeVerdict(agenda, verdict);
}

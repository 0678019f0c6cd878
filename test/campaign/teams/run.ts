import { auditCampaign } from '../../../src/audit/index.ts';
import { teamRecord } from '../../../src/reports/record/team.ts';
import { scriptedCampaign } from '../../support/campaign.ts';
import { TEAM, turnIn } from './players.ts';

/** A campaign of one architecture with scripted agents, run until nothing can proceed. */
export async function teamRun(mode, { script = {}, team = 'agents = 2', settings = '', ...rest } = {}) {
  const campaign = scriptedCampaign({
    mode,
    script: { ...TEAM, ...script },
    settings: `[team]\n${team}\n${settings}`,
    ...rest,
  });
  const ending = await campaign.run();
  const turns = () => campaign.requests.filter(({ identity }) => identity.startsWith('team/'));
  return {
    ...campaign,
    ending,
    turns: () => turns().map(({ text }) => turnIn(text)),
    requestsAt: (name) => turns().flatMap(({ text }) => (turnIn(text) === name ? [text] : [])),
    record: () => teamRecord(campaign.store),
    broken: () => [...new Set(auditCampaign(campaign.store).map(({ rule }) => rule))],
  };
}

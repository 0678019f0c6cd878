import { verificationOf } from '../../../src/reports/verification.ts';
import { scriptedCampaign } from '../../support/campaign.ts';
import { reply, ruling, verdict } from '../../support/replies.ts';

export const result = ({ store }) => verificationOf(store);
export const givesUp = reply(verdict('no-progress'));
export const overruled = (text) => ruling(text, 'overruled');

export async function ran(options) {
  const campaign = scriptedCampaign({ rulesOnly: true, ...options });
  await campaign.run();
  return campaign;
}
export const proved = (script, options) => ran({ mode: 'prove', script, ...options });

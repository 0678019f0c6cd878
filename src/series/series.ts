import { join } from 'node:path';
import { decide } from '../campaign/decide.ts';
import { campaignOf } from '../campaign/state.ts';
import { sendCommand } from '../orchestrator/client.ts';
import { createCampaign, type NewCampaign, replaceSettings, type SettingsFile } from '../orchestrator/create.ts';
import { orchestrate, type RunOptions } from '../orchestrator/orchestrate.ts';
import { policyOf, requireKeys } from '../orchestrator/routes.ts';
import { parseSettings } from '../orchestrator/settings.ts';
import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/open.ts';

/** A member may have settings of its own. The cap is always that of the series. */
export type Member = Omit<NewCampaign, 'dir' | 'settings'> & { folder: string; settings?: SettingsFile };

/** What a campaign has cost, or may yet be found to have cost if its orchestrator died in mid-call. */
function committedUsd(dir: string): Promise<number> {
  return withStore(dir, ({ state }) => campaignOf(state).spentUsd + campaignOf(state).reservedUsd);
}

/** Runs small campaigns one after another under one cap, each as far as it can go. Running it again resumes them. Gives their folders. */
export async function runSeries(
  parent: string,
  members: Member[],
  file: SettingsFile,
  options: RunOptions & { onMember?: (index: number) => void },
): Promise<string[]> {
  const settings = parseSettings(file.text, file.path);
  requireKeys(settings);
  const isPaid = Object.values(policyOf(settings).ceilingsUsd).some((usd) => usd > 0);
  const spent = new Map<string, number>();
  const dirs = members.map(({ folder }) => join(parent, folder));
  for (const [index, { folder: _folder, ...member }] of members.entries()) {
    const dir = dirs[index] as string;
    if (!isCampaign(dir)) createCampaign({ ...member, dir, settings: member.settings ?? file });
    spent.set(dir, await committedUsd(dir));
  }
  for (const [index, dir] of dirs.entries()) {
    const isOver = await withStore(
      dir,
      ({ state }) =>
        campaignOf(state).sessions > 0 &&
        [state.jobs, state.gates].every((table) => table.open().length === 0) &&
        state.claims.open().length === 0 &&
        // A crash can fall between a reply and what the rules make of it.
        decide(state, new Date().toISOString()).events.length === 0,
    );
    if (isOver || options.signal?.aborted) continue;
    options.onMember?.(index);
    const others = [...spent].reduce((sum, [other, usd]) => (other === dir ? sum : sum + usd), 0);
    const capUsd = Math.max(0, settings.budget.usd - others);
    await replaceSettings(dir, members[index]?.settings ?? file);
    if (capUsd !== (await withStore(dir, ({ state }) => campaignOf(state).capUsd)))
      await sendCommand(dir, { type: 'set-cap', capUsd });
    const ending = await orchestrate(dir, options);
    const usedUsd = await committedUsd(dir);
    spent.set(dir, usedUsd);
    // What it has not used goes to the next, so it must not be able to spend it too if someone runs it by hand.
    if (ending !== 'finished' && isPaid) await sendCommand(dir, { type: 'set-cap', capUsd: usedUsd });
  }
  return dirs;
}

import { realpathSync } from 'node:fs';
import { auditCampaign } from '../audit/index.ts';
import type { Command } from '../campaign/commands/command.ts';
import type { Offered } from '../campaign/imports/model.ts';
import { offerOf } from '../campaign/imports/offer.ts';
import { campaignOf } from '../campaign/state.ts';
import { BadInput } from '../errors.ts';
import { isSeries } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { campaignsIn } from '../store/purse.ts';
import { isUsersOwn } from './lineage.ts';
import { outdatedTest } from './outdated.ts';
import { noticeSetbacks } from './setbacks.ts';

interface Offer {
  offers: Offered[];
  doubts: string[];
}

async function offerIn(dir: string): Promise<Offer> {
  await noticeSetbacks(dir);
  return withStore(dir, async (store) => {
    const isOutdated = await outdatedTest(store.state);
    // It is read first, so that the audit covers all that was read, even beside an orchestrator.
    const offer = store.snapshot((state) => {
      const { uuid, name } = campaignOf(state);
      const { seq, hash } = store.head();
      return offerOf(
        state,
        { uuid, name, dir: realpathSync(dir), lastEvent: { seq, hash }, isOwn: isUsersOwn(store) },
        isOutdated,
      );
    });
    // That rule is about R's own verdict, which is never imported.
    const violation = auditCampaign(store).find(({ rule }) => rule !== 'support-checked');
    if (!violation) return offer;
    throw new BadInput(
      `${dir} fails its audit, so nothing can be built on it (${violation.rule}: ${violation.message})`,
    );
  });
}

/** The command that imports the results of these campaigns or series, and why any result is left out. */
export async function importFrom(paths: string[], isRepeated = false): Promise<{ command: Command; doubts: string[] }> {
  const all: Offer[] = [];
  for (const path of paths) {
    const dirs = isSeries(path) ? await campaignsIn(path) : [path];
    const found: Offer[] = [];
    for (const dir of dirs) found.push(await offerIn(dir));
    if (!isRepeated && found.every(({ offers }) => offers.length === 0)) {
      const doubts = found.flatMap((offer) => offer.doubts).map((doubt) => ` ${doubt}.`);
      throw new BadInput(`${path} has no frozen or conditional result to build on.${doubts.join('')}`);
    }
    all.push(...found);
  }
  return {
    command: { type: 'import', offers: all.flatMap(({ offers }) => offers), isRepeated },
    doubts: all.flatMap(({ doubts }) => doubts),
  };
}

import { join, parse, relative } from 'node:path';
import { prospectOrigin, rankedProspects } from '../campaign/sources/prospect.ts';
import { campaignOf } from '../campaign/state.ts';
import { BadInput } from '../errors.ts';
import { CAMPAIGNS_FOLDER, replaceSettings, type SettingsFile } from '../orchestrator/create.ts';
import { seriesSettings } from '../series/run.ts';
import { enrol, type Member } from '../series/series.ts';
import { isSameProblem, membersFor, type Problem, problemsInLines } from '../series/sweep/problems.ts';
import { isCampaign, isSeries, SETTINGS_FILE } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { campaignsIn, withPurse } from '../store/purse.ts';
import { isOccupied } from '../store/staging.ts';
import { readText } from '../system/files.ts';
import { plural, slugOf } from '../text/format.ts';
import { shortHash } from '../text/hash.ts';
import { type InputOptions, pinnedIn, settingsFile } from './inputs.ts';
import { EXIT, progress } from './output.ts';
import { offeringRelay, offerRelayIn } from './relay-offer.ts';
import { printSeries, runSeriesHere, startSeries } from './series.ts';

const MAX_FILE_BYTES = 200_000_000;

async function prospectsIn(dir: string): Promise<Problem[]> {
  const found = await withStore(dir, ({ state }) => {
    if (campaignOf(state).mode !== 'prospect')
      throw new BadInput(`${dir} is a campaign; give files, or the folder that \`belay prospect\` made.`);
    return rankedProspects(state);
  });
  if (!found) throw new BadInput(`The papers in ${dir} are not yet read; run \`belay prospect\` again first.`);
  if (found.length === 0) throw new BadInput(`The papers in ${dir} pose no open problem; give other files.`);
  return found.map((prospect, index) => ({
    ...prospectOrigin(prospect),
    id: `${index + 1}-${slugOf(prospect.title) || 'problem'}`,
    place: `${dir}, problem ${index + 1}`,
  }));
}

async function problemsIn(path: string, options: InputOptions): Promise<Problem[]> {
  if (isCampaign(path)) return prospectsIn(path);
  if (/\.(jsonl|ndjson|json)$/i.test(path) || /^\s*\{\s*"/.test(beginningOf(path)))
    return problemsInLines(readText(path, MAX_FILE_BYTES), path);
  return [{ ...(await pinnedIn(path, options)).origin, id: parse(path).name, place: path }];
}

/** A list of problems under another name must not become one problem, with its answers in it. */
function beginningOf(path: string): string {
  return /\.pdf$/i.test(path) ? '' : readText(path, MAX_FILE_BYTES).slice(0, 1000);
}

/** The same files lead to the same folder, so that the same command resumes. */
function usualDir(files: string[]): string {
  const [first = ''] = files;
  const name = files.length === 1 ? parse(first).name : shortHash(files.join('\n')).slice(0, 8);
  return join(CAMPAIGNS_FOLDER, `sweep-${name}`);
}

async function refuseOtherProblems(dir: string, members: Member[]): Promise<void> {
  for (const member of members) {
    const place = join(dir, member.folder);
    const isOther = (): Promise<boolean> => withStore(place, ({ state }) => !isSameProblem(campaignOf(state), member));
    if (isCampaign(place) && (await isOther()))
      throw new BadInput(
        `${dir} holds another problem with the id "${member.id}"; rename it, or name a new folder with --dir.`,
      );
  }
}

/** Without --config a sweep keeps its settings, and a problem that joins it gets those of the first. */
async function takeUp(dir: string, members: Member[], options: InputOptions): Promise<void> {
  const { config } = options;
  const held = isSeries(dir) ? await campaignsIn(dir) : [];
  const [first] = held;
  if (config || !first) {
    const settings = await offeringRelay(settingsFile(config), options);
    await enrol({ dir, kind: 'sweep', members, settings });
    const named = new Set(members.map(({ folder }) => folder));
    for (const place of held) if (!named.has(parse(place).base)) await replaceSettings(place, settings);
    return;
  }
  const fresh = members.filter(({ folder }) => !isCampaign(join(dir, folder)));
  await offerRelayIn(dir, options);
  await withPurse(dir, seriesSettings);
  const settings: SettingsFile = settingsFile(join(first, SETTINGS_FILE));
  await enrol({ dir, kind: 'sweep', members: fresh, settings, keepsCap: true });
}

export async function sweep(files: string[], options: InputOptions & { detach?: boolean }): Promise<void> {
  const dir = options.dir ?? usualDir(files);
  if (files.length === 0 && !(options.dir && isSeries(dir)))
    throw new BadInput('Name the files that hold the problems, or a sweep to resume with --dir.');
  const problems: Problem[] = [];
  for (const file of files) problems.push(...(await problemsIn(file, options)));
  const members = membersFor(problems);
  await refuseOtherProblems(dir, members);
  const hasLostPurse = members.some(({ folder }) => isCampaign(join(dir, folder)));
  if (isOccupied(dir) && !isSeries(dir) && !hasLostPurse)
    throw new BadInput(`${dir} is neither a sweep nor an empty folder; name a new one with --dir.`);
  await takeUp(dir, members, options);

  if (options.detach) await startSeries(dir);
  else {
    if (members.length > 0) progress(`Sweeping ${plural(members.length, 'problem')} in ${relative('.', dir)}`);
    await runSeriesHere(dir);
  }
  const { problems: rows } = await printSeries(dir, options);
  process.exitCode = !options.detach && rows.some(({ status }) => status === 'pending') ? EXIT.waiting : EXIT.done;
}

import { join, parse } from 'node:path';
import { campaignOf } from '../campaign/state.ts';
import { BadInput } from '../errors.ts';
import { CAMPAIGNS_FOLDER } from '../orchestrator/create.ts';
import { ownProof } from '../orchestrator/own-proof.ts';
import { parseGraded } from '../series/eval/graded.ts';
import { GRADES, type Rate, type Score, scoreOf, trialOf } from '../series/eval/score.ts';
import { type Member, runSeries } from '../series/series.ts';
import { wayOn } from '../series/table.ts';
import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { readText } from '../system/files.ts';
import { dollars, paragraphs, plural } from '../text/format.ts';
import { untilSignalled } from './foreground.ts';
import { type InputOptions, settingsFile } from './inputs.ts';
import { EXIT, print, showNews } from './output.ts';
import { offeringRelay } from './relay-offer.ts';

const MAX_FILE_BYTES = 200_000_000;

function rateText({ count, of, interval }: Rate): string {
  return `${count} of ${of} (${interval.map((end) => `${Math.round(end * 100)}%`).join(' to ')})`;
}

function scoreText(score: Score, repair: boolean): string {
  const row = (name: string, accepts: string, rejects: string): string =>
    `${name.padEnd(20)}${accepts.padEnd(28)}${rejects}`;
  const errors = (name: string, { falseAccepts, falseRejects }: Score['round']): string =>
    row(name, rateText(falseAccepts), rateText(falseRejects));
  const table = [
    row('', 'False accepts', 'False rejects'),
    errors('One pass', score.onePass),
    errors('Whole round', score.round),
  ];
  if (repair) table.push(row('With repair', '', rateText(score.falseRejectsAfterRepair)));
  const gradeRow = (name: string, cells: readonly (string | number)[]): string =>
    name.padEnd(14) + cells.map((cell) => String(cell).padStart(13)).join('');
  const { right, wrong } = score.grades;
  const grades = [
    gradeRow('', GRADES),
    gradeRow('Right proofs', Object.values(right)),
    gradeRow('Wrong proofs', Object.values(wrong)),
  ];
  return paragraphs(
    grades.join('\n'),
    table.join('\n'),
    `Intervals are 95% (Wilson). Left to the person, and counted as not frozen: ${score.undecided}.\n` +
      `Void passes: ${rateText(score.voidPasses)}. Cost: ${dollars(score.costUsd)} in ${plural(score.calls, 'call')}. Referees: ${score.models.join(', ')}.`,
  );
}

/** A trial keeps the flags that it began with, so a score under other flags would be of something that was not run. */
async function requireSameFlags(parent: string, members: Member[]): Promise<void> {
  for (const { folder, repair, firstPassAlone } of members) {
    const dir = join(parent, folder);
    if (!isCampaign(dir)) continue;
    const stored = await withStore(dir, ({ state }) => campaignOf(state));
    const flags = [
      ['--repair', stored.repair, repair],
      ['--stop-early', stored.firstPassAlone, firstPassAlone],
    ] as const;
    for (const [flag, was = false, is = false] of flags)
      if (was !== is)
        throw new BadInput(
          `${parent} was begun ${was ? 'with' : 'without'} ${flag}; run it the same way, or name another folder with --dir.`,
        );
  }
}

export async function evaluate(
  file: string,
  options: InputOptions & { repair?: boolean; stopEarly?: boolean },
): Promise<void> {
  const graded = parseGraded(readText(file, MAX_FILE_BYTES), file);
  const parent = options.dir ?? join(CAMPAIGNS_FOLDER, `eval-${parse(file).name}`);
  const members = graded.map(
    ({ id, key, statement, proof, correct }): Member => ({
      id,
      folder: key,
      name: key,
      mode: 'verify',
      posed: statement,
      context: '',
      macros: '',
      sourceName: 'a graded proof',
      firstPassAlone: options.stopEarly,
      repair: options.repair === true && correct,
      prepare: ownProof(proof),
    }),
  );
  await requireSameFlags(parent, members);
  const settings = await offeringRelay(settingsFile(options.config), options, parent);
  const dirs = await untilSignalled((signal) =>
    runSeries({ dir: parent, kind: 'eval', members, settings }, { signal, onNews: showNews }),
  );
  const trials = [];
  for (const [index, proof] of graded.entries()) {
    const dir = dirs[index] as string;
    trials.push(await withStore(dir, ({ state }) => ({ ...trialOf(state, proof), dir, nextAction: wayOn(state) })));
  }
  const score = scoreOf(trials);
  const waits = trials
    .filter(({ ending }) => ending === 'waiting')
    .map(({ dir, nextAction: action }) => `  ${dir}: ${action}`);
  print(options, { ...score, trials }, () =>
    paragraphs(
      scoreText(score, options.repair === true),
      waits.length > 0 && `Not yet counted; run this again to go on:\n${waits.join('\n')}`,
    ),
  );
  process.exitCode = waits.length > 0 ? EXIT.waiting : EXIT.done;
}

import { basename, resolve } from 'node:path';
import { macrosInForce } from '../campaign/amend/macros.ts';
import { certifiedProof } from '../campaign/certification/dependencies.ts';
import { campaignOf } from '../campaign/state.ts';
import { BadInput, Waiting } from '../errors.ts';
import { mathRenderer } from '../latex/screen/math.ts';
import { withStore } from '../store/open.ts';
import { withHome } from '../system/files.ts';
import { askForPath, chooseOnScreen, type Option } from '../tui/prompts.ts';

/** The campaign to show next, and what to say as it opens. */
export interface Opening {
  dir: string;
  greeting?: string;
}

/** Asks again, with the cause and what was typed, for as long as `use` refuses the path. */
async function withPath<Result>(
  question: string,
  use: (path: string) => Promise<Result | undefined>,
  text = '',
): Promise<Result | undefined> {
  let [typed, problem]: (string | undefined)[] = [text];
  for (;;) {
    typed = await askForPath(question, typed, problem);
    if (typed === undefined) return undefined;
    try {
      return await use(withHome(typed));
    } catch (error) {
      if (!(error instanceof BadInput || error instanceof Waiting)) throw error;
      problem = error.message;
    }
  }
}

const BEFORE_STARTING =
  'Before you :start it, :material adds data or code, :build-on adds earlier results, and :literature can keep searches from leaving this machine.';

/** Each makes a campaign from the person's files, as its command does, and starts nothing. */
export const BEGINNINGS: Record<string, () => Promise<Opening | undefined>> = {
  new: () =>
    withPath('Which file holds the conjecture?', async (path) => ({
      dir: await (await import('./new.ts')).newCampaign(path, {}),
      greeting: BEFORE_STARTING,
    })),
  verify: () =>
    withPath('Which file holds the statement?', async (statementPath) => {
      const statement = await (await import('./inputs.ts')).pinnedIn(statementPath, {});
      return withPath(
        'Which file holds your proof? It may be the same one; all of it is refereed.',
        async (proofPath) => ({
          dir: await (await import('./one-statement.ts')).handInProof(statement, statementPath, proofPath, {}),
        }),
      );
    }),
  review: () =>
    withPath('Which is the main file of the paper?', async (path) => (await import('./review.ts')).beginReview(path)),
};

const EXPORTS = [
  { id: 'html', ending: 'html', label: 'A page for a co-author', detail: 'One file, with every proof and report.' },
  { id: 'tex', ending: 'tex', label: 'The paper, as LaTeX' },
  { id: 'pdf', ending: 'pdf', label: 'The paper, as a PDF' },
  { id: 'record', ending: 'jsonl', label: 'The run record' },
] as const;

const FRAGMENT = { id: 'fragment', label: 'One statement with its proof, as LaTeX to paste' };

/** The statements that have a certified proof to export. */
function certifiedIn(dir: string): Promise<Option[]> {
  return withStore(dir, ({ state }) => {
    const math = mathRenderer(macrosInForce(state));
    return state.claims
      .all()
      .filter((claim) => certifiedProof(state, claim))
      .map(({ id, title, statement }) => ({ id, label: `${id}  ${math(title)}`, detail: math(statement) }));
  });
}

/** Gives the words for its success. */
export async function exportOnScreen(dir: string): Promise<string | undefined> {
  const certified = await certifiedIn(dir);
  const isReview = await withStore(dir, ({ state }) => campaignOf(state).mode === 'review');
  const wholes = EXPORTS.filter(({ id }) => !isReview || (id !== 'tex' && id !== 'pdf'));
  const id = await chooseOnScreen('Export what?', [...wholes, ...(certified.length > 0 ? [FRAGMENT] : [])]);
  const statement = id === FRAGMENT.id ? await chooseOnScreen('Which statement?', certified) : undefined;
  const chosen = EXPORTS.find((one) => one.id === (statement ? 'tex' : id));
  if (!chosen) return undefined;
  const write = async (out: string): Promise<string> => {
    await (await import('./records/export.ts')).exportCampaign(dir, { format: chosen.id, out, statement });
    return `Wrote ${resolve(out)}`;
  };
  return withPath('Write it to which file?', write, `${statement ?? basename(resolve(dir))}.${chosen.ending}`);
}

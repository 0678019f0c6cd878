import { existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Status } from '../campaign/status.ts';
import { BadInput } from '../errors.ts';
import type { SeriesStatus } from '../series/table.ts';
import { isCampaign, isSeries } from '../store/layout.ts';
import { isRunning } from '../store/lock.ts';
import { plural } from '../text/format.ts';
import { hasTerminal } from '../text/terminal.ts';
import type { Opening } from './guided.ts';
import { type JsonOption, print, progress } from './output.ts';
import { readStatus } from './status.ts';

type Listed = { dir: string } & (Status | SeriesStatus | { problem: string });

function campaignFolders(): string[] {
  const under = (folder: string): string[] =>
    existsSync(folder)
      ? readdirSync(folder)
          .sort()
          .map((name) => join(folder, name))
      : [];
  const canOpen = (dir: string): boolean => isCampaign(dir) || isSeries(dir);
  return canOpen('.')
    ? ['.']
    : [...under('campaigns'), ...under('.')].filter((dir) => !/(^|\/)\./.test(dir) && canOpen(dir));
}

function listed(): Promise<Listed[]> {
  const describe = async (dir: string): Promise<Listed> => {
    try {
      return { ...(await (isSeries(dir) ? (await import('./series.ts')).readSeries : readStatus)(dir)), dir };
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      return { dir, problem: error.message };
    }
  };
  return Promise.all(campaignFolders().map(describe));
}

function summary(campaign: Listed): string {
  if ('problem' in campaign) return campaign.problem;
  if ('problems' in campaign) {
    const { kind, problems, orchestrator, budget } = campaign;
    const pending = problems.filter(({ status }) => status === 'pending').length;
    return `${kind} of ${problems.length}, ${orchestrator}, ${pending} pending, ${budget.text}`;
  }
  const { orchestrator, outcome, budget, chain, gates, replay, relay, mode } = campaign;
  if (mode === 'imported') return 'an imported record';
  const frozen = chain.filter(({ status }) => status === 'frozen').length;
  const money = `${budget.state} ${budget.text}`;
  return [
    replay && 'REPLAY',
    orchestrator,
    // These ask for no signature, so their outcome would say "open" for ever.
    ['verify', 'prove', 'review'].includes(mode) ? mode : outcome,
    `${frozen} frozen`,
    money,
    `${plural(gates.length, 'gate')} open`,
    relay.length > 0 && `${plural(relay.length, 'relay prompt')} waiting`,
  ]
    .filter(Boolean)
    .join(', ');
}

export async function listCampaigns(options: JsonOption): Promise<void> {
  const campaigns = await listed();
  const lines = campaigns.map((campaign) => `${campaign.dir}: ${summary(campaign)}`);
  print(
    options,
    campaigns,
    () => lines.join('\n') || 'There is no campaign here. Try `belay demo`, or `belay new FILE`.',
  );
}

const BEGIN = [
  {
    id: 'new',
    label: 'Start a new campaign',
    detail: 'From a conjecture in text, Markdown, LaTeX or PDF. Nothing is spent until you start it.',
  },
  { id: 'verify', label: 'Verify a proof of your own', detail: 'Five blind referees read it.' },
  { id: 'review', label: 'Review a paper', detail: 'Statement by statement. You see the price first.' },
];
const DEMO = {
  id: 'demo',
  label: 'Watch the demo',
  detail: 'A recorded campaign on the Erdős–Straus conjecture. It needs no key and costs nothing.',
};
const EXITS = [
  { id: 'export', label: 'Export a page for a co-author, the paper, one statement or the record' },
  { id: 'switch', label: 'Switch to another campaign; this one goes on' },
  ...BEGIN,
];

const guided = (): Promise<typeof import('./guided.ts')> => import('./guided.ts');

/** Backing out of a question leads back to the list. */
async function choose(campaigns: Listed[]): Promise<Opening | undefined> {
  const { chooseOnScreen } = await import('../tui/prompts.ts');
  const existing = campaigns.map((one) => ({ id: `open ${one.dir}`, label: one.dir, detail: summary(one) }));
  for (;;) {
    const choice = await chooseOnScreen('Belay', [...existing, DEMO, ...BEGIN]);
    if (choice === undefined) return undefined;
    if (choice.startsWith('open ')) return { dir: choice.slice('open '.length) };
    if (choice === 'demo') return { dir: await (await import('./replay.ts')).startReplay() };
    const opening = await (await guided()).BEGINNINGS[choice]?.();
    if (opening) return opening;
  }
}

/** `belay` alone: the campaign, if there is just one and it is no demo, and otherwise a choice. */
export async function home(options: JsonOption): Promise<void> {
  if (options.json || !hasTerminal()) return listCampaigns(options);
  const campaigns = await listed();
  const only = campaigns.length === 1 ? campaigns[0] : undefined;
  const isDemo = only && only.dir !== '.' && 'replay' in only && only.replay;
  const opening = only && !isDemo ? { dir: only.dir } : await choose(campaigns);
  if (opening) await openScreen(opening.dir, false, opening.greeting);
}

async function after(exit: string, dir: string): Promise<Opening | undefined> {
  if (exit === 'switch') return choose(await listed());
  const { BEGINNINGS, exportOnScreen } = await guided();
  return exit === 'export' ? { dir, greeting: await exportOnScreen(dir) } : BEGINNINGS[exit]?.();
}

/** Shows a campaign, and each that the person goes on to, until they detach. */
export async function openScreen(first: string, readonly: boolean, greeting?: string): Promise<void> {
  const exits = EXITS.filter((exit) => !readonly || !BEGIN.some(({ id }) => id === exit.id));
  const shown = new Set<string>();
  for (let next: Opening | undefined = { dir: first, greeting }; next; ) {
    const { dir }: Opening = next;
    shown.add(relative('.', dir) || '.');
    if (isSeries(dir)) {
      await (await import('../tui/series/attach.ts')).attachSeries(dir, { readonly });
      break;
    }
    const { attach } = await import('../tui/attach.ts');
    const exit: string | undefined = await attach(dir, { readonly, exits, greeting: next.greeting });
    next = exit ? ((await after(exit, dir)) ?? { dir }) : undefined;
  }
  for (const dir of [...shown].filter(isRunning))
    progress(
      `${dir} goes on in the background. Come back with \`belay attach ${dir}\`, or end it with \`belay stop ${dir}\`.`,
    );
}

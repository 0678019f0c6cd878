import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Status } from '../campaign/status.ts';
import { BadInput } from '../errors.ts';
import type { SeriesStatus } from '../series/table.ts';
import { isCampaign, isSeries } from '../store/layout.ts';
import { plural } from '../text/format.ts';
import { hasTerminal } from '../text/terminal.ts';
import { type JsonOption, print } from './output.ts';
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
    outcome,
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

/** `belay` alone: the campaign, if there is just one, and otherwise a choice. */
export async function home(options: JsonOption): Promise<void> {
  if (options.json || !hasTerminal()) return listCampaigns(options);
  const campaigns = await listed();
  const { askOnScreen, chooseOnScreen } = await import('../tui/prompts.ts');
  const choices = [
    ...campaigns.map((campaign) => ({ id: `open ${campaign.dir}`, label: campaign.dir, detail: summary(campaign) })),
    {
      id: 'demo',
      label: 'Watch the demo',
      detail: 'A recorded campaign on the Erdős–Straus conjecture. It needs no key and costs nothing.',
    },
    {
      id: 'new',
      label: 'Start a new campaign',
      detail: 'From a conjecture in text, Markdown, LaTeX or PDF. Nothing is spent until you start it.',
    },
  ];
  const choice = campaigns.length === 1 ? choices[0]?.id : await chooseOnScreen('Belay', choices);
  if (choice === 'demo') return (await import('./demo.ts')).demo();
  const file = choice === 'new' ? await askOnScreen('Which file holds the conjecture?') : undefined;
  const dir = file
    ? await (await import('./new.ts')).newCampaign(file.trim(), {})
    : /^open (.*)/s.exec(choice ?? '')?.[1];
  if (dir) await openScreen(dir, false);
}

export async function openScreen(dir: string, readonly: boolean): Promise<void> {
  if (isSeries(dir)) await (await import('../tui/series/attach.ts')).attachSeries(dir, { readonly });
  else await (await import('../tui/attach.ts')).attach(dir, { readonly });
}

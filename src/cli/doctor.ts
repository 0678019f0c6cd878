import { EFFORTS } from '../campaign/model-call.ts';
import { campaignOf } from '../campaign/state.ts';
import { BadInput, Waiting } from '../errors.ts';
import { allRoutes, missingKey } from '../orchestrator/routes.ts';
import { settingsIn } from '../orchestrator/session.ts';
import { parseSettings, type Settings } from '../orchestrator/settings.ts';
import { requireTrust } from '../orchestrator/trust.ts';
import { connect } from '../providers/registry.ts';
import { texProblem } from '../reports/paper/compile.ts';
import { hasRoom } from '../store/disk.ts';
import { isCampaign, isOnNetwork } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { findLean } from '../tools/lean/index.ts';
import { sandboxProblem } from '../tools/sandbox/index.ts';
import { sandboxOffer } from '../tools/sandbox/offer.ts';
import { pythonProblem } from '../tools/sandbox/python.ts';
import { settingsFile } from './inputs.ts';
import { type Trial, tryModel } from './model-trials.ts';
import { EXIT, type JsonOption, print, progress } from './output.ts';

interface Finding {
  check: string;
  /** `missing`: a campaign runs without it, and does less. */
  state: 'ok' | 'missing' | 'broken';
  detail: string;
}

function finding(
  check: string,
  problem: string | undefined,
  otherwise: string,
  state: Finding['state'] = 'missing',
): Finding {
  return { check, state: problem ? state : 'ok', detail: problem ?? otherwise };
}

/** Nothing that the settings name is run or contacted unless this user has approved them. */
async function approvedSettings(dir: string | undefined, config: string | undefined): Promise<Settings> {
  const file = dir || (!config && isCampaign('.')) ? undefined : settingsFile(config);
  if (file) return parseSettings(file.text, file.path);
  const folder = dir ?? '.';
  const { uuid } = await withStore(folder, ({ state }) => campaignOf(state));
  const settings = settingsIn(folder);
  requireTrust(folder, uuid, settings);
  return settings;
}

async function modelFindings(settings: Settings, online: boolean): Promise<Finding[]> {
  // Of the roles that share a model, the one that asks most of it comes last, and is tried.
  const demanding = allRoutes(settings).toSorted(
    (a, b) => a.maxTokens - b.maxTokens || EFFORTS.indexOf(a.effort) - EFFORTS.indexOf(b.effort),
  );
  const routes = [...new Map(demanding.map((route) => [`${route.model} at ${route.providerName}`, route]))];
  const keyProblem = missingKey(settings);
  const models = routes.map(async ([name, route]) => {
    const { provider, priceAt } = route;
    const price = priceAt(0);
    const cost = price
      ? `$${price.input} in and $${price.output} out for a million tokens`
      : provider.kind === 'command'
        ? `cost unknown, so at most ${provider.max_calls} calls`
        : 'free';
    const isAsked = online && !keyProblem && 'base_url' in provider;
    const { seen, problem }: Trial = isAsked
      ? await tryModel(await connect(provider, { secretNames: [], paced: false }), route)
      : { seen: ['base_url' in provider ? 'not contacted without --online' : provider.kind] };
    return finding('model', problem && `${name}: ${problem}`, `${name}: ${[cost, ...seen].join('; ')}`, 'broken');
  });
  return [
    finding('keys', keyProblem, 'every key variable that is needed is set', 'broken'),
    ...(await Promise.all(models)),
  ];
}

async function settingsFindings(settings: Settings, online: boolean): Promise<Finding[]> {
  const lean = await findLean(settings.lean, { onProgress: progress });
  const isSilent = !settings.notify.command && !settings.notify.webhook;
  return [
    ...(await modelFindings(settings, online)),
    finding('python', await pythonProblem(settings.compute), (await sandboxOffer(settings.compute)).text),
    finding('lean', lean.problem, `version ${lean.lean?.version}`),
    finding(
      'notify',
      isSilent ? 'Only an attached screen will tell you of a gate. Set command or webhook under [notify].' : undefined,
      'set',
    ),
  ];
}

export async function doctor(
  dir: string | undefined,
  options: JsonOption & { config?: string; online?: boolean },
): Promise<void> {
  if (dir) await withStore(dir, () => {});
  const findings: Finding[] = [];
  try {
    findings.push(...(await settingsFindings(await approvedSettings(dir, options.config), options.online === true)));
  } catch (error) {
    if (!(error instanceof BadInput || error instanceof Waiting)) throw error;
    findings.push(finding('settings', error.message, '', 'broken'));
  }
  const folder = dir ?? '.';
  findings.push(
    finding('sandbox', await sandboxProblem(), 'model-written code runs confined'),
    finding('tex', texProblem(), 'PDFs can be made'),
    finding(
      'folder',
      hasRoom(folder) ? undefined : 'The disk is full; free some space.',
      isOnNetwork(folder) ? 'treated as shared: no WAL, and files are polled' : 'on a local disk, with room',
      'broken',
    ),
  );
  const ok = findings.every(({ state }) => state !== 'broken');
  print(options, { ok, findings }, () =>
    findings.map(({ state, check, detail }) => `${state.padEnd(8)}${check.padEnd(9)}${detail}`).join('\n'),
  );
  process.exitCode = ok ? EXIT.done : EXIT.no;
}

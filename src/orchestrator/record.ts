import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { strategyOf } from '../campaign/attack/progress.ts';
import type { RulesVersion } from '../campaign/rules.ts';
import { campaignOf, must } from '../campaign/state.ts';
import { BadInput } from '../errors.ts';
import { replyText } from '../providers/prompt-text.ts';
import { type Move, type Recording, recordedPath } from '../providers/recording.ts';
import type { Store } from '../store/store.ts';
import { writeAtomically } from '../system/files.ts';
import { turnsHad } from './autopilot.ts';
import { RECORDED_TOOLS, taskIdentity } from './tools.ts';

function writeReplies(store: Store, folder: string): Pick<Recording, 'moves' | 'order'> {
  const { state } = store;
  const moves: Move[] = [];
  const order: string[] = [];
  const identities = new Map<string, string>();
  let followsMove = true;
  for (const { event } of store.events()) {
    if (event.type === 'call_finished') followsMove = false;
    if (event.type === 'call_started') identities.set(event.id, event.identity);
    if (event.type === 'call_finished' && event.stop === 'finished') {
      const identity = identities.get(event.id) ?? '';
      order.push(identity);
      writeAtomically(recordedPath(folder, 'replies', identity), replyText(event));
    } else if (event.type === 'call_finished' && event.stop !== 'interrupted' && event.stop !== 'outage') {
      throw new BadInput(
        `${event.id} was ${event.stop}, and a recording holds only whole replies; record a campaign without such calls.`,
      );
    } else if (event.type === 'task_finished' && must(state.tasks, event.key).tool in RECORDED_TOOLS) {
      const path = recordedPath(folder, 'tools', taskIdentity(must(state.tasks, event.key)));
      writeAtomically(path, `${JSON.stringify(event.result, null, 2)}\n`);
    } else if (event.type === 'gate_answered' && event.answer.by === 'person') {
      const { by: _by, ...answer } = event.answer;
      moves.push({ gateKey: must(state.gates, event.id).key, answer });
      followsMove = true;
    } else if (event.type === 'command_received' && !event.refusal && event.command.type !== 'answer') {
      moves.push({ command: event.command, atOnce: followsMove });
      followsMove = true;
    }
  }
  return { moves, order };
}

/** Work that is still open has no reply either, so a replay must wait at it too. */
function cancelledWork({ state }: Store): Recording['cancelled'] {
  const cancelled = [...state.jobs.all(), ...state.tasks.all()].filter(({ status }) => status !== 'done');
  return Object.fromEntries(cancelled.map((work) => [work.id, turnsHad(work)]));
}

function rulesOfReplies({ state }: Store): RulesVersion {
  const [rules = campaignOf(state).rules, other] = new Set(
    state.jobs.all().flatMap(({ turns }) => turns.map((turn) => turn.rules)),
  );
  if (other)
    throw new BadInput('This campaign ran under two versions of the rules, and a recording can hold only one.');
  return rules;
}

/** Makes a campaign into a recording that `belay demo` replays: its replies as they came, its tool results and the person's moves. */
export function recordCampaign(store: Store, folder: string): void {
  if (existsSync(folder)) throw new BadInput(`${folder} exists; name a new folder for the recording.`);
  const { state } = store;
  const { name, mode, posed, context, macros, sourceName, outcome, policy } = campaignOf(state);
  if (mode === 'verify' || mode === 'imported')
    throw new BadInput(`A ${mode} campaign cannot be recorded; record one made with \`belay new\`.`);
  const recording: Recording = {
    origin: { name, mode, posed, context, macros, sourceName },
    rules: rulesOfReplies(store),
    model: state.spending
      .of('model')
      .map((spending) => spending.name)
      .join(', '),
    settings: stringify({
      strategy: { provers: policy.provers, ...strategyOf(campaignOf(state)) },
      team: policy.team,
      lean: { formalize: policy.formalize, tries: policy.leanTries },
    }),
    ...writeReplies(store, folder),
    cancelled: cancelledWork(store),
    final: { outcome, claims: Object.fromEntries(state.claims.all().map(({ id, status }) => [id, status])) },
  };
  writeAtomically(join(folder, 'recording.json'), `${JSON.stringify(recording, null, 2)}\n`);
}

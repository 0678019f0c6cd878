import { span } from '../draw/lines.ts';
import type { Entry } from '../page.ts';
import type { Watch } from '../watch.ts';
import { ago, gist, link } from './parts.ts';

const ORCHESTRATOR_NEEDS = {
  stopped: 'The orchestrator is stopped: start it',
  dead: 'The orchestrator died: start it again',
  silent: 'The orchestrator gives no sign of life',
};

/** Everything that waits for the person, most pressing first. */
export function needs(watch: Watch): Entry[] {
  const { state, campaign, liveness, now } = watch;
  const gates = state.gates.open().map((gate): Entry => {
    const lead = [span(`${gate.id} `, 'urgent')];
    const more = { lead, claimId: gate.claimId, clip: false, right: [span(ago(gate.openedAt, now), 'dim')] };
    return link({ page: 'gate', id: gate.id }, [gist(watch, gate.question)], more);
  });
  const relays = state.calls.open().flatMap(({ id, providerKind, label, claimId }) => {
    const more = { lead: [span(`${id} `, 'urgent')], relayId: id, claimId };
    return providerKind === 'relay' ? [link({ page: 'call', id }, [span(`Relay: ${label}`)], more)] : [];
  });
  const hasWork = campaign.sessions === 0 || state.jobs.open().length + state.tasks.open().length > 0;
  const chore = (form: string, words: string): Entry => ({
    key: form,
    form,
    lead: [span('! ', 'urgent')],
    text: [span(words)],
  });
  const isDown = liveness !== 'running' && campaign.mode !== 'imported' && (liveness !== 'stopped' || hasWork);
  return [
    ...gates,
    ...(isDown ? [chore(liveness === 'silent' ? 'stop' : 'start', ORCHESTRATOR_NEEDS[liveness])] : []),
    ...(campaign.paused ? [chore('resume', 'The campaign is paused: resume it')] : []),
    ...relays,
  ];
}

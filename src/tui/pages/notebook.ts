import { notebookOf } from '../../campaign/attack/notebook.ts';
import type { Claim } from '../../campaign/model/claim.ts';
import { span } from '../draw/lines.ts';
import type { Entry, Page } from '../page.ts';
import type { Watch } from '../watch.ts';
import { document, dotted, link, orElse, prose } from './parts.ts';

const RECENT_CLAIMS = 200;

/** Newest first. Each opens on its script and all that it printed. */
export function experimentRows(watch: Watch, claims: Claim[]): Entry[] {
  return notebookOf(watch.state, claims)
    .reverse()
    .flatMap(({ id, claimId, backing, finding, taskIds: [taskId] }) => {
      const text = [span(`${id} `, 'bold'), span(dotted(`on ${claimId}`, backing), 'dim')];
      return [
        taskId ? link({ page: 'task', id: taskId }, text, { key: id, claimId }) : { text },
        ...prose(watch, finding),
      ];
    });
}

export function notebookPage(watch: Watch): Page {
  return document('Notebook', 'Experiments, newest first; none is refereed', () =>
    orElse(experimentRows(watch, watch.state.claims.last(RECENT_CLAIMS)), 'No experiment has been reported.'),
  );
}

import { plural } from '../../text/format.ts';
import type { Handlers } from '../apply/handlers.ts';
import { useId } from '../ids.ts';
import { must, type State, update } from '../state.ts';
import { carriedFrom } from './hearing.ts';
import type { PlacedFinding, ReviewEvent } from './model.ts';
import { heirsOf } from './place.ts';

/** A referee may finish after an edit, too late for its findings to be carried. They fall on the new text as ruled. */
function withHeirs(state: State, id: string, findings: PlacedFinding[]): PlacedFinding[] {
  const { editionId } = must(state.portions, id);
  const [edition] = state.editions.last(1);
  if (!edition || edition.id === editionId) return findings;
  const carried = carriedFrom(state, { editionId });
  const { paper } = must(state.editions, editionId);
  return findings.map((finding) => {
    const heirs = carried.has(finding.id) ? [] : heirsOf(paper, edition.paper, finding);
    return { ...finding, keys: [...finding.keys, ...heirs.map(({ key }) => key)] };
  });
}

export const reviewHandlers: Handlers<ReviewEvent> = {
  paper_read(state, { id, paper }) {
    useId(state, id);
    state.editions.put({ id, paper, keys: paper.items.map(({ key }) => key), targets: [] });
    return {
      text: `Read the paper: ${plural(paper.items.filter(({ form }) => form === 'statement').length, 'statement')}`,
    };
  },
  certification_asked(state, { id, label }) {
    update(state.editions, id, ({ targets }) => ({ targets: [...targets, label] }));
    return { text: `You asked to certify ${label}, with all that it uses` };
  },
  item_submitted(state, { submission }) {
    state.submissions.put(submission);
  },
  portion_opened(state, { portion }) {
    useId(state, portion.id);
    state.portions.put({ ...portion, status: 'open', findings: [] });
  },
  portion_dropped(state, { id }) {
    update(state.portions, id, { status: 'dropped' });
  },
  portion_closed(state, { id, findings }) {
    update(state.portions, id, { status: 'closed', findings: withHeirs(state, id, findings) });
    const upheld = findings.filter(({ standing }) => standing === 'upheld');
    return { text: `Part ${id} of the paper is refereed, with ${plural(upheld.length, 'finding')} upheld` };
  },
  finding_dismissed(state, { dismissal }) {
    state.dismissals.put({ ...dismissal, id: `${dismissal.findingId}/${dismissal.key}` });
    return { text: `You dismissed ${dismissal.findingId}` };
  },
};

import { ROOT_LANE } from '../../record/types.ts';
import { isRootNews, Lanes, type Mark } from '../../store/lanes.ts';
import { plural } from '../../text/format.ts';
import type { Size } from '../draw/frame.ts';
import { blank, type Line, padded, span, spread } from '../draw/lines.ts';
import { glyph, type Tone } from '../draw/look.ts';
import type { Entry, Page, Pane, Sight } from '../page.ts';
import type { Watch } from '../watch.ts';
import { newsRows } from './lists.ts';
import { clock, document, link, orElse, remark } from './parts.ts';
import { stepLink } from './support.ts';

/** Earlier ones are reached by moving the time cursor back. */
const MOST_ARRIVALS = 100;
const SIGNS: Record<Mark['kind'], [symbol: string, tone: Tone]> = {
  brief: [glyph.down, 'accent'],
  return: [glyph.up, 'good'],
  wrote: [glyph.full, 'bold'],
};

/** The moments in sight, each of which has `cells` cells. */
interface Stretch {
  first: number;
  last: number;
  cursor: number;
  cells: number;
}

/** With seconds, since many moments share a minute. */
function timeOf(watch: Watch, time = 0): string {
  return `${clock(time, watch.now)}:${String(new Date(time).getSeconds()).padStart(2, '0')}`;
}

/** A lane as far as the cursor. Its marks begin with any brief that was still out at the first moment. */
function track(lane: string, marks: Mark[], { first, last, cursor, cells }: Stretch): Line {
  const sent = new Map(marks.filter(({ kind }) => kind !== 'wrote').map(({ moment, kind }) => [moment, kind]));
  const marked = new Set(marks.map(({ moment }) => moment));
  let isWorking = marks.some(({ moment }) => moment < first);
  const line: Line = [];
  for (let moment = first; moment <= cursor; moment++) {
    const kind = sent.get(moment);
    if (kind) isWorking = kind === 'brief';
    const rest = isWorking || lane === ROOT_LANE ? glyph.rule : ' ';
    const sign = marked.has(moment)
      ? span(...SIGNS[kind ?? 'wrote'])
      : span(moment === cursor ? glyph.bar : rest, 'dim');
    for (const part of [sign, span((moment === cursor ? ' ' : rest).repeat(cells - 1), 'dim')]) {
      // Each span is a layer for Ink, so a run of one tone is kept as one.
      const before = line.at(-1);
      if (before && before.tone === part.tone) before.text += part.text;
      else if (part.text) line.push(part);
    }
  }
  return [...line, blank((last - cursor) * cells)];
}

function laneEntries(watch: Watch, lanes: Lanes, moments: number, cursor: number, { width }: Size): Entry[] {
  const [nameWidth, countWidth] = width < 70 ? [6, 4] : [20, 10];
  const room = width - nameWidth - countWidth;
  const cells = Math.max(1, Math.min(6, Math.floor(room / moments)));
  const count = Math.floor(room / cells);
  const first = Math.max(1, moments + 1 - (Math.floor((moments - cursor) / count) + 1) * count);
  const last = Math.min(moments, first + count - 1);
  const byLane = new Map<string, Mark[]>([[ROOT_LANE, []]]);
  for (const mark of lanes.between(first, cursor)) byLane.set(mark.lane, [...(byLane.get(mark.lane) ?? []), mark]);
  const rows = [...byLane].map(([lane, marks]): Entry => {
    const call = watch.state.calls.get(lane);
    const late: Entry['late'] = () => {
      const name = [span(`${lane} `, 'bold'), span(call && width >= 70 ? `${call.role} ${call.claimId}` : '')];
      const arrived = lanes.lastOf(lane, cursor)?.total ?? 0;
      return {
        text: [...padded(name, nameWidth - 1), span(' '), ...track(lane, marks, { first, last, cursor, cells })],
        right: [span(arrived === 0 ? '' : width < 70 ? String(arrived) : plural(arrived, 'step'), 'dim')],
      };
    };
    const isNow = marks.some(({ moment }) => moment === cursor);
    return { key: lane, first: isNow, open: call && { page: 'call', id: call.id }, clip: true, text: [], late };
  });
  const end = (moment: number): Line => [span(timeOf(watch, lanes.timeOf(moment)), 'dim')];
  const ends = spread(end(first), end(last), Math.max(32, (last - first + 1) * cells));
  return [{ clip: true, text: [blank(nameWidth), ...ends] }, ...rows];
}

/** The latest arrival is selected, so that what the cursor has just passed is in sight. */
function arrivedEntries(watch: Watch, lanes: Lanes, lane: string, cursor: number): Entry[] {
  return lanes.arrivals(lane, cursor, MOST_ARRIVALS).flatMap(({ newsId, steps }, index, { length }) => {
    const news = newsId === null ? undefined : watch.state.news.get(newsId);
    const first = index === length - 1;
    return news ? newsRows(watch, [news]) : steps.map((step) => stepLink(watch, step, { first }));
  });
}

export function lanesPage(watch: Watch, sight: Sight): Page {
  const lanes = new Lanes(watch.store);
  const moments = lanes.last()?.moment;
  if (!moments) return document('Lanes', 'Lanes', () => [remark('Nothing has happened yet.')]);
  const cursor = (): number => sight.moment ?? moments;
  const selected = (): string => sight.selected('lanes')?.key ?? ROOT_LANE;
  const showsNews = (): boolean => selected() === ROOT_LANE && isRootNews(watch.state);
  const picture: Pane = {
    id: 'lanes',
    leads: true,
    title: () => `Lanes at ${timeOf(watch, lanes.timeOf(cursor()))}, moment ${cursor()} of ${moments}`,
    note: [span(`brief ${glyph.down}${glyph.rule}${glyph.up} return,  ${glyph.full} R acts`, 'dim')],
    entries: (room) => laneEntries(watch, lanes, moments, cursor(), room),
    stamp: cursor,
    grows: true,
  };
  const arrived: Pane = {
    id: 'steps',
    title: () => (showsNews() ? 'What R had done' : `Steps of ${selected()} that had arrived`),
    entries: () => [
      ...orElse(arrivedEntries(watch, lanes, selected(), cursor()), 'None.'),
      ...(showsNews() ? [link({ page: 'root-steps' }, [span("R's steps in the run record")], { first: true })] : []),
    ],
    stamp: () => `${cursor()}/${selected()}`,
    rows: 6,
  };
  const travel = (step: number, far: boolean): void => {
    const to = Math.max(1, cursor() + step * (far ? Math.ceil(moments / 10) : 1));
    sight.moment = to >= moments ? undefined : to;
  };
  return { name: 'Lanes', scope: 'lanes', columns: [[picture, arrived]], travel };
}

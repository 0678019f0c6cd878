import { arrivalTime, runVerdict } from '../../../record/graph.ts';
import { SIGNS } from '../../../record/signs.ts';
import { errorFreeFigure, loadBearing, restingOn, STANDINGS, support, weakestFirst } from '../../../record/support.ts';
import { instant } from '../../../record/time.ts';
import type { Step } from '../../../record/types.ts';
import { clip } from '../../../text/format.ts';
import { button, type Content, clock, html } from './dom.ts';
import { fitDisplays } from './formula.ts';
import { badge, type Moment } from './moment.ts';
import { prose } from './prose.ts';
import { drawSupport } from './support-drawing.ts';

const DRAWN = { below: 40, above: 20 };
const LISTED = { atFirst: 6, more: 50 };

/** Builds the Support picture in `host`, and returns the function that shows a moment in it. */
export function mountSupport(host: HTMLElement, roles: Map<string, string>): (now: Moment) => void {
  const search = html('input', {
    type: 'search',
    placeholder: 'Find a step by id or words',
    'aria-label': 'Find a step',
  });
  const usedOnly = html('input', { type: 'checkbox' });
  const epsilon = html('input', { type: 'number', min: 0, max: 1, step: 'any', value: 0.01 });
  const shortcut = html('span');
  const found = html('div', { class: 'found' });
  const scroller = html('div', { class: 'scroller', tabindex: 0 });
  const caption = html('div', { class: 'legend' });
  const detail = html('article', { class: 'card', id: 'picked', tabindex: -1 });
  const lists = html('div');
  const figure = html('output');
  const controls = html(
    'div',
    { class: 'controls' },
    search,
    shortcut,
    html('label', {}, usedOnly, 'Load-bearing only'),
  );
  const assumed = html('label', {}, 'Suppose each step is wrong with probability ε =', epsilon);
  const heuristic = html(
    'div',
    { class: 'card', id: 'heuristic' },
    html('h3', {}, 'Heuristic: chance of an error-free support'),
    assumed,
    figure,
  );
  host.append(
    html('div', { class: 'card figure' }, controls, found, scroller, caption),
    html('div', { class: 'columns' }, html('div', {}, detail, heuristic), lists),
  );

  let moment: Moment;
  let supportSize = 0;
  const showFigure = (): void => {
    const valid = epsilon.value !== '' && epsilon.validity.valid;
    figure.value = valid ? errorFreeFigure(supportSize, epsilon.valueAsNumber).text : 'ε must be between 0 and 1.';
  };
  const showFound = (): void => {
    const words = search.value.trim().toLowerCase();
    found.replaceChildren();
    if (!words) return;
    const { steps } = moment.graph;
    const matches = new Set([
      ...steps.filter(({ id }) => id.toLowerCase() === words),
      ...steps.filter(({ id, statement }) => `${id} ${statement}`.toLowerCase().includes(words)),
    ]);
    found.replaceChildren(
      matches.size > 0 ? stepList(moment, [...matches]) : html('p', { class: 'note' }, 'No step matches.'),
    );
  };
  const show = (): void => {
    const { graph, picked } = moment;
    const verdict = runVerdict(graph);
    shortcut.replaceChildren(verdict ? html('button', { 'data-pick': verdict.id }, "R's verdict") : '');
    showFound();
    detail.hidden = heuristic.hidden = !picked;
    if (!picked) {
      for (const part of [scroller, lists]) part.replaceChildren();
      caption.replaceChildren('No step has reached R by this time.');
      return;
    }
    const whole = support(graph, picked.id);
    const below = usedOnly.checked ? loadBearing(graph, picked.id) : whole;
    const above = restingOn(graph, picked.id, usedOnly.checked);
    supportSize = whole.length;
    showFigure();

    scroller.replaceChildren(drawSupport(moment, picked, below.slice(0, DRAWN.below), above.slice(0, DRAWN.above)));
    const box = (scroller.querySelector('.picked') as Element).getBoundingClientRect();
    const frame = scroller.getBoundingClientRect();
    scroller.scrollBy(box.x - frame.x - frame.width * 0.6, box.y - frame.y - frame.height / 2);
    const cut = below.length > DRAWN.below || above.length > DRAWN.above;
    caption.replaceChildren(
      html('span', {}, '⟶ is used by'),
      html('span', {}, '⇢ is examined by'),
      html('span', {}, `Click a step to pick it.${cut ? ' Only the nearest are drawn; the lists hold all.' : ''}`),
    );
    detail.replaceChildren(...describe(moment, picked, roles, picked === verdict));
    fitDisplays(detail);
    lists.replaceChildren(
      group(moment, 'rests-on', `What ${picked.id} rests on`, below),
      group(moment, 'resting', `What rests on ${picked.id}`, above),
    );
  };
  search.addEventListener('input', showFound);
  usedOnly.addEventListener('change', show);
  epsilon.addEventListener('input', showFigure);
  return (now) => {
    if (now.picked !== moment?.picked && now.time === moment?.time) search.value = '';
    moment = now;
    show();
  };
}

function describe(moment: Moment, step: Step, roles: Map<string, string>, isVerdict: boolean): Content[] {
  const { confirmedBy, rejectedBy, objections } = moment.review(step);
  const mark = moment.mark(step);
  const links = (label: string, steps: Step[]): Content[] => {
    const shown = steps.slice(0, LISTED.more).map(({ id }) => html('button', { class: 'link', 'data-pick': id }, id));
    const rest = steps.length > shown.length ? `and ${steps.length - shown.length} more` : '';
    return steps.length === 0 ? [] : [html('dt', {}, label), html('dd', {}, shown, rest)];
  };
  const fact = (label: string, value: string): Content[] => [html('dt', {}, label), html('dd', {}, value)];
  const author = roles.has(step.lane) ? `${step.lane} (${roles.get(step.lane)})` : step.lane;
  return [
    html(
      'h3',
      {},
      `${step.id} · ${isVerdict ? "the run's verdict, as R claims it" : step.kind} `,
      mark === 'other' ? '' : badge(mark),
    ),
    html('div', { class: 'prose statement' }, prose(step.statement)),
    html('div', { class: 'prose' }, prose(step.argument)),
    html(
      'dl',
      {},
      fact('Author', author),
      step.outcome ? fact('Its conclusion', step.outcome) : [],
      // "Proved" beside a conclusion would read as a second, contrary one.
      step.outcome && step.status === 'proved' ? [] : fact('Claimed', step.status),
      mark === 'other' ? [] : fact('Standing', SIGNS[mark].meaning),
      fact('Written', `${clock(instant(step.t))} UTC, by its own clock`),
      step.return ? fact('Reached R', `${clock(arrivalTime(moment.graph, step.id))} UTC`) : [],
      links('Confirmed by', confirmedBy),
      links('Rejected by', rejectedBy),
      links('Objections', objections),
    ),
  ];
}

function group(moment: Moment, id: string, heading: string, steps: Step[]): HTMLElement {
  const marks = steps.map(moment.mark);
  const tally = STANDINGS.flatMap((standing) => {
    const count = marks.filter((mark) => mark === standing).length;
    return count > 0 ? badge(standing, `${count} ${SIGNS[standing].label}`) : [];
  });
  const count = steps.length < 2 ? ['no steps', '1 step'][steps.length] : `${steps.length} steps, weakest first`;
  return html(
    'div',
    { class: 'card', id },
    html('h3', {}, heading, html('small', {}, ` · ${count}`)),
    html('div', { class: 'tally' }, tally),
    stepList(moment, weakestFirst(moment.graph, steps)),
  );
}

function stepList(moment: Moment, steps: Step[]): HTMLElement {
  const list = html('div', { class: 'steps' });
  let shown = 0;
  const more = button('', () => extend(LISTED.more), { class: 'link more' });
  const extend = (count: number): void => {
    for (const step of steps.slice(shown, shown + count)) {
      const mark = moment.mark(step);
      const head = html(
        'span',
        {},
        html('b', {}, step.id),
        badge(mark, mark === 'other' ? step.kind : undefined, step.kind),
      );
      const excerpt = html('span', { class: 'excerpt' }, prose(clip(step.statement, 600), true));
      list.append(html('button', { class: 'step', 'data-pick': step.id }, head, excerpt));
    }
    shown += count;
    more.textContent = `Show more (${steps.length - shown} left)`;
    more.hidden = shown >= steps.length;
  };
  extend(LISTED.atFirst);
  return html('div', {}, list, more);
}

import { arrivalTime, indexRecord } from '../../../record/graph.ts';
import type { PageData } from '../types.ts';
import { addressedStep, followAddresses, recordStep } from './address.ts';
import { button, clock, html, oncePerFrame } from './dom.ts';
import { defineMacros, fitDisplays } from './formula.ts';
import { mountLanes } from './lanes.ts';
import { momentOf } from './moment.ts';
import { onPick } from './picking.ts';
import { prose } from './prose.ts';
import { mountSupport } from './support.ts';
import { timelineOf } from './timeline.ts';

const part = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const data: PageData = JSON.parse(part('data').textContent ?? '');
defineMacros(data.macros);
typesetOnApproach();
showPictures();
followAddresses();

/** Days of proofs would take too long to typeset at once. */
function typesetOnApproach(): void {
  const typeset = (element: Element): void => {
    observer.unobserve(element);
    if (!element.classList.contains('source')) return;
    element.classList.remove('source');
    const set = html('div', {}, prose(element.textContent ?? '', element.classList.contains('line')));
    element.replaceChildren(...set.childNodes);
    fitDisplays(element);
  };
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { isIntersecting, target } of entries) if (isIntersecting) typeset(target);
    },
    { rootMargin: '1500px' },
  );
  for (const element of document.querySelectorAll('.source')) observer.observe(element);
  let folded: HTMLDetailsElement[] = [];
  window.addEventListener('beforeprint', () => {
    folded = [...document.querySelectorAll('details')].filter(({ open }) => !open);
    for (const fold of folded) fold.open = true;
    document.querySelectorAll('.source').forEach(typeset);
    fitDisplays(document.body);
  });
  window.addEventListener('afterprint', () => {
    for (const fold of folded) fold.open = false;
  });
  window.addEventListener(
    'resize',
    oncePerFrame(() => fitDisplays(document.body)),
  );
  // What was typeset while it was folded has not been measured.
  document.addEventListener('toggle', ({ target }) => fitDisplays(target as Element), true);
}

function showPictures(): void {
  const graph = indexRecord(data.record);
  const roles = new Map(data.roles);
  const timeline = timelineOf(graph, roles);
  const end = timeline.ticks.at(-1);
  if (!end) {
    for (const id of ['lanes', 'support']) part(id).append(html('p', {}, 'Nothing has happened in this run yet.'));
    return;
  }

  let time = end.time;
  let pickedId = addressedStep();
  const show = (): void => {
    const moment = momentOf(graph, time, pickedId);
    for (const picture of pictures) picture(moment);
    past.hidden = time === end.time;
    pastWords.textContent = `This is the past: what R had at ${clock(time)} UTC. Later steps and checks are left out. `;
  };
  const showSoon = oncePerFrame(show);
  const seek = (to: number): void => {
    time = to;
    showSoon();
  };
  const lanes = mountLanes(part('lanes'), timeline, seek);
  const pastWords = html('span');
  const toEnd = (): void => {
    lanes.pause();
    seek(end.time);
  };
  const past = html('p', { id: 'past', class: 'alarm' }, pastWords, button('Go to the end', toEnd));
  part('support').append(past);
  const pictures = [lanes.show, mountSupport(part('support'), roles)];
  show();
  if (pickedId) part('picked').scrollIntoView();

  for (const item of part('audit').querySelectorAll<HTMLElement>('[data-step]')) {
    const id = item.dataset.step ?? '';
    if (graph.positions.has(id)) item.append(html('button', { class: 'link', 'data-pick': id }, `Show ${id}`));
  }
  const turnTo = (id: string | undefined): void => {
    lanes.pause();
    pickedId = id;
    if (id !== undefined && graph.positions.has(id)) time = Math.max(time, arrivalTime(graph, id));
    show();
  };
  onPick(part('support'), (id, isInSupport) => {
    recordStep(id);
    turnTo(id);
    part('picked').focus({ preventScroll: true });
    if (isInSupport) part('picked').querySelector('h3')?.scrollIntoView({ block: 'nearest' });
    else part('support').scrollIntoView();
  });
  window.addEventListener('hashchange', () => {
    if (addressedStep() === pickedId) return;
    turnTo(addressedStep());
    if (pickedId) part('picked').querySelector('h3')?.scrollIntoView({ block: 'nearest' });
  });
}

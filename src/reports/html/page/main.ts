import { arrivalTime, indexRecord } from '../../../record/graph.ts';
import type { PageData } from '../types.ts';
import { html, oncePerFrame } from './dom.ts';
import { defineMacros } from './formula.ts';
import { mountLanes } from './lanes.ts';
import { momentOf } from './moment.ts';
import { prose } from './prose.ts';
import { mountSupport } from './support.ts';
import { timelineOf } from './timeline.ts';

const part = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const data: PageData = JSON.parse(part('data').textContent ?? '');
defineMacros(data.macros);
typesetOnApproach();
showPictures();

/** Days of proofs would take too long to typeset at once. */
function typesetOnApproach(): void {
  const typeset = (element: Element): void => {
    observer.unobserve(element);
    if (!element.classList.contains('source')) return;
    element.classList.remove('source');
    const set = html('div', {}, prose(element.textContent ?? '', element.classList.contains('line')));
    element.replaceChildren(...set.childNodes);
  };
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { isIntersecting, target } of entries) if (isIntersecting) typeset(target);
    },
    { rootMargin: '1500px' },
  );
  for (const element of document.querySelectorAll('.source')) observer.observe(element);
  window.addEventListener('beforeprint', () => document.querySelectorAll('.source').forEach(typeset));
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
  let pickedId: string | undefined;
  const show = (): void => {
    const moment = momentOf(graph, time, pickedId);
    for (const picture of pictures) picture(moment);
  };
  const showSoon = oncePerFrame(show);
  const seek = (to: number): void => {
    time = to;
    showSoon();
  };
  const pictures = [mountLanes(part('lanes'), timeline, seek), mountSupport(part('support'), roles)];
  show();

  for (const item of part('audit').querySelectorAll<HTMLElement>('[data-step]')) {
    const id = item.dataset.step ?? '';
    if (graph.positions.has(id)) item.append(html('button', { class: 'link', 'data-pick': id }, `Show ${id}`));
  }
  document.addEventListener('click', ({ target }) => {
    const source = (target as Element).closest('[data-pick]');
    if (!source) return;
    const elsewhere = !part('support').contains(source);
    pickedId = source.getAttribute('data-pick') as string;
    time = Math.max(time, arrivalTime(graph, pickedId));
    show();
    if (elsewhere) part('support').scrollIntoView();
    else part('picked').querySelector('h3')?.scrollIntoView({ block: 'nearest' });
  });
}

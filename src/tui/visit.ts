import { messageOf } from '../errors.ts';
import { edges, hasBoxes, type Layer, type Place, type Size } from './draw/frame.ts';
import { shareRows } from './draw/stack.ts';
import type { Entry, Page, Pane, Route, Sight, Subject } from './page.ts';
import { pageFor } from './pages/index.ts';
import { document, verbatim } from './pages/parts.ts';
import { PaneView } from './pane-view.ts';
import type { Watch } from './watch.ts';

const FIRST_COLUMN_SHARE = 0.46;

/** A page that the person has open, with their place in it. It is kept while they go deeper. */
export class Visit implements Sight {
  moment?: number;
  zoomed = false;
  query = '';
  private focusId?: string;
  private readonly views = new Map<string, PaneView>();
  private built?: { page: Page; stamp: string };

  constructor(
    readonly route: Route,
    private readonly watch: Watch,
    public size: Size,
  ) {}

  get page(): Page {
    const { watch, size, built } = this;
    const stamp = (page?: Page): string =>
      [page?.still ? 0 : watch.version, watch.showsSource, size.width, size.height].join();
    if (built && built.stamp === stamp(built.page)) return built.page;
    const page = this.build();
    this.built = { page, stamp: stamp(page) };
    return page;
  }

  private build(): Page {
    try {
      return pageFor(this.route, this.watch, this);
    } catch (error) {
      return document('Error', 'This page cannot be shown', () => verbatim(messageOf(error)));
    }
  }

  /** The name that the page had when it was last drawn. */
  get name(): string {
    return (this.built?.page ?? this.page).name;
  }

  private get stops(): Pane[] {
    return this.page.columns.flat().filter((pane) => !pane.passive);
  }

  get focus(): Pane {
    const { stops, page } = this;
    const pane = stops.find(({ id }) => id === (this.focusId ?? page.focus)) ?? (stops[0] as Pane);
    this.focusId = pane.id;
    return pane;
  }

  view(id: string = this.focus.id): PaneView {
    const view = this.views.get(id) ?? new PaneView();
    this.views.set(id, view);
    return view;
  }

  selected(paneId: string): Entry | undefined {
    return this.view(paneId).selected;
  }

  subject(): Subject {
    const [entry, { page }] = [this.view().selectedInSight, this];
    return {
      claimId: entry?.claimId ?? page.claimId,
      relayId: entry?.relayId ?? page.relayId,
      stepId: entry?.stepId ?? page.stepId,
      label: entry?.label ?? page.label,
      findingId: entry?.findingId,
      place: entry?.place ?? page.place,
      source: entry?.source ?? page.source,
    };
  }

  focusOn(id: string): void {
    this.focusId = id;
  }

  cycle(step: 1 | -1): void {
    const { stops } = this;
    if (stops.length === 1) this.view().jump(step);
    else this.focusId = stops.at((stops.indexOf(this.focus) + step) % stops.length)?.id;
  }

  layers(place: Place, isActive: boolean): Layer[] {
    const columns = this.zoomed ? [[this.focus]] : this.page.columns;
    const gap = hasBoxes(this.size) ? 0 : 1;
    const split = columns.length > 1 ? Math.round(place.width * FIRST_COLUMN_SHARE) : place.width;
    return columns.flatMap((panes, index) => {
      const [left, width] = index === 0 ? [0, split] : [split + gap, place.width - split - gap];
      return this.column(panes, { ...place, left, width }, isActive);
    });
  }

  private column(panes: Pane[], place: Place, isActive: boolean): Layer[] {
    const { focus } = this;
    const boxed = hasBoxes(this.size);
    const edge = edges(boxed);
    const width = place.width - edge.width;
    const claimants = panes.map((pane) => {
      const view = this.view(pane.id);
      view.update(pane, { width, height: place.height });
      const rows = Math.max(1, pane.rows ?? view.rows.length);
      const rank = pane === focus ? Number.POSITIVE_INFINITY : (pane.rank ?? 0);
      const needs = Math.min(rows, pane.least ?? 2) + edge.height;
      return { wants: Math.max(rows, pane.roomFor ?? 0) + edge.height, needs, rank, grows: !!pane.grows };
    });
    let { top } = place;
    return shareRows(claimants, place.height).flatMap((height, index) => {
      const pane = panes[index] as Pane;
      if (height <= edge.height) return [];
      const view = this.view(pane.id);
      const focused = pane === focus && isActive;
      const at = { ...place, top, height };
      top += height;
      const title = typeof pane.title === 'string' ? pane.title : pane.title();
      return view.layers(at, { title, note: pane.note, focused, boxed }, this.query);
    });
  }
}

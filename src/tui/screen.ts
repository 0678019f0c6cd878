import { certifiedProof } from '../campaign/certification/dependencies.ts';
import type { Proof } from '../campaign/certification/model.ts';
import type { Choice, Gate } from '../campaign/model/gate.ts';
import { must } from '../campaign/state.ts';
import { BadInput } from '../errors.ts';
import { Display } from './display.ts';
import { type Layer, type Place, textLayers } from './draw/frame.ts';
import { answerForm } from './forms/answer.ts';
import { formsFor } from './forms/catalogue.ts';
import { type Form, FormRunner } from './forms/form.ts';
import { relayForm } from './forms/relay.ts';
import { Guide } from './glossary.ts';
import { headerLines, trailLine } from './header.ts';
import { Menu, type Option } from './input/dialogs.ts';
import { type Action, type ActionIn, keyFor, type Scope } from './input/keys.ts';
import type { Entry, Route } from './page.ts';
import { promptOf } from './pages/call.ts';
import { needs } from './pages/needs.ts';
import type { PaneView } from './pane-view.ts';
import { Visit } from './visit.ts';
import type { Watch } from './watch.ts';

type ScreenAction = ActionIn<'move' | 'screen' | 'gate' | 'relay' | 'paper' | 'lanes'>;

const GUIDE_ROWS = 4;

const VIEWS = {
  chain: 'See the whole chain',
  calls: 'See the calls',
  spending: 'See the spending',
  news: 'See what changed',
  library: 'See sources, kept lemmas, weakenings, hints and past gates',
  notebook: 'See the notebook of experiments',
  conversation: 'See your questions and their answers',
  lanes: 'See the lanes',
  support: 'See the support of the last verdict',
  help: 'See keys and marks',
} as const;

/** The attached screen: where the person is, and what each key does there. */
export class Screen extends Display {
  exitTaken?: string;
  private readonly guide?: Guide;
  private readonly trail: Visit[];
  private readonly forms = new FormRunner(this);
  private counted?: { version: number; needs: Entry[] };

  constructor(
    private readonly watch: Watch,
    private readonly isReadonly: boolean,
    private readonly exits: Option[] = [],
  ) {
    super();
    watch.onRecord = () => this.changed();
    this.guide = watch.campaign.replay && new Guide();
    this.trail = [new Visit({ page: 'overview' }, watch, this.size)];
  }

  private get visit(): Visit {
    return this.trail.at(-1) as Visit;
  }

  private get needs(): Entry[] {
    const { version } = this.watch;
    if (this.counted?.version !== version) this.counted = { version, needs: needs(this.watch) };
    return this.counted.needs;
  }

  tick(): void {
    try {
      if (this.watch.tick().length > 0) this.terminal?.ring();
    } catch (error) {
      this.complain(error);
    }
    this.fadeNotice();
    this.changed();
  }

  override press(keys: string[]): void {
    this.watch.look();
    super.press(keys);
  }

  protected body({ width, height }: Place): Layer[] {
    const { visit, trail } = this;
    visit.size = this.size;
    const header = headerLines(this.watch, width, { needs: this.needs.length, readonly: this.isReadonly });
    if (trail.length > 1 && height > 20)
      header.push(
        trailLine(
          trail.map(({ name }) => name),
          width,
        ),
      );
    const guide = this.guide?.lines(width, Math.min(GUIDE_ROWS, Math.floor(height / 5))) ?? [];
    const place = { left: 0, top: header.length, width, height: height - header.length - guide.length };
    const layers = [...textLayers('header', { left: 0, top: 0, width }, header), ...visit.layers(place, !this.dialog)];
    if (this.guide?.notice(layers)) this.changed();
    return [...layers, ...textLayers('guide', { left: 0, top: height - guide.length, width }, guide)];
  }

  protected scopes(): Scope[] {
    const { scope } = this.visit.page;
    const { relayId, place } = this.visit.subject();
    const subjects: (Scope | undefined)[] = [scope, relayId ? 'relay' : undefined, place && 'paper'];
    return [...subjects.filter((one) => one !== undefined), 'move', 'screen'];
  }

  protected override idleActions(): Action[] {
    const { visit } = this;
    const entry = visit.view().selectedInSight;
    const applies: Partial<Record<Action, unknown>> = {
      back: this.trail.length > 1 || visit.zoomed,
      open: entry?.open ?? entry?.form ?? entry?.choice,
      edit: this.chosen()?.choice.draft !== undefined,
      gates: this.needs.length > (visit.page.scope === 'gate' ? 1 : 0),
      copy: visit.subject().source && this.trail.length > 1,
      checkpoint: !this.isReadonly,
      'paste-reply': !this.isReadonly,
    };
    return (Object.keys(applies) as Action[]).filter((action) => !applies[action]);
  }

  private go(route: Route): void {
    if (JSON.stringify(route) === JSON.stringify(this.visit.route)) return;
    const visit = new Visit(route, this.watch, this.size);
    const from = this.visit;
    visit.query = route.page === 'search' ? route.id : from.route.page === 'search' ? from.query : '';
    this.trail.push(visit);
    if (from.route.page !== 'search' || route.page === 'search') return;
    this.layOut();
    visit.view().find(visit.query, 0);
  }

  private back(): void {
    const { visit } = this;
    if (visit.zoomed) visit.zoomed = false;
    else if (this.trail.length > 1) this.trail.pop();
    else visit.query = '';
  }

  private refuseIfReadonly(): void {
    if (this.isReadonly)
      throw new BadInput('This screen is read-only; attach without --readonly to change the campaign.');
  }

  private begin(form: Form | string, start?: Parameters<FormRunner['begin']>[1]): void {
    this.refuseIfReadonly();
    const found =
      typeof form === 'string' ? formsFor(this.watch, this.visit.subject()).find(({ id }) => id === form) : form;
    if (!found) throw new BadInput(`That does not apply here; ${keyFor('menu')} lists what does.`);
    if (found.opens) this.go(found.opens);
    this.forms.begin(found, start);
  }

  private chosen(): { gate: Gate; choice: Choice } | undefined {
    const { route } = this.visit;
    const gate = route.page === 'gate' ? this.watch.state.gates.get(route.id) : undefined;
    const choice = gate?.choices.find(({ id }) => id === this.visit.selected('choices')?.choice);
    return gate && choice && { gate, choice };
  }

  private answer(edit: boolean): void {
    const [chosen, { visit }] = [this.chosen(), this];
    if (!chosen) return;
    if (edit && chosen.choice.draft === undefined) throw new BadInput('This choice has no text to edit.');
    const leave = (): void => {
      if (this.visit !== visit || this.dialog) return;
      this.trail.pop();
      if (this.trail.length === 1 && needs(this.watch).length === 0) this.visit.focusOn('chain');
    };
    this.begin(answerForm(this.watch, chosen.gate, chosen.choice, leave), { edit });
  }

  private open(entry: Entry | undefined): void {
    if (entry?.choice) this.answer(false);
    else if (entry?.form) this.begin(entry.form);
    else if (entry?.open) this.go(entry.open);
  }

  private nextNeed(): void {
    // Read afresh, since a page drawn after the last tick can show a gate that the count does not have yet.
    const waiting = needs(this.watch);
    const here = waiting.findIndex(({ key }) => key === JSON.stringify(this.visit.route));
    const next = waiting[(here + 1) % waiting.length];
    if (here >= 0 && next?.open) this.trail.pop();
    if (next) this.open(next);
    else this.say('Nothing needs you.');
  }

  private copy(text: string | undefined, what: string): void {
    if (!text) throw new BadInput('There is nothing to copy here.');
    this.terminal?.copy(text);
    this.say(`Sent ${what} (${text.length} characters) to your terminal's clipboard.`, 'good');
  }

  private certifiedProof(): Proof | undefined {
    const { state } = this.watch;
    const claim = state.claims.get(this.visit.subject().claimId ?? '');
    return claim && certifiedProof(state, claim);
  }

  /** For the selected statement if it is certified; otherwise the person picks one that is. */
  private audit(): void {
    const { state } = this.watch;
    const copy = (proof?: Proof): unknown => proof && this.copyAuditPrompt(proof).catch(this.complain);
    if (copy(this.certifiedProof())) return;
    const options = state.claims
      .all()
      .filter((claim) => certifiedProof(state, claim))
      .map(({ id, title }) => ({ id, label: this.watch.math(title) }));
    if (options.length === 0) throw new BadInput('No statement is certified yet, so there is nothing to audit.');
    this.dialog = new Menu('Which statement?', options, (id) => {
      this.dialog = undefined;
      if (id) copy(certifiedProof(state, must(state.claims, id)));
    });
  }

  private async copyAuditPrompt(proof: Proof): Promise<void> {
    const { auditPrompt } = await import('../folder/intermediates.ts');
    this.copy(auditPrompt(proof), `the audit prompt of ${proof.claimId}`);
  }

  private async checkpoint(): Promise<void> {
    try {
      this.refuseIfReadonly();
      this.say('Writing an emergency checkpoint...', 'dim');
      const { makeCheckpoint } = await import('../checkpoint/make.ts');
      this.say(`Checkpoint saved: ${await makeCheckpoint(this.watch.dir, { emergency: true })}`);
    } catch (error) {
      this.complain(error);
    }
  }

  private leaveBy(exit: string): void {
    this.exitTaken = exit;
    this.terminal?.exit();
  }

  private menu(): void {
    const isFixed = this.isReadonly || this.watch.campaign.mode === 'imported';
    const checkpoint = { id: 'checkpoint', label: 'Write an emergency checkpoint', run: () => this.checkpoint() };
    const forms = isFixed ? [] : formsFor(this.watch, this.visit.subject());
    const items = [
      ...forms.map((form) => ({ id: form.id, label: form.label, run: () => this.begin(form) })),
      ...(this.isReadonly ? [] : [checkpoint]),
      {
        id: 'audit',
        label: "Copy a frozen statement's prompt for an external referee",
        run: () => this.audit(),
      },
      ...Object.entries(VIEWS).map(([id, label]) => ({
        id,
        label,
        run: () => this.go({ page: id as keyof typeof VIEWS }),
      })),
      ...this.exits.map((exit) => ({ ...exit, run: () => this.leaveBy(exit.id) })),
      { id: 'quit', label: 'Detach; the campaign goes on', run: () => this.terminal?.exit() },
    ];
    this.dialog = new Menu('Commands', items, (id) => {
      this.dialog = undefined;
      items.find((item) => item.id === id)?.run();
    });
  }

  private askQuery(title: string, use: (query: string) => void): void {
    this.askText({ title, close: (text, accepted) => accepted && use(text.trim()) });
  }

  /** The pane that paging and finding act on. */
  private get reading(): PaneView {
    const { visit } = this;
    return visit.view(visit.zoomed ? undefined : visit.page.reading);
  }

  private find(step: 0 | 1 | -1): void {
    if (this.visit.query) this.say(this.reading.find(this.visit.query, step));
  }

  protected pasted(text: string, isWhole: boolean): void {
    const { relayId } = this.visit.subject();
    if (!relayId)
      throw new BadInput(`Pasted text goes into a relay call or a text box; ${keyFor('menu')} lists the commands.`);
    this.begin(relayForm(this.watch, relayId), isWhole ? { pasted: text } : {});
    // More of it may be on its way, so the text box stays open.
    if (!isWhole) this.dialog?.type?.(text);
  }

  protected act(action: Action, key: string): void {
    const { visit, watch, reading } = this;
    const view = visit.view();
    const { relayId = '', source, stepId, place } = visit.subject();
    const actions: Record<ScreenAction, () => unknown> = {
      down: () => view.move(1),
      up: () => view.move(-1),
      open: () => this.open(view.selectedInSight),
      back: () => this.back(),
      'next-pane': () => visit.cycle(1),
      'previous-pane': () => visit.cycle(-1),
      'page-down': () => reading.scroll(Math.max(1, reading.height - 1)),
      'page-up': () => reading.scroll(-Math.max(1, reading.height - 1)),
      'scroll-down': () => reading.scroll(1),
      'scroll-up': () => reading.scroll(-1),
      top: () => reading.toEnd(-1),
      bottom: () => reading.toEnd(1),
      zoom: () => (visit.zoomed = !visit.zoomed),
      choose: () => {
        visit.focusOn('choices');
        visit.view().select(Number(key) - 1);
      },
      edit: () => this.answer(true),
      'copy-prompt': () => this.copy(promptOf(watch, must(watch.state.calls, relayId)), `the prompt of ${relayId}`),
      'paste-reply': () => this.begin(relayForm(watch, relayId)),
      'open-file': () => place && this.terminal?.open(place).catch(this.complain),
      tree: () => this.go({ page: 'tree' }),
      earlier: () => visit.page.travel?.(-1, false),
      later: () => visit.page.travel?.(1, false),
      'much-earlier': () => visit.page.travel?.(-1, true),
      'much-later': () => visit.page.travel?.(1, true),
      gates: () => this.nextNeed(),
      menu: () => this.menu(),
      find: () =>
        this.askQuery('Find in this pane', (query) => {
          visit.query = query;
          this.find(0);
        }),
      'find-next': () => this.find(1),
      'find-previous': () => this.find(-1),
      search: () => this.askQuery('Search the whole campaign', (id) => id && this.go({ page: 'search', id })),
      checkpoint: () => this.checkpoint(),
      source: () => {
        watch.showsSource = !watch.showsSource;
        this.say(`Mathematics is shown as ${watch.showsSource ? 'LaTeX source' : 'Unicode'}.`);
      },
      copy: () => this.copy(source?.(), 'the source'),
      hint: () => this.begin('hint'),
      ask: () => this.begin('ask'),
      explain: () => this.begin('explain'),
      overview: () => this.trail.splice(1),
      calls: () => this.go({ page: 'calls' }),
      spending: () => this.go({ page: 'spending' }),
      lanes: () => this.go({ page: 'lanes' }),
      support: () => this.go({ page: 'support', id: stepId ?? this.certifiedProof()?.steps.at(-1)?.origins.at(-1) }),
      redraw: () => this.terminal?.redraw(),
      help: () => (visit.route.page === 'help' ? this.back() : this.go({ page: 'help' })),
      quit: () => this.terminal?.exit(),
    };
    actions[action as ScreenAction]();
  }
}

import { messageOf } from '../errors.ts';
import {
  edges,
  type Frame,
  hasBoxes,
  isSameFrame,
  type Layer,
  type Place,
  paneLayers,
  type Size,
  textLayers,
} from './draw/frame.ts';
import { blank, type Line, span, wrap } from './draw/lines.ts';
import type { Tone } from './draw/look.ts';
import type { Dialog } from './input/dialogs.ts';
import { type Action, bindingFor, footerLine, type Scope, typedBy } from './input/keys.ts';
import { TextBox, type TextBoxOptions } from './input/text-box.ts';

/** What can be asked of the terminal, apart from drawing a frame. */
interface Terminal {
  ring(): void;
  copy(text: string): void;
  edit(text: string): Promise<string>;
  open(place: { file: string; line: number }): Promise<void>;
  redraw(): void;
  exit(): void;
}

const SMALLEST: Size = { width: 30, height: 10 };
/** More different keys than this in one read were pasted into a terminal that does not mark pastes. */
const MOST_KEYS_AT_ONCE = 6;
const GOOD_NEWS_MS = 8000;

/** Keys in, frames out, with no React in it: a body, then a dialog, a notice and the footer. */
export abstract class Display {
  terminal?: Terminal;
  dialog?: Dialog;
  protected size: Size = { width: 80, height: 24 };
  private notice?: Line;
  private noticeEnds = 0;
  private frame?: Frame;
  private isDue = false;
  private listener?: () => void;

  protected abstract body(place: Place): Layer[];
  protected abstract scopes(): Scope[];
  protected abstract act(action: Action, key: string): void;
  protected abstract pasted(text: string, isWhole: boolean): void;

  /** Actions that would do nothing here, and so have no place in the footer. */
  protected idleActions(): Action[] {
    return [];
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listener = listener;
    return () => {
      this.listener = undefined;
    };
  };

  readonly currentFrame = (): Frame => this.frame ?? this.draw();

  resize(size: Size): void {
    this.size = size;
    this.draw();
  }

  /** Draws once for everything that happens in this turn of the event loop. */
  changed(): void {
    if (this.isDue) return;
    this.isDue = true;
    queueMicrotask(() => {
      this.isDue = false;
      if (this.listener) this.draw();
    });
  }

  /** It stays until the next key, unless it only says that all went well. */
  say(text: string, tone: Tone = 'bold'): void {
    this.notice = [span(text, tone)];
    this.noticeEnds = tone === 'good' ? Date.now() + GOOD_NEWS_MS : Number.POSITIVE_INFINITY;
    this.changed();
  }

  protected fadeNotice(): void {
    if (Date.now() > this.noticeEnds) this.notice = undefined;
  }

  readonly complain = (error: unknown): void => this.say(messageOf(error), 'bad');

  press(keys: string[]): void {
    this.notice = undefined;
    const looksPasted = new Set(keys).size > MOST_KEYS_AT_ONCE && keys[0] !== ':' && keys[0] !== '/';
    if (looksPasted && !this.dialog?.type) {
      this.paste(keys.map((key) => (key === 'Enter' || key === 'Ctrl-J' ? '\n' : typedBy(key))).join(''), false);
      return;
    }
    for (const key of keys) {
      const { dialog } = this;
      // A key acts on what the one before it opened, drawn or not.
      if (!dialog && this.isDue) this.layOut();
      this.changed();
      const action = bindingFor(dialog?.scopes ?? this.scopes(), key)?.action;
      // Nobody has read a question that opened in the same instant.
      if (action === 'accept' && dialog?.scopes.includes('confirm') && keys.length > 1) continue;
      try {
        if (action && dialog) dialog.act(action);
        else if (action) this.act(action, key);
        else if (typedBy(key)) dialog?.type?.(typedBy(key));
      } catch (error) {
        this.complain(error);
      }
    }
  }

  paste(text: string, isWhole = true): void {
    try {
      if (this.dialog) this.dialog.type?.(text);
      else this.pasted(text, isWhole);
    } catch (error) {
      this.complain(error);
    }
    this.changed();
  }

  askText(options: Omit<TextBoxOptions, 'editOutside'>): void {
    this.dialog = new TextBox({
      ...options,
      close: (text, accepted) => {
        this.dialog = undefined;
        options.close(text, accepted);
      },
      editOutside: (text, done) =>
        void this.terminal
          ?.edit(text)
          .then(done, this.complain)
          .then(() => this.changed()),
    });
  }

  /** The most rows that a dialog may take, of those above the footer. */
  protected dialogRoom(rows: number): number {
    return Math.max(rows - 8, Math.min(rows - 3, 9));
  }

  protected layOut(): Layer[] {
    const { width, height } = this.size;
    if (width < SMALLEST.width || height < SMALLEST.height) {
      const plea = wrap([span(`Belay needs ${SMALLEST.width} columns and ${SMALLEST.height} rows.`)], width);
      return textLayers('small', { left: 0, top: 0, width }, plea.slice(0, height));
    }
    const { dialog } = this;
    const notice = this.notice ? wrap(this.notice, width - 2).slice(0, height > 15 ? 4 : 1) : [];
    const foot = height - notice.length - 1;
    let top = foot;
    const layers: Layer[] = [];
    if (dialog) {
      const boxed = hasBoxes(this.size);
      const edge = edges(boxed);
      const room = { width: width - edge.width, height: this.dialogRoom(top) - edge.height };
      const lines = dialog.lines(room).slice(0, room.height);
      const place = { left: 0, top: top - lines.length - edge.height, width, height: lines.length + edge.height };
      if (this.dialogRoom(top) === top) place.top = 0;
      layers.push(...paneLayers('dialog', place, { title: dialog.title, focused: true, boxed }, lines));
      top = place.top;
    }
    layers.unshift(...this.body({ left: 0, top: 0, width, height: top }));
    // After the body, since the hints depend on what is selected in it.
    const footer = dialog ? footerLine(dialog.scopes, width) : footerLine(this.scopes(), width, this.idleActions());
    return [
      ...layers,
      ...textLayers('footer', { left: 0, top: foot, width }, [...notice.map((line) => [blank(1), ...line]), footer]),
    ];
  }

  /** Ink hears only of frames that differ, since it lays out the whole screen for any change. */
  private draw(): Frame {
    const frame = { ...this.size, layers: this.layOut() };
    if (this.frame && isSameFrame(frame, this.frame)) return this.frame;
    this.frame = frame;
    this.listener?.();
    return frame;
  }
}

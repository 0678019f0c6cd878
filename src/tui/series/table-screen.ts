import { basename } from 'node:path';
import { amountText } from '../../campaign/work/budget.ts';
import { mathRenderer } from '../../latex/screen/math.ts';
import { answerText, outcomeText, type Row, type SeriesStatus } from '../../series/table.ts';
import type { Liveness } from '../../store/lock.ts';
import { oneLine } from '../../text/format.ts';
import { Display } from '../display.ts';
import { type Layer, type Place, textLayers } from '../draw/frame.ts';
import { blank, type Line, padded, span, spread, widthOf, wrap } from '../draw/lines.ts';
import { glyph, type Tone } from '../draw/look.ts';
import { lifeSpan, needsSpan } from '../header.ts';
import { around, selected } from '../input/dialogs.ts';
import type { Action, Scope } from '../input/keys.ts';

const DETAIL_ROWS = 3;

const math = mathRenderer('');

function needsPerson({ waitsFor }: Row): boolean {
  return waitsFor === 'gate' || waitsFor === 'signature' || waitsFor === 'relay' || waitsFor === 'repair';
}

function toneOf(row: Row): Tone | undefined {
  if (row.outcome !== 'open') return 'good';
  if (needsPerson(row)) return 'urgent';
  return row.status === 'rejected' || row.waitsFor === 'start' ? 'dim' : undefined;
}

function shownAnswer(row: Row): string {
  return oneLine(math(answerText(row).slice(0, 2000)));
}

/** The table of a series. It only reads; all that the person does, they do in a member. */
export class TableScreen extends Display {
  /** The folder that the person has asked to open. The screen exits, and is shown again afterwards. */
  chosen?: string;
  private index = 0;
  private pageRows = 1;

  constructor(
    private status: SeriesStatus,
    private liveness: Liveness['state'],
  ) {
    super();
  }

  update(status: SeriesStatus, liveness: Liveness['state']): void {
    [this.status, this.liveness] = [status, liveness];
    this.changed();
  }

  protected body({ width, height }: Place): Layer[] {
    const { problems, nextAction } = this.status;
    const idWidth = Math.min(Math.max(7, ...problems.map(({ id }) => widthOf(id))), Math.floor(width / 4));
    const cells = (id: Line, outcome: Line, figures: [string, string, string], answer: string): Line => {
      const [frozen, calls, cost] = figures;
      const counts = width >= 76 ? `${frozen.padStart(6)}${calls.padStart(6)}` : '';
      return [
        ...padded(id, idWidth),
        blank(2),
        ...padded(outcome, 15),
        span(`${counts}${cost.padStart(9)}  ${answer}`),
      ];
    };
    const fixed = (line: Line, rows: number): Line[] => {
      const lines = wrap(line, width - 2);
      return Array.from({ length: rows }, (_, row) => [blank(1), ...(lines[row] ?? [])]);
    };
    const current = problems[this.index];
    const detail = current && `${shownAnswer(current)} ${current.nextAction}`.trim();
    const above = [
      ...this.header(width),
      ...fixed([span('Next: ', 'bold'), span(nextAction)], height >= 20 ? 2 : 1),
      [blank(1), ...cells([span('Problem', 'bold')], [span('Outcome', 'bold')], ['Frozen', 'Calls', 'Cost'], 'Answer')],
    ];
    const below = [
      [span(`${glyph.rule} ${this.index + 1} of ${problems.length} `.padEnd(width, glyph.rule), 'dim')],
      ...fixed([span(detail ?? '')], height >= 20 ? DETAIL_ROWS : 1),
    ];
    this.pageRows = Math.max(1, height - above.length - below.length);
    const rows = around(problems, this.index, this.pageRows).map((row) => {
      const figures: [string, string, string] = [`${row.frozen}`, `${row.calls}`, amountText(row)];
      const line = cells([span(row.id)], [span(outcomeText(row), toneOf(row))], figures, shownAnswer(row));
      return selected(line, width, row === current);
    });
    const filler = Array.from({ length: this.pageRows - rows.length }, (): Line => []);
    return textLayers('table', { left: 0, top: 0, width }, [...above, ...rows, ...filler, ...below].slice(0, height));
  }

  protected scopes(): Scope[] {
    return ['table'];
  }

  protected override idleActions(): Action[] {
    return this.status.problems.some(needsPerson) ? [] : ['gates'];
  }

  protected act(action: Action): void {
    const { problems } = this.status;
    const steps: Partial<Record<Action, number>> = {
      down: 1,
      up: -1,
      'page-down': this.pageRows,
      'page-up': -this.pageRows,
      top: -problems.length,
      bottom: problems.length,
    };
    this.index = Math.max(0, Math.min(problems.length - 1, this.index + (steps[action] ?? 0)));
    if (action === 'gates') {
      const next = [...problems.slice(this.index + 1), ...problems].find(needsPerson);
      if (next) this.index = problems.indexOf(next);
    }
    if (action === 'open') this.chosen = problems[this.index]?.dir;
    if (action === 'open' || action === 'quit') this.terminal?.exit();
  }

  protected pasted(): void {}

  private header(width: number): Line[] {
    const { dir, paused, budget, problems } = this.status;
    const needs = problems.filter(needsPerson).length;
    const name = [span(` ${basename(dir)}`, 'bold')];
    const life = [lifeSpan(this.liveness, paused), blank(1)];
    const money = [span(` ${budget.text} `)];
    const calls = needs > 0 ? [needsSpan(needs)] : [];
    if (width < 76) return [spread(name, life, width), spread(money, calls, width)];
    return [spread(name, [...life, ...money, ...calls], width)];
  }
}

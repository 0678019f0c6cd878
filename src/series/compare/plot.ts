import { dollars } from '../../text/format.ts';
import { armName } from './design.ts';
import type { Summary } from './measure.ts';
import { duration, percent, shown } from './tables.ts';

interface Panel {
  title: string;
  value(summary: Summary): number | undefined;
  format(value: number): string;
  interval?(summary: Summary): [low: number, high: number];
}

const PANELS: Panel[] = [
  { title: 'Mistakes per run', value: (one) => one.mistakesPerRun, format: (count) => `${Number(count.toFixed(2))}` },
  {
    title: 'ε, with 95% interval',
    value: (one) => one.epsilon,
    format: percent,
    interval: (one) => one.steps.interval,
  },
  { title: 'Cost per run', value: (one) => one.costPerRunUsd, format: dollars },
  { title: 'Time per run', value: (one) => one.secondsPerRun, format: duration },
];

const [MARGIN, NAMES, PANEL, BAR, TOP, ROW] = [20, 270, 200, 130, 92, 26];
const COLOURS = { verifying: '#4c9bd6', unchecked: '#e69f00', ink: '#1f2328', faint: '#59636e', rule: '#d1d9e0' };

/** Every word of the plot is Belay's own, so nothing needs escaping. */
function label(x: number, y: number, text: string, attributes = ''): string {
  return `<text x="${x.toFixed(1)}" y="${y}" ${attributes}>${text}</text>`;
}

function panelMarkup({ title, value, format, interval }: Panel, left: number, summaries: Summary[]): string[] {
  const reach = (summary: Summary): number =>
    value(summary) === undefined ? 0 : (interval?.(summary)[1] ?? value(summary) ?? 0);
  const scale = BAR / (Math.max(...summaries.map(reach)) || 1);
  const rows = summaries.flatMap((summary, index) => {
    const [amount, y] = [value(summary), TOP + (index + 0.5) * ROW];
    const text = label(left + reach(summary) * scale + 6, y + 4, shown(amount, format));
    if (amount === undefined) return [text];
    const fill = summary.verifying ? COLOURS.verifying : COLOURS.unchecked;
    const [low, high] = interval?.(summary).map((end) => (left + end * scale).toFixed(1)) ?? [];
    return [
      `<rect x="${left}" y="${y - 8}" width="${(amount * scale).toFixed(1)}" height="16" fill="${fill}"/>`,
      ...(low ? [`<path d="M${low} ${y - 4}v8m0 -4H${high}m0 -4v8" fill="none" stroke="${COLOURS.ink}"/>`] : []),
      text,
    ];
  });
  const axis = `<path d="M${left} ${TOP}v${summaries.length * ROW}" stroke="${COLOURS.faint}"/>`;
  return [label(left, TOP - 10, title, 'font-weight="bold"'), ...rows, axis];
}

/** One row for each arm, and one panel of bars for each measure. Every bar starts at zero. */
export function plotSvg(summaries: Summary[]): string {
  const [width, height] = [MARGIN * 2 + NAMES + PANELS.length * PANEL, TOP + summaries.length * ROW + MARGIN];
  const faint = `fill="${COLOURS.faint}"`;
  const names = summaries.flatMap((summary, index) => {
    const y = TOP + index * ROW;
    const isNewGroup = summary.architecture !== summaries[index - 1]?.architecture;
    return [
      ...(isNewGroup ? [`<path d="M${MARGIN} ${y}H${width - MARGIN}" stroke="${COLOURS.rule}"/>`] : []),
      label(MARGIN, y + ROW / 2 + 4, armName(summary)),
      label(NAMES, y + ROW / 2 + 4, String(summary.runs), `text-anchor="end" ${faint}`),
    ];
  });
  const title = "Mistakes in the support of R's verdict";
  const key =
    'Blue: half of the agents verify. Orange: none do. ε is the share of judged steps that outside readers found wrong.';
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="sans-serif" font-size="13" fill="${COLOURS.ink}">`,
    `<title>${title}</title>`,
    '<rect width="100%" height="100%" fill="white"/>',
    label(MARGIN, 30, title, 'font-size="17" font-weight="bold"'),
    label(MARGIN, 50, key, faint),
    label(NAMES, TOP - 10, 'Runs', `text-anchor="end" ${faint}`),
    ...names,
    ...PANELS.flatMap((panel, index) => panelMarkup(panel, MARGIN + NAMES + index * PANEL, summaries)),
    '</svg>\n',
  ].join('\n');
}

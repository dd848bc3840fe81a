import XMLBuilder from 'fast-xml-builder';
import type { History, Night } from '../../core/history.ts';
import { percent } from '../../text/figures.ts';
import type { CalendarDay } from './night.ts';
import { formatDate, listCalendarDays, statusName } from './night.ts';

export type Element = Record<string, unknown>;

const element = (name: string, attributes: object, ...children: (Element | string)[]): Element => ({
  [name]: children.map((child) => (typeof child === 'string' ? { '#text': child } : child)),
  ':@': attributes,
});

/** A whole image, with the words that a screen reader says in its place. */
function svg(attributes: object, label: string, children: Element[]): string {
  const root = { xmlns: 'http://www.w3.org/2000/svg', role: 'img', 'aria-label': label, ...attributes };
  const options = { preserveOrder: true, ignoreAttributes: false, attributeNamePrefix: '', suppressEmptyNode: true };
  return `${new XMLBuilder(options).build([element('svg', root, ...children)])}\n`;
}

const badgeStyles = {
  quiet: { words: 'at baseline', fill: '#1a7f37' },
  alert: { words: 'alert', fill: '#cf222e' },
  not_measured: { words: 'not measured', fill: '#9a6700' },
};

function drawBadgePart(x: number, words: string, fill: string) {
  const textLength = Math.round(words.length * 6.1);
  const width = textLength + 12;
  const elements = [
    element('rect', { x, width, height: 20, fill }),
    element('text', { x: x + 6, y: 14, fill: '#fff', textLength }, words),
  ];
  return { end: x + width, elements };
}

/** The badge carries its date, since a schedule that has stopped would otherwise stay green for ever. */
export function renderBadge({ nights }: History): string {
  const last = nights.at(-1);
  const { words, fill } = badgeStyles[last?.status ?? 'not_measured'];
  const message = `${words}${last ? `, ${formatDate(last.at)}` : ''}${last?.scripted ? ' (scripted)' : ''}`;
  const left = drawBadgePart(0, 'passbar', '#555');
  const right = drawBadgePart(left.end, message, fill);
  const frame = { width: right.end, height: 20, 'font-family': 'Verdana, DejaVu Sans, sans-serif', 'font-size': 11 };
  return svg(frame, `passbar: ${message}`, [...left.elements, ...right.elements]);
}

const shownNights = 90;
const [width, height] = [760, 280];
const plot = { left: 46, right: 740, top: 40, bottom: 226 };
const strip = { top: 236, height: 10 };

/** Mid tones, legible on light and dark pages alike. */
const colors = {
  tuned: '#2f81f7',
  holdouts: '#c06bd8',
  quiet: '#2da44e',
  alert: '#e5484d',
  not_measured: '#d4a017',
  ink: '#7d8590',
};

const round = (value: number) => Math.round(value * 10) / 10;

/** A line that breaks wherever there is no value. */
function line(points: ([number, number] | undefined)[], attributes: object): Element {
  const steps = points.map((point, index) => (point ? `${points[index - 1] ? 'L' : 'M'}${point.join(' ')}` : ''));
  return element('path', { d: steps.join(''), fill: 'none', ...attributes });
}

const label = (x: number, y: number, text: string, anchor = 'start') =>
  element('text', { x, y, fill: colors.ink, 'text-anchor': anchor }, text);

function cell(x: number, y: number, size: number, status: Night['status'] | undefined, ...title: Element[]): Element {
  const paint = status ? { fill: colors[status] } : { fill: 'none', stroke: colors.ink };
  return element('rect', { x: round(x), y, width: round(size), height: strip.height, rx: 2, ...paint }, ...title);
}

function legend(): Element[] {
  const stroke = (x: number, name: string, attributes: object) => [
    element('path', { d: `M${x} 15h20`, 'stroke-width': 2, ...attributes }),
    label(x + 26, 19, name),
  ];
  const box = (x: number, status?: Night['status']) => [cell(x, 10, 10, status), label(x + 15, 19, statusName(status))];
  return [
    ...stroke(plot.left, 'tuned', { stroke: colors.tuned }),
    ...stroke(126, 'hold-outs', { stroke: colors.holdouts }),
    ...stroke(226, 'baseline', { stroke: colors.ink, 'stroke-dasharray': '4 4' }),
    ...[box(440, 'quiet'), box(505, 'alert'), box(568, 'not_measured'), box(686)].flat(),
  ];
}

function describe({ date, night }: CalendarDay): string {
  if (!night) return `${date}: missed`;
  const tuned = night.tuned ? `, tuned ${percent(night.tuned.rate)}` : '';
  const holdouts = night.holdouts ? `, hold-outs ${percent(night.holdouts.rate)}` : '';
  return `${date}: ${statusName(night.status)}${tuned}${holdouts}${night.scripted ? ' (scripted)' : ''}`;
}

/** Draws the tuned and hold-out pass rates with their baselines, over a strip that shows how each nightly run ended. */
export function renderTrend({ nights }: History): string {
  const slots = listCalendarDays(nights, shownNights);
  const rates = slots.flatMap(({ night }) => [night?.tuned, night?.holdouts]);
  const lowest = Math.min(...rates.flatMap((each) => [each?.rate ?? 1, each?.baseline ?? 1]));
  const floor = Math.min(0.8, Math.floor(lowest * 5) / 5);
  const step = (plot.right - plot.left) / Math.max(slots.length, 14);
  const x = (index: number) => round(plot.left + (index + 0.5) * step);
  const y = (rate: number) => round(plot.bottom - ((rate - floor) / (1 - floor)) * (plot.bottom - plot.top));

  const grid = [0, 1, 2, 3, 4].flatMap((tick) => {
    const rate = floor + ((1 - floor) * tick) / 4;
    const rule = { d: `M${plot.left} ${y(rate)}H${plot.right}`, stroke: colors.ink, 'stroke-opacity': 0.25 };
    return [element('path', rule), label(plot.left - 8, y(rate) + 4, percent(rate), 'end')];
  });

  const series = (['holdouts', 'tuned'] as const).flatMap((name) => {
    const points = (key: 'rate' | 'baseline') =>
      slots.map(({ night }, index): [number, number] | undefined => {
        const rate = night?.[name]?.[key];
        return typeof rate === 'number' ? [x(index), y(rate)] : undefined;
      });
    const r = name === 'tuned' ? 2.5 : 4;
    return [
      line(points('baseline'), { stroke: colors[name], 'stroke-dasharray': '4 4', 'stroke-opacity': 0.7 }),
      line(points('rate'), { stroke: colors[name], 'stroke-width': 2 }),
      ...points('rate').flatMap((at) =>
        at ? [element('circle', { cx: at[0], cy: at[1], r, fill: colors[name] })] : [],
      ),
    ];
  });

  const datesEvery = Math.ceil(90 / step);
  const axis = slots.flatMap((slot, index) => [
    cell(x(index) - step / 2 + 1, strip.top, step - 2, slot.night?.status, element('title', {}, describe(slot))),
    ...((slots.length - 1 - index) % datesEvery ? [] : [label(x(index), 266, slot.date.slice(5), 'middle')]),
  ]);

  const last = slots.at(-1);
  const note = last?.night?.scripted ? [label(318, 19, 'scripted model')] : [];
  const frame = { viewBox: `0 0 ${width} ${height}`, 'font-family': 'system-ui, sans-serif', 'font-size': 12 };
  const summary = `Pass rates of the nightly runs. ${last ? describe(last) : 'There is no run yet'}.`;
  return svg(frame, summary, [...legend(), ...note, ...grid, ...series, ...axis]);
}

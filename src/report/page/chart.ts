import type { NightRate } from '../../core/history.ts';
import { percent } from '../../text/figures.ts';
import type { Timeline } from '../drift/timeline.ts';
import { type Child, fill, h } from './dom.ts';

function draw(tag: string, attributes: Record<string, string | number>, ...children: Child[]): Element {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, children);
}

export interface Series {
  name: string;
  /** One for each day of the timeline. */
  rates: (NightRate | null | undefined)[];
}

/** Draws one series from 0 to 100%. Places are percentages and sizes are pixels, so it is legible at every width. */
export function renderChart({ days, current }: Timeline, { name, rates }: Series): HTMLElement {
  const x = (index: number) => `${((index + 0.5) / days.length) * 100}%`;
  const y = (rate: number) => `${(1 - rate) * 100}%`;
  const drawLine = (key: 'rate' | 'baseline') =>
    rates.map((each, index) => {
      const [from, to] = [rates[index - 1]?.[key], each?.[key]];
      if (typeof from !== 'number' || typeof to !== 'number') return undefined;
      return draw('line', { class: `${key}-line`, x1: x(index - 1), y1: y(from), x2: x(index), y2: y(to) });
    });
  const points = rates.map((each, index) => {
    if (!each) return undefined;
    const r = index === current ? 4.5 : days.length > 30 ? 1.5 : 2.5;
    const title = draw('title', {}, `${days[index]?.date}: ${percent(each.rate)}`);
    return draw('circle', { cx: x(index), cy: y(each.rate), r }, title);
  });
  const grid = [0, 0.5, 1].map((rate) => [
    draw('line', { class: 'grid-line', x1: 0, x2: '100%', y1: y(rate), y2: y(rate) }),
    draw('text', { x: -6, y: y(rate) }, percent(rate)),
  ]);
  const later = draw('rect', {
    class: 'later',
    x: x(current + 0.5),
    width: x(days.length - current - 1.5),
    height: '100%',
  });
  const marker = current >= 0 && draw('line', { class: 'marker', x1: x(current), x2: x(current), y1: 0, y2: '100%' });
  const now = rates[current];
  const baseline = typeof now?.baseline === 'number' && h('small', '', ` baseline ${percent(now.baseline)}`);
  return h(
    'figure',
    'card chart',
    h('figcaption', '', h('span', '', name), ' ', h('span', '', h('strong', '', percent(now?.rate ?? null)), baseline)),
    draw('svg', { 'aria-hidden': 'true' }, later, grid, marker, drawLine('baseline'), drawLine('rate'), points),
    h('p', { className: 'dates', ariaHidden: 'true' }, h('span', '', days[0]?.date), h('span', '', days.at(-1)?.date)),
  );
}

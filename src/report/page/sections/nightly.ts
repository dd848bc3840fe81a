import type { Night, NightRate } from '../../../core/history.ts';
import { count, percent } from '../../../text/figures.ts';
import type { CalendarDay } from '../../drift/night.ts';
import { formatNightRate, statusName } from '../../drift/night.ts';
import type { Onset, Timeline } from '../../drift/timeline.ts';
import { outcomeLooks } from '../attempts.ts';
import { linkToCases } from '../cause.ts';
import { report, timeline } from '../data.ts';
import type { Child, Section } from '../dom.ts';
import { badge, bullets, disclosure, fill, h, table } from '../dom.ts';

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
function renderChart({ days, current }: Timeline, { name, rates }: Series): HTMLElement {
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

const looks = { quiet: outcomeLooks.pass, alert: outcomeLooks.fail, not_measured: outcomeLooks.error };
const getLook = (night: Night | undefined) => (night ? looks[night.status] : ({ sign: '–', tone: 'quiet' } as const));

function describePlace({ days, current, later }: Timeline): string {
  const day = days[current];
  const own = day?.night?.id === report.id ? 'this report' : 'the last one before this report';
  return [
    day && `The marked run, of ${day.date}, is ${own}.`,
    'The charts count only the first attempts of each case, so that all runs are alike.',
    later > 0 &&
      `The history also has ${count(later, 'later run')}. Later runs are shaded, and are no part of this verdict.`,
    days.some(({ night }) => night?.scripted) && 'The history has scripted runs.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The table of runs says the same in words. */
function renderStrip({ days, current }: Timeline): HTMLElement {
  const cells = days.map(({ date, night }, index) => {
    const { sign, tone } = getLook(night);
    const place = index === current ? 'current' : index > current ? 'later' : '';
    return h('span', { className: `square ${tone} ${place}`, title: `${date}: ${statusName(night?.status)}` }, sign);
  });
  return h('div', { className: 'squares strip', ariaHidden: 'true' }, cells);
}

function renderOnset({ date, cases, others, changes }: Onset): HTMLElement {
  return h(
    'div',
    'card onset',
    h('h3', '', `Failing since ${date}`),
    h(
      'div',
      '',
      cases.length > 0 && h('p', '', linkToCases(cases)),
      others.map((text) => h('p', '', text)),
    ),
    h('div', '', changes.length > 0 && h('p', 'facts', 'What changed then'), bullets(changes)),
  );
}

function listSeries({ days }: Timeline): Series[] {
  const follow = (name: string, pick: (night: Night) => Series['rates'][number]) => ({
    name,
    rates: days.map(({ night }) => night && pick(night)),
  });
  const names = new Set(days.flatMap(({ night }) => night?.categories?.map(({ name }) => name) ?? []));
  return [
    follow('All tuned cases', ({ tuned }) => tuned),
    follow('Hold-outs', ({ holdouts }) => holdouts),
    ...[...names]
      .sort()
      .map((name) => follow(name, ({ categories }) => categories?.find((each) => each.name === name))),
  ].filter(({ rates }) => rates.some(Boolean));
}

const listLowCategories = ({ night }: CalendarDay) =>
  night?.categories
    ?.filter(({ rate, baseline }) => baseline !== null && rate < baseline)
    .map(({ name, rate }) => `${name} ${percent(rate)}`)
    .join(', ');

function renderRuns({ days, current }: Timeline): Child {
  const describeDate = (day: CalendarDay) =>
    day.night?.id === report.id ? ' (this report)' : days.indexOf(day) > current && ' (later)';
  return table<CalendarDay>(
    'Nightly runs',
    [
      { title: 'Date', cell: (day) => [day.date, describeDate(day)] },
      {
        title: 'Result',
        kind: 'result',
        cell: ({ night }) => badge({ ...getLook(night), text: statusName(night?.status) }),
      },
      { title: 'Tuned', kind: 'figure', cell: ({ night }) => formatNightRate(night?.tuned) },
      { title: 'Hold-outs', kind: 'figure', cell: ({ night }) => formatNightRate(night?.holdouts) },
      { title: 'Below the baseline', cell: listLowCategories },
    ],
    days.toReversed(),
  );
}

function renderTimeline(shown: Timeline): Child {
  const charts = listSeries(shown).map((series) => renderChart(shown, series));
  const legend = [h('span', '', h('i', 'rate-line'), 'Pass rate'), h('span', '', h('i', 'baseline-line'), 'Baseline')];
  return [
    h('p', 'quiet', describePlace(shown)),
    renderStrip(shown),
    shown.onsets.map(renderOnset),
    h('div', 'charts', charts),
    charts.length > 0 && h('p', { className: 'legend', ariaHidden: 'true' }, legend),
    disclosure('The runs as a table', renderRuns(shown)),
  ];
}

export const nightlySection = (): Section => ({ title: 'Nightly runs', content: timeline && renderTimeline(timeline) });

import type { Night } from '../../../core/history.ts';
import { count, percent } from '../../../text/figures.ts';
import { type CalendarDay, formatNightRate, statusName } from '../../drift/night.ts';
import type { Onset, Timeline } from '../../drift/timeline.ts';
import { caseLink } from '../address.ts';
import { outcomeLooks } from '../attempts.ts';
import { renderChart, type Series } from '../chart.ts';
import { findRow, report, timeline } from '../data.ts';
import { badge, bullets, type Child, disclosure, h, type Section } from '../dom.ts';
import { table } from '../table.ts';

const looks = { quiet: outcomeLooks.pass, alert: outcomeLooks.fail, not_measured: outcomeLooks.error };
const getLook = (night: Night | undefined) => (night ? looks[night.status] : ({ sign: '–', tone: 'quiet' } as const));

const maxListedCases = 20;

function describePlace({ days, current, later }: Timeline): string {
  const day = days[current];
  const own = day?.night?.id === report.id ? 'this report' : 'the last one before this report';
  return [
    day && `The marked run, of ${day.date}, is ${own}.`,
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
  const links = cases.slice(0, maxListedCases).map((id) => (findRow(id) ? caseLink({ case: id }, id) : id));
  const rest = cases.length > maxListedCases ? [count(cases.length - maxListedCases, 'more case')] : [];
  const subjects = [...links, ...rest].map((subject, index) => [index > 0 && ', ', subject]);
  return h(
    'div',
    'card onset',
    h('h3', '', `Failing since ${date}`),
    h(
      'div',
      '',
      cases.length > 0 && h('p', '', subjects),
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

import type { Group } from '../../../core/report.ts';
import { none, percent, percentRange, whole } from '../../../text/figures.ts';
import { compareWithBase } from '../../approvals.ts';
import { labelGroup } from '../../results.ts';
import { report } from '../data.ts';
import { badge, type Child, h, type Section, table } from '../dom.ts';
import { linkToCategory } from './cases.ts';

/** Renders a mark on a track that runs from 0 to 100%. */
function renderMark(kind: string, from: number, to?: number): HTMLElement {
  const element = h('i', kind);
  element.style.left = `${from * 100}%`;
  if (to !== undefined) element.style.width = `${(to - from) * 100}%`;
  return element;
}

/** The table's other columns have the same figures, for those who cannot see this one. */
function renderTrack(group: Group): HTMLElement {
  const { rate, interval, baseline, bar } = group;
  return h(
    'div',
    { className: `track ${labelGroup(group, report).tone}`, ariaHidden: 'true' },
    interval !== null && renderMark('interval', ...interval),
    bar !== null && renderMark('bar', bar),
    baseline !== null && renderMark('baseline', baseline),
    rate !== null && renderMark('rate', rate),
  );
}

const renderRate = ({ rate, interval }: Group): Child => [
  h('strong', '', percent(rate)),
  interval !== null && [' ', h('small', '', percentRange(interval))],
];

const formatMargin = ({ margin }: Group) => (margin === undefined ? none : `±${whole(margin * 100)} pts`);

const counted =
  report.mode === 'drift'
    ? 'without the further attempts that confirm a fall or a recovery'
    : 'over all their attempts';

const explanation = `A rate is the mean of its cases’ rates, ${counted}. Every case weighs the same.`;

export function ratesSection(): Section {
  const { categories, overall, sides } = report;
  const [before, now] = sides ? ['A', 'B'] : ['Baseline', 'This run'];
  const failedFirst = categories.toSorted((a, b) => Number(b.result === 'fail') - Number(a.result === 'fail'));
  const rates = table<Group>(
    'Pass rates',
    [
      {
        title: 'Category',
        cell: (group) => (group === overall ? h('strong', '', 'Overall') : linkToCategory(group.name)),
      },
      { title: 'Result', kind: 'result', cell: (group) => badge(labelGroup(group, report)) },
      { title: '0 to 100%', kind: 'picture', cell: renderTrack },
      { title: 'Cases', kind: 'figure', cell: ({ cases }) => whole(cases) },
      { title: 'Bar', kind: 'figure', cell: ({ bar }) => percent(bar) },
      { title: before, kind: 'figure', cell: (group) => compareWithBase(group, report)[0] },
      { title: now, kind: 'figure', cell: renderRate },
      { title: 'Change', kind: 'figure', cell: (group) => compareWithBase(group, report)[1] },
      sides !== undefined && { title: 'Noise', kind: 'figure', cell: formatMargin },
    ],
    [...failedFirst, overall],
  );
  const legend = Object.entries({ rate: now, interval: '95% interval', baseline: before, bar: 'Bar' }).map(
    ([kind, name]) => h('span', '', h('i', kind), name),
  );
  return {
    title: 'Pass rates',
    content: overall.cases > 0 && [
      h('p', 'quiet', explanation),
      rates,
      h('p', { className: 'legend', ariaHidden: 'true' }, legend),
    ],
  };
}

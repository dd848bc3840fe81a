import type { Group, Report } from '../../core/report.ts';
import { percent, percentRange, points, whole } from '../../text/figures.ts';
import { labelGroup, type Tone } from '../results.ts';
import { badge, type Child, h, table } from './dom.ts';

/** A mark on a track that runs from 0 to 100%. */
function mark(kind: string, from: number, to?: number): HTMLElement {
  const element = h('i', kind);
  element.style.left = `${from * 100}%`;
  if (to !== undefined) element.style.width = `${(to - from) * 100}%`;
  return element;
}

/** The table's other columns hold the same figures, for those who cannot see this one. */
const track = ({ rate, interval, baseline, bar }: Group, tone: Tone) =>
  h(
    'div',
    { className: `track ${tone}`, ariaHidden: 'true' },
    interval !== null && mark('interval', ...interval),
    bar !== null && mark('bar', bar),
    baseline !== null && mark('baseline', baseline),
    rate !== null && mark('rate', rate),
  );

const legend = { rate: 'this run', interval: '95% interval', baseline: 'baseline', bar: 'bar' };

export function rateBars(report: Report): Child {
  const { categories, overall } = report;
  const right = ['Cases', 'Bar', 'Baseline', 'This run', 'Change'];
  const row = (group: Group) => [
    group === overall ? h('strong', '', 'Overall') : group.name,
    track(group, labelGroup(group, report).tone),
    whole(group.cases),
    percent(group.bar),
    percent(group.baseline),
    [h('strong', '', percent(group.rate)), group.interval !== null && h('small', '', percentRange(group.interval))],
    points(group.baseline, group.rate),
    badge(labelGroup(group, report)),
  ];
  const keys = Object.entries(legend).map(([kind, name]) => h('span', '', h('i', kind), name));
  return [
    table(['Category', '0 to 100%', ...right, 'Result'], [...categories, overall].map(row), right),
    h('p', { className: 'legend', ariaHidden: 'true' }, keys),
  ];
}

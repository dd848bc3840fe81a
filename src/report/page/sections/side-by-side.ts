import type { Group, Row } from '../../../core/report.ts';
import type { Counts } from '../../../core/tally.ts';
import { count, outOf, percent, whole } from '../../../text/figures.ts';
import type { ResultLabel } from '../../results.ts';
import { countBase, report, sideNames } from '../data.ts';
import { badge, type Child, h, type Section, table } from '../dom.ts';
import { linkToCategory } from './cases.ts';

interface Trial {
  group: Group;
  /** The group's cases that also ran on the base commit. */
  rows: Row[];
}

function renderTotal(cases: Counts[]): Child {
  const sumOf = (key: keyof Counts) => cases.reduce((sum, counts) => sum + counts[key], 0);
  const [passes, runs] = [sumOf('passes'), sumOf('runs')];
  return [outOf({ passes, runs }), ' ', h('small', '', percent(runs > 0 ? passes / runs : null))];
}

const causeLabels = {
  pr: { text: 'worse than the base', tone: 'bad' },
  drift: { text: 'down on both sides', tone: 'warn' },
  unknown: { text: 'cause unknown', tone: 'warn' },
} as const;

function labelTrial({ group, rows }: Trial): ResultLabel[] {
  if (group.cause) return [causeLabels[group.cause]];
  const labels = Object.entries(causeLabels).flatMap(([cause, { text, tone }]) => {
    const { length } = rows.filter((row) => row.cause === cause);
    return length > 0 ? { text: `${count(length, 'case')}: ${text}`, tone } : [];
  });
  return labels.length > 0 ? labels : [{ text: 'no fall confirmed', tone: 'quiet' }];
}

const explanation =
  'These cases also ran on the base commit, so that a bad day for the model is not blamed on this change. ' +
  'The counts are all the attempts of these cases added up, so a case with more attempts weighs more than in the pass rates.';

/** Shows the counts on both sides for each category. The list of cases has them for each case. */
export function sideBySideSection(): Section {
  const { categories, overall, sides } = report;
  // In a comparison every case runs on both sides, so the pass rates already show this.
  const tried = sides ? [] : report.rows.filter(countBase);
  const trials = categories
    .map((group) => ({ group, rows: tried.filter(({ category }) => category === group.name) }))
    .filter(({ rows }) => rows.length > 0);
  if (trials.length > 1 || (overall.cause && tried.length > 0)) trials.push({ group: overall, rows: tried });
  const counts = table<Trial>(
    'Side by side',
    [
      {
        title: 'Category',
        cell: ({ group }) => (group === overall ? h('strong', '', 'Overall') : linkToCategory(group.name, 'base')),
      },
      { title: 'Result', kind: 'result', cell: (trial) => labelTrial(trial).map((label) => [badge(label), ' ']) },
      { title: 'Cases', kind: 'figure', cell: ({ group, rows }) => `${whole(rows.length)} of ${whole(group.cases)}` },
      {
        title: sideNames.base,
        kind: 'figure',
        cell: ({ rows }) => renderTotal(rows.flatMap((row) => countBase(row) ?? [])),
      },
      { title: sideNames.head, kind: 'figure', cell: ({ rows }) => renderTotal(rows) },
    ],
    trials,
  );
  return { title: 'Side by side', content: counts && [h('p', 'quiet', explanation), counts] };
}

import type { Group, Report, Row } from '../core/report.ts';
import { count, whole } from '../text/figures.ts';

export const isBetter = ({ rate, baseline, margin }: Group): boolean =>
  rate !== null && baseline !== null && margin !== undefined && rate - baseline > margin;

/** The cases of a comparison that really differ or may differ, the worse ones first. */
export const listDifferingCases = ({ rows }: Report): Row[] =>
  (['flip', 'fixed', 'unresolved'] as const).flatMap((change) => rows.filter((row) => row.change === change));

/** Says which differences of a comparison mean nothing, and what the comparison was too small to show. */
export function describeNoise({ rows, overall }: Report): string {
  const noisy = rows.filter(
    ({ change, baseline, passes, runs }) =>
      change === 'held' && baseline && baseline.passes * runs !== passes * baseline.runs,
  );
  const sentences = [
    noisy.length > 0 && `In ${count(noisy.length, 'case')} the counts differ by no more than noise explains.`,
    overall.margin !== undefined &&
      `A change of up to ${whole(overall.margin * 100)} points overall could be noise; more \`--runs\` narrow that.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

import type { History, Night, Rate } from '../../gate/drift/history.ts';
import type { Step } from '../../gate/drift/incident.ts';
import type { AssessedNight } from '../../gate/drift/record.ts';
import { none, percent } from '../figures.ts';
import type { Report } from '../report.ts';

/** What differs from the last good night or, with none, from the baseline. */
export interface Changes {
  good?: Night;
  lines: string[];
}

export interface NightResult {
  /** Absent when the suite could not be started. */
  report?: Report;
  night: AssessedNight;
  changes: Changes;
}

/** A night, and the history and incident after it. */
export type RecordedNight = NightResult & Step & { history: History };

export const dateOf = (at: string): string => at.slice(0, 10);

export const statusNames = { quiet: 'quiet', alert: 'alert', not_measured: 'not measured' };

export const changesTitle = ({ good }: Changes): string =>
  good ? `What changed since the last good night, ${dateOf(good.at)}` : 'What changed since the baseline';

export const closings = {
  recovered: 'Everything is measured back at baseline.',
  new_baseline: 'A new baseline was recorded, and tonight was measured at it.',
};

export const nightColumns = ['Night', 'Tuned', 'Hold-outs', 'Result'];

const rateOf = (rate: Rate | null) =>
  rate ? `${percent(rate.rate)}${rate.baseline === null ? '' : ` (baseline ${percent(rate.baseline)})`}` : none;

export const nightRow = ({ at, tuned, holdouts, status }: Night): string[] => [
  dateOf(at),
  rateOf(tuned),
  rateOf(holdouts),
  statusNames[status],
];

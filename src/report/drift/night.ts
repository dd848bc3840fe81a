import type { History, Night, Rate } from '../../gate/drift/history.ts';
import type { Step } from '../../gate/drift/incident.ts';
import type { AssessedNight } from '../../gate/drift/record.ts';
import { none, percent } from '../figures.ts';
import type { Report } from '../report.ts';
import { dateOf, slotsOf, statusName } from './calendar.ts';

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

export const changesTitle = ({ good }: Changes): string =>
  good ? `What changed since the last good night, ${dateOf(good.at)}` : 'What changed since the baseline';

export const closings = {
  recovered: 'Everything is measured back at baseline.',
  new_baseline: 'A new baseline was recorded, and tonight was measured at it.',
};

export const nightColumns = ['Night', 'Tuned', 'Hold-outs', 'Result'];

const rateOf = (rate?: Rate | null) =>
  rate ? `${percent(rate.rate)}${rate.baseline === null ? '' : ` (baseline ${percent(rate.baseline)})`}` : none;

export const nightRows = ({ nights }: History, most: number): string[][] =>
  slotsOf(nights, most).map(({ date, night }) => [
    date,
    rateOf(night?.tuned),
    rateOf(night?.holdouts),
    statusName(night?.status),
  ]);

import type { Baseline } from '../../core/baseline.ts';
import type { History, Night, NightRate } from '../../core/history.ts';
import type { Report } from '../../core/report.ts';
import type { AssessedNight, IncidentStep } from '../../gate/drift/incident.ts';
import { none, percent } from '../../text/figures.ts';

const day = 86_400_000;

/** A day in the calendar. It has no `night` if nothing ran on that day. */
export interface CalendarDay {
  date: string;
  night?: Night;
}

export const formatDate = (at: string | number): string => new Date(at).toISOString().slice(0, 10);

/** Lists the last `most` days, also those with no run. Gaps are rounded to days, so a run that starts late leaves none. */
export function listCalendarDays(nights: Night[], most: number): CalendarDay[] {
  const slots = nights.flatMap((night, index) => {
    const time = Date.parse(night.at);
    const previous = Date.parse(nights[index - 1]?.at ?? night.at);
    const length = Math.min(most, Math.round((time - previous) / day) - 1);
    const missed = Array.from({ length }, (_, n): CalendarDay => ({ date: formatDate(time - (length - n) * day) }));
    return [...missed, { date: formatDate(time), night }];
  });
  return slots.slice(-most);
}

export const statusName = (status: Night['status'] | undefined): string => status?.replace('_', ' ') ?? 'missed';

/** What differs from the last good nightly run or, if there is none, from the baseline. */
export interface SetupChanges {
  good?: Night;
  lines: string[];
}

export interface BaselineProposal {
  before: Baseline;
  /** This is undefined if there is nothing to record. */
  after: Baseline | undefined;
}

export interface NightResult {
  /** Absent when the suite could not be started. */
  report?: Report;
  night: AssessedNight;
  changes: SetupChanges;
  /** This is set if the run was asked to update the baseline, and measured enough for that. */
  proposal?: BaselineProposal;
}

/** A nightly run, and the history and incident after it. */
export type StoredNight = NightResult & IncidentStep & { history: History };

export const changesTitle = ({ good }: SetupChanges): string =>
  good ? `What changed since the last good nightly run, ${formatDate(good.at)}` : 'What changed since the baseline';

export const closings = {
  recovered: 'Everything is measured back at baseline.',
  new_baseline: 'A new baseline was recorded, and this run met it.',
};

export const nightColumns = ['Date', 'Tuned', 'Hold-outs', 'Result'];

export const formatNightRate = (rate?: NightRate | null): string =>
  rate ? `${percent(rate.rate)}${rate.baseline === null ? '' : ` (baseline ${percent(rate.baseline)})`}` : none;

export const nightRows = ({ nights }: History, most: number): string[][] =>
  listCalendarDays(nights, most).map(({ date, night }) => [
    date,
    formatNightRate(night?.tuned),
    formatNightRate(night?.holdouts),
    statusName(night?.status),
  ]);

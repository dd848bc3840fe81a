import type { Night } from '../../gate/drift/history.ts';

const day = 86_400_000;

/** A night in the calendar. One with no `night` is a night on which nothing ran. */
export interface Slot {
  date: string;
  night?: Night;
}

export const dateOf = (at: string | number): string => new Date(at).toISOString().slice(0, 10);

/** The last `most` nights, missed ones too. Gaps are rounded to days, so a run that starts hours late misses nothing. */
export function slotsOf(nights: Night[], most: number): Slot[] {
  const slots = nights.flatMap((night, index) => {
    const time = Date.parse(night.at);
    const previous = Date.parse(nights[index - 1]?.at ?? night.at);
    const length = Math.min(most, Math.round((time - previous) / day) - 1);
    const missed = Array.from({ length }, (_, n): Slot => ({ date: dateOf(time - (length - n) * day) }));
    return [...missed, { date: dateOf(time), night }];
  });
  return slots.slice(-most);
}

export const statusName = (status: Night['status'] | undefined): string => status?.replace('_', ' ') ?? 'missed';

import type { JournalEntry } from '../report/report.ts';
import { readJournal } from './journal.ts';

/**
 * As much of a journal as fits in `room` characters for the head's passes and as many for the rest, so that passes
 * cannot crowd out the misses. `replacer` may shorten an entry first.
 */
export async function someOfJournal(
  root: string,
  journal: string | null,
  room: number,
  replacer?: (key: string, value: unknown) => unknown,
): Promise<{ entries: JournalEntry[]; leftOut: number }> {
  const entries: JournalEntry[] = [];
  const left = { passes: room, others: room };
  let leftOut = 0;
  for await (const whole of journal ? readJournal(root, journal) : []) {
    const text = JSON.stringify(whole, replacer);
    const kind = whole.harness === 'head' && whole.attempt.outcome === 'pass' ? 'passes' : 'others';
    if (text.length > left[kind]) {
      leftOut += 1;
      continue;
    }
    left[kind] -= text.length;
    entries.push(JSON.parse(text));
  }
  return { entries, leftOut };
}

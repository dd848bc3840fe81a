// Shows that reading a journal takes time in proportion to the length of its lines.

import { readJournal } from '../../src/store/journal.ts';
import { median } from '../median.ts';
import { type Section, withFolder } from './time.ts';

const sizes = [5.25, 21] as const;
/** The most that a megabyte of the longer line may take, as a multiple of one of the shorter. Quadratic time gives 4. */
const most = 2;

const attempt = {
  number: 1,
  outcome: 'pass',
  score: 1,
  answer: '',
  reason: '',
  tool_calls: 0,
  tool_errors: 0,
  tokens: 1,
  usd: 0,
  duration_ms: 1,
};
const entry = { format: 1, case: 'a', harness: 'head', key: 'a', at: '2027-01-01T00:00:00Z', attempt };

/** Returns the median CPU time in milliseconds. */
const timeLine = (megabytes: number) =>
  withFolder({ journal: `${JSON.stringify({ ...entry, prompt: 'a'.repeat(megabytes * 1e6) })}\n` }, async (root) => {
    const log = { note: console.error, progress() {} };
    const times: number[] = [];
    while (times.length < 9) {
      const started = process.cpuUsage();
      const { done } = await readJournal({ root, log }, 'journal').next();
      if (done) throw new Error('The line was not read.');
      const { user, system } = process.cpuUsage(started);
      times.push((user + system) / 1000);
    }
    return median(times);
  });

export async function compareLines(): Promise<Section> {
  const [shorter, longer] = [await timeLine(sizes[0]), await timeLine(sizes[1])];
  const ratio = longer / sizes[1] / (shorter / sizes[0]);
  return {
    columns: ['Work', 'CPU time', `For each MB, ÷ a line of ${sizes[0]} MB`, 'Target'],
    rows: [[`Reading a journal line of ${sizes[1]} MB`, `${longer.toFixed(0)} ms`, ratio.toFixed(2), `≤ ${most}`]],
    missed: ratio > most ? ['A long journal line: time'] : [],
  };
}

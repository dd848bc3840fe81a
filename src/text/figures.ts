import type { LimitName } from '../core/spend.ts';
import type { Counts } from '../core/tally.ts';

/** Stands for a figure that was not measured or does not apply. */
export const none = '–';

/** Writes 12345 as 12,345. It avoids `toLocaleString`, whose first call takes longer than a whole table. */
export const whole = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');

/** At most one decimal. */
export const decimal = (value: number): string => (value >= 100 ? whole(value) : String(Math.round(value * 10) / 10));

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${whole(amount)} ${amount === 1 ? noun : plural}`;

export const outOf = ({ passes, runs }: Counts): string => `${whole(passes)} of ${whole(runs)}`;

/** Only a perfect rate reads 100%, and only no pass at all 0%. */
export function percent(rate: number | null): string {
  if (rate === null) return none;
  const imperfect = rate > 1e-9 && rate < 1 - 1e-9;
  return `${decimal(imperfect ? Math.min(99.9, Math.max(0.1, rate * 100)) : rate * 100)}%`;
}

export const percentRange = (interval: [number, number] | null): string =>
  interval ? `${Math.floor(interval[0] * 100)}–${Math.ceil(interval[1] * 100)}%` : none;

/** The change from one rate to another, in percentage points. */
export function points(before: number | null, after: number | null): string {
  if (before === null || after === null) return none;
  const size = decimal(Math.abs(after - before) * 100);
  return size === '0' ? '0' : `${after > before ? '+' : '−'}${size} pts`;
}

/** An unknown price never reads as zero, and neither does a small one. */
export function dollars(usd: number | null): string {
  if (usd === null) return 'unknown';
  if (usd === 0) return '$0';
  if (usd < 0.0001) return '<$0.0001';
  return `$${usd.toFixed(usd < 0.1 ? 4 : 2)}`;
}

export function duration(ms: number): string {
  if (ms < 0.5) return '<1ms';
  if (ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  return `${Math.floor(seconds / 3600)}h ${Math.floor((seconds % 3600) / 60)}m`;
}

const spendFormats = { cost: dollars, tokens: (tokens: number) => count(tokens, 'token'), latency: duration };

export const formatSpend = (name: LimitName, amount: number): string => spendFormats[name](amount);

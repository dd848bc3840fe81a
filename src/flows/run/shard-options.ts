import { UsageError } from '../../core/errors.ts';
import type { Shard } from '../../core/report.ts';

export interface Sharding {
  /** Measure only this part of the run. */
  shard?: Shard;
  /** The reports of the parts, as absolute paths: finish the run from their attempts. */
  shards?: string[];
}

export function parseShard(text: string): Shard {
  const [index = 0, of = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= of) return { index, of };
  throw new UsageError({ message: `"${text}" is not a shard.`, fix: 'Write it as i/n, from 1/n to n/n.' });
}

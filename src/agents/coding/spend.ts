import type { Transcript, Usage } from '../transcript.ts';

export type Spend = Pick<Transcript, 'usage' | 'usd'>;

/** One unknown price makes the whole cost unknown. */
export function totalSpend(parts: Spend[]): Spend {
  const sum = (key: keyof Usage) => parts.reduce((total, { usage }) => total + (usage[key] ?? 0), 0);
  return {
    usage: {
      input_tokens: sum('input_tokens'),
      output_tokens: sum('output_tokens'),
      cache_creation_input_tokens: sum('cache_creation_input_tokens'),
      cache_read_input_tokens: sum('cache_read_input_tokens'),
    },
    usd: parts.reduce<number | null>((total, { usd }) => (total === null || usd === null ? null : total + usd), 0),
  };
}

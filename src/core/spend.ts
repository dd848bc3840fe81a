import type { Transcript, Usage, UsageByModel } from './transcript.ts';
import { addUsage, noUsage } from './transcript.ts';

/** What one attempt of the agent takes, on average. The judge is left out. */
export interface AttemptSpend extends Spend {
  duration_ms: number;
}

export interface RecordedSpend extends AttemptSpend {
  /** With these tokens, `usd` is worked out again at the prices of the day. */
  by_model?: UsageByModel;
}

export interface Spend {
  tokens: number;
  /** Null when any price is unknown. */
  usd: number | null;
}

/** One unknown price makes the whole sum unknown. */
export const addUsd = (a: number | null, b: number | null): number | null => (a === null || b === null ? null : a + b);

export const addSpend = (a: Spend, b: Spend): Spend => ({ tokens: a.tokens + b.tokens, usd: addUsd(a.usd, b.usd) });

export const noSpend: Spend = { tokens: 0, usd: 0 };

/** `user` is set only when a simulated user took part. */
export interface RunCost {
  agent: Spend;
  judge: Spend;
  user?: Spend;
}

export const addCosts = (a: RunCost, b: RunCost): RunCost => ({
  agent: addSpend(a.agent, b.agent),
  judge: addSpend(a.judge, b.judge),
  ...((a.user || b.user) && { user: addSpend(a.user ?? noSpend, b.user ?? noSpend) }),
});

export const sumCost = ({ agent, judge, user = noSpend }: RunCost): Spend => [judge, user].reduce(addSpend, agent);

/** What `limits` can name. `noun` is for a sentence, and `label` for a table. */
export const spendKinds = {
  cost: { key: 'usd', noun: 'cost', label: 'Cost' },
  tokens: { key: 'tokens', noun: 'token use', label: 'Tokens' },
  latency: { key: 'duration_ms', noun: 'time', label: 'Time' },
} as const;

export type LimitName = keyof typeof spendKinds;

export const limitNames = Object.keys(spendKinds) as LimitName[];

/** An unknown amount is NaN, so that every mean which includes it is unknown too. */
export const readSpend = (spend: Partial<AttemptSpend> | undefined, name: LimitName): number =>
  spend?.[spendKinds[name].key] ?? Number.NaN;

export type Cost = Pick<Transcript, 'usage' | 'usd' | 'by_model'>;

function addUsageByModel(parts: UsageByModel[]): UsageByModel {
  const total = new Map<string, Usage>();
  for (const [model, usage] of parts.flatMap((part) => Object.entries(part)))
    total.set(model, addUsage(total.get(model) ?? noUsage, usage));
  return Object.fromEntries(total);
}

export function sumCosts(parts: Cost[]): Cost {
  const known = parts.flatMap(({ by_model }) => (by_model ? [by_model] : []));
  const isKnown = known.length > 0 && parts.every(({ by_model, usd }) => by_model || usd === 0);
  return {
    usage: parts.map(({ usage }) => usage).reduce(addUsage, noUsage),
    usd: parts.map(({ usd }) => usd).reduce(addUsd, 0),
    by_model: isKnown ? addUsageByModel(known) : undefined,
  };
}

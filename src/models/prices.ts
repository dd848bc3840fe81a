import { memoize } from '../core/memoize.ts';
import type { Cost, RecordedSpend } from '../core/spend.ts';
import { addUsd } from '../core/spend.ts';
import type { Price } from '../core/transcript.ts';
import { totalTokens, type Usage } from '../core/transcript.ts';

interface ListPrice extends Price {
  /** A prompt of more than `over` tokens makes the whole request cost this price. */
  long?: Price & { over: number };
}

const price = (input: number, output: number, cache_read: number): ListPrice => ({ input, output, cache_read });

/** Anthropic's list prices on 2026-12-25. */
const listed: Record<string, ListPrice> = {
  'claude-fable-5-2': price(8, 40, 0.2),
  'claude-fable-5-1': price(10, 50, 0.25),
  'claude-fable-5': price(10, 50, 1),
  'claude-opus-5-6': price(4, 20, 0.2),
  'claude-opus-5-5': price(4, 20, 0.2),
  'claude-opus-5': price(5, 25, 0.5),
  'claude-opus-4-8': price(5, 25, 0.5),
  'claude-opus-4-7': price(5, 25, 0.5),
  'claude-opus-4-6': price(5, 25, 0.5),
  'claude-opus-4-5': price(5, 25, 0.5),
  'claude-sonnet-5-6': price(2, 10, 0.1),
  'claude-sonnet-5-5': price(2, 10, 0.1),
  'claude-sonnet-5': price(2, 10, 0.2),
  'claude-sonnet-4-6': price(3, 15, 0.3),
  'claude-haiku-5-5': { ...price(0.1, 0.5, 0.01), long: { over: 100_000, ...price(0.5, 2.5, 0.05) } },
  'claude-haiku-4-5': price(1, 5, 0.1),
};

/** Lists a model's id, and then its shorter names: without a vendor or region, and without a date or version. */
const listNames = memoize((model: string): string[] => {
  const withoutPrefix = model.replace(/^.*\//, '').replace(/^([a-z-]+\.)?anthropic\./, '');
  const withoutSuffix = (name: string) => name.replace(/-v\d+(:\d+)?$/, '').replace(/[-@]\d{4}-?\d\d-?\d\d$/, '');
  return [model, withoutSuffix(model), withoutPrefix, withoutSuffix(withoutPrefix)];
});

/** Other providers' prices come with a package, which fetches nothing. It takes a tenth of a second to load. */
const findPackagedPrice = memoize((name: string): ListPrice | undefined => {
  // A tag such as `:8b` or `:free` marks a model that is served at another price.
  if (name.includes(':')) return undefined;
  const { calcPrice }: typeof import('@pydantic/genai-prices') = require('@pydantic/genai-prices');
  const prices = calcPrice({}, name)?.model_price ?? {};
  const { input_mtok: input, output_mtok = 0, cache_write_mtok = input, cache_read_mtok = input } = prices;
  if (input === undefined) return undefined;
  const readTier = (isLong: boolean): Price => {
    const read = (one: typeof input = 0) =>
      typeof one === 'number' ? one : (isLong && one.tiers[0]?.price) || one.base;
    return { ...price(read(input), read(output_mtok), read(cache_read_mtok)), cache_write: read(cache_write_mtok) };
  };
  const over = typeof input === 'number' ? undefined : input.tiers[0]?.start;
  return { ...readTier(false), long: over ? { over, ...readTier(true) } : undefined };
});

/** Returns the id that has a price, and that price. A suite's own price for any of the ids comes first. */
function findPrice(models: string[], overrides: Record<string, Price>): [string, ListPrice] | undefined {
  const lookIn = (table: Record<string, Price>) => (name: string) =>
    Object.hasOwn(table, name) ? table[name] : undefined;
  for (const find of [lookIn(overrides), lookIn(listed), findPackagedPrice]) {
    for (const model of models) {
      const found = listNames(model)
        .map((name) => find(name))
        .find(Boolean);
      if (found) return [model, found];
    }
  }
  return undefined;
}

export const hasPrice = (model: string, overrides: Record<string, Price>): boolean =>
  findPrice([model], overrides) !== undefined;

/** Writing to the cache for an hour costs twice the input, where five minutes cost 1.25 times. */
const hourSurcharge = 0.6;

function multiply(usage: Usage, { input, output, cache_write = input * 1.25, cache_read = input / 10 }: Price): number {
  const millionths =
    usage.input_tokens * input +
    usage.output_tokens * output +
    (usage.cache_creation_input_tokens ?? 0) * cache_write +
    (usage.cache_creation_1h_input_tokens ?? 0) * cache_write * hourSurcharge +
    (usage.cache_read_input_tokens ?? 0) * cache_read;
  return millionths / 1e6;
}

/** Returns what one request cost. Its `usd` is null when the price is unknown. */
export function computeCost(model: string | string[], usage: Usage, overrides: Record<string, Price>): Cost {
  const ids = [model].flat();
  const [id = '', found] = findPrice(ids, overrides) ?? [ids[0]];
  if (found?.long && totalTokens(usage) - usage.output_tokens > found.long.over)
    return { usage, usd: multiply(usage, found.long) };
  return { usage, usd: found ? multiply(usage, found) : null, by_model: { [id]: usage } };
}

/** Returns a recorded spend at these prices, so that a corrected price is no change in cost. */
export function reprice(spend: RecordedSpend | undefined, overrides: Record<string, Price>): RecordedSpend | undefined {
  if (!spend?.by_model) return spend;
  const parts = Object.entries(spend.by_model).map(([model, usage]) => {
    const [, found] = findPrice([model], overrides) ?? [];
    return found ? multiply(usage, found) : null;
  });
  return { ...spend, usd: parts.reduce(addUsd, 0) ?? spend.usd };
}

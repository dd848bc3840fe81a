// What OpenAI's two formats have in common.

import type { Usage } from '../../core/transcript.ts';
import { isMapping, toMapping } from '../../text/values.ts';
import type { JsonSchema } from '../subschemas.ts';
import { listSubschemas } from '../subschemas.ts';
import type { Fields, TokenCounts } from './wire.ts';

const strictKeywords =
  /^(type|properties|required|additionalProperties|items|enum|anyOf|\$defs|\$ref|description|title)$/;

/** OpenAI enforces a schema only in strict mode, and answers 400 if the schema is not fit for that mode. */
function isStrict(schema: unknown): boolean {
  if (!isMapping(schema) || !Object.keys(schema).every((key) => strictKeywords.test(key))) return false;
  if ('$ref' in schema) return Object.keys(schema).length === 1;
  const types = [schema.type ?? []].flat();
  const required = Array.isArray(schema.required) ? schema.required : [];
  const isClosed =
    schema.additionalProperties === false &&
    Object.keys(schema.properties ?? {}).every((name) => required.includes(name));
  if ((types.includes('object') && !isClosed) || (types.includes('array') && !schema.items)) return false;
  return (types.length > 0 || 'anyOf' in schema) && listSubschemas(schema).every(isStrict);
}

export const toNamedSchema = (schema: JsonSchema) => ({ name: 'output', schema, strict: isStrict(schema) });

/** Gemini and Grok bill reasoning as output, but count it only in the total. DeepSeek and Kimi have own keys for the cache. */
export function readOpenAiTokens(usage: Fields, input: unknown, output: unknown, details: unknown): TokenCounts {
  const { cached_tokens, cache_write_tokens } = toMapping(details);
  const { total_tokens: total, cache_creation_input_tokens: written, cache_read_input_tokens: read } = usage;
  const isCounted = typeof total === 'number' && typeof input === 'number' && typeof output === 'number';
  // A proxy for Claude adds the keys of the Messages API, and its total may then contain the cache beside the input.
  return {
    input_tokens: input,
    output_tokens: isCounted && !written && !read ? Math.max(output, total - input) : output,
    included_cache_read: cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens,
    included_cache_write: cache_write_tokens ?? (details ? written : undefined),
  };
}

export const writeCachedTokens = (usage: Usage) => ({
  cached_tokens: usage.cache_read_input_tokens ?? 0,
  cache_write_tokens: usage.cache_creation_input_tokens ?? 0,
});

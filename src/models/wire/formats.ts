// Lists the formats, and reads the words of any of them.

import { toMapping } from '../../text/values.ts';
import { anthropicMessages } from './anthropic-messages.ts';
import { chatCompletions } from './chat-completions.ts';
import { gemini } from './gemini.ts';
import { responses } from './responses.ts';
import type { Fields, PartKind, TokenCounts, Vocabulary, Wire } from './wire.ts';
import { readStopReason, separateCachedTokens } from './wire.ts';

export const wires: Wire[] = [anthropicMessages, chatCompletions, responses, gemini];

/** The results of Vercel's AI SDK. */
const aiSdk: Vocabulary = {
  partTypes: {
    result: /tool[_-](result|error|output-denied)$/,
    call: /^tool-(?!approval|invocation)|^dynamic-tool$/,
    extra: /^(source|source-url|source-document|step-start)$/,
  },
  stopReasons: [['content-filter', 'refusal']],
  readTokens(usage) {
    const details = toMapping(usage.inputTokenDetails);
    return {
      input_tokens: usage.inputTokens ?? usage.promptTokens,
      output_tokens: usage.outputTokens ?? usage.completionTokens,
      included_cache_read: details.cacheReadTokens ?? usage.cachedInputTokens,
      included_cache_write: details.cacheWriteTokens,
    };
  },
};

/** Where two formats give a meaning to one word, the earlier wins. */
const vocabularies = [...wires, aiSdk];

const partTypes = vocabularies.flatMap(({ partTypes }) => Object.entries(partTypes) as [PartKind, RegExp][]);
const stopReasons = vocabularies.flatMap(({ stopReasons }) => stopReasons);

export const findPartKind = (type: string): PartKind | undefined =>
  partTypes.find(([, pattern]) => pattern.test(type))?.[0];

export const readAnyStopReason = (reason: string): string => readStopReason(stopReasons, reason);

/** A proxy may mix the keys of several formats, so each count is looked for in all of them. */
export function readAnyUsage(usage: Fields): TokenCounts {
  // The Responses API has the keys of the Messages API, and knows of more tokens.
  const counts = [responses, ...vocabularies].flatMap(({ readTokens }) => Object.entries(readTokens(usage)));
  const given = counts.filter(([, count]) => count !== undefined && count !== null);
  return separateCachedTokens(Object.fromEntries(given.reverse()));
}

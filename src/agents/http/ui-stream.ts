import { asText, toCutStreamError } from '../../models/wire/reading.ts';
import type { Fields } from '../../models/wire/wire.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { toMapping } from '../../text/values.ts';

// Reads the UI message stream of Vercel's AI SDK.

export const isUiStream = (events: Fields[], headers: Headers): boolean =>
  headers.has('x-vercel-ai-ui-message-stream') ||
  headers.has('x-vercel-ai-data-stream') ||
  events.some(({ type, id, delta }) => type === 'tool-input-available' || (type === 'text-delta' && id && delta));

/** Version 4 of the SDK writes each part as a code and a JSON value. Returns the event that later versions write for it. */
export function readDataPart(line: string): Fields {
  const value = parseOrUndefined(line.slice(2));
  if (value === undefined) throw toCutStreamError();
  const { args, result, ...rest } = toMapping(value);
  const events: Record<string, Fields> = {
    '0:': { type: 'text-delta', delta: value },
    '3:': { type: 'error', errorText: value },
    '9:': { ...rest, type: 'tool-input-available', input: args },
    'a:': { ...rest, type: 'tool-output-available', output: result },
    'f:': { type: 'start-step' },
    'd:': { ...rest, type: 'finish' },
  };
  return events[line.slice(0, 2)] ?? {};
}

const toolErrors: Record<string, string> = {
  'tool-input-error': 'invalid_arguments',
  'tool-output-error': 'failed',
  'tool-output-denied': 'denied',
};

/** `isMarked` says that `[DONE]` came. A route that writes its own events may send no `finish`. */
export function joinUiStream(events: Fields[], isMarked: boolean): Fields {
  const findLast = (pattern: RegExp) => events.findLast(({ type }) => pattern.test(asText(type) ?? ''));
  const finish = findLast(/^finish$/);
  const isTextOpen = findLast(/^text-(start|end)$/)?.type === 'text-start';
  // When the model's own stream is cut, the SDK leaves the text open, and finishes with such a reason.
  const isFinished = finish && !/^(other|unknown)$/.test(asText(finish.finishReason) ?? '');
  if (findLast(/^abort$/) || !(isFinished || ((finish || isMarked) && !isTextOpen))) throw toCutStreamError();

  const steps = [''];
  const calls = new Map<unknown, Fields>();
  for (const { type, delta, toolCallId, toolName, input, output, errorText } of events) {
    if (type === 'start-step') steps.push('');
    if (type === 'text-delta') steps.push(`${steps.pop()}${asText(delta) ?? ''}`);
    if (toolName) calls.set(toolCallId, { name: toolName, arguments: input });
    const call = calls.get(toolCallId);
    if (call && typeof type === 'string' && type.startsWith('tool-'))
      Object.assign(call, { result: output ?? errorText, error: toolErrors[type] });
  }
  return {
    answer: steps.filter(Boolean).join('\n\n'),
    tool_calls: [...calls.values()],
    finishReason: finish?.finishReason,
  };
}

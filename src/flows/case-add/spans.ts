import type { Fields } from '../../models/wire/wire.ts';

// Finds the conversations in OpenTelemetry's GenAI spans and events, as OTLP or as plain JSON.

import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping } from '../../text/values.ts';

/** One request to a model, with its reply. */
export interface ModelCall {
  conversation?: string;
  messages: unknown[];
  /** Only its order counts. */
  time?: string;
}

/** OTLP wraps each value in its type, and writes a mapping as a list of keys and values. */
function unwrap(value: unknown): unknown {
  if (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item?.key === 'string')) {
    return Object.fromEntries(value.map((item) => [item.key, unwrap(item.value)]));
  }
  const [type = '', inner] = (isMapping(value) && Object.entries(value)[0]) || [];
  if (type === 'arrayValue') return (Object(inner).values ?? []).map(unwrap);
  if (type === 'kvlistValue') return unwrap(Object(inner).values);
  return /^(string|int|double|bool)Value$/.test(type) ? inner : value;
}

/** Older instrumentation writes `gen_ai.prompt`, whole or as `gen_ai.prompt.0.role` and so on. */
function listMessages(attributes: Fields, name: string, oldName: string, role: string): unknown[] {
  const whole = attributes[name] ?? attributes[oldName];
  const parsed = typeof whole === 'string' ? parseOrUndefined(whole) : whole;
  if (Array.isArray(parsed)) return parsed;
  // Taken as plain text, a list that an exporter cut short would become the user's message.
  if (typeof whole === 'string')
    return [attributes[name] || /^\s*\[\s*\{/.test(whole) ? { cut: true } : { role, content: whole }];
  const messages = [];
  for (let at = 0; attributes[`${oldName}.${at}.role`] ?? attributes[`${oldName}.${at}.content`]; at++) {
    const get = (key: string) => attributes[`${oldName}.${at}.${key}`];
    const tool = get('tool_calls.0.name');
    messages.push({ role: get('role') ?? role, content: get('content'), tool_calls: tool ? [{ name: tool }] : [] });
  }
  return messages;
}

export function findModelCalls(value: unknown, outer: Omit<ModelCall, 'messages'> = {}): ModelCall[] {
  if (Array.isArray(value)) return value.flatMap((item) => findModelCalls(item, outer));
  if (!isMapping(value)) return [];
  const attributes: Fields = { ...value, ...Object(unwrap(value.attributes)) };
  const trace = value.traceId ?? value.trace_id ?? Object(value.context).trace_id;
  const call = {
    conversation: (attributes['gen_ai.conversation.id'] ?? outer.conversation ?? trace)?.toString(),
    time: (
      value.startTimeUnixNano ??
      value.timeUnixNano ??
      value.start_time ??
      value.startTime ??
      outer.time
    )?.toString(),
  };
  const input = listMessages(attributes, 'gen_ai.input.messages', 'gen_ai.prompt', 'user');
  // Several output messages are alternative replies, of which the first is the one that was used.
  const output = listMessages(attributes, 'gen_ai.output.messages', 'gen_ai.completion', 'assistant').slice(0, 1);
  const inner = Object.entries(value).flatMap(([key, part]) =>
    key === 'attributes' || key.startsWith('gen_ai.') ? [] : findModelCalls(part, call),
  );
  return input.length > 0 ? [{ ...call, messages: [...input, ...output] }, ...inner] : inner;
}

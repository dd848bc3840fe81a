// Finds the conversations in spans and events: OpenTelemetry's GenAI ones, OpenInference's and the AI SDK's.

import type { Fields } from '../../models/wire/wire.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping, toMapping } from '../../text/values.ts';

/** One request to a model, with its reply. */
export interface ModelCall {
  conversation?: string;
  messages: unknown[];
  /** Only its order counts. */
  time?: string;
}

/** OTLP wraps each value in its type. It and Jaeger write a mapping as a list of keys and values. */
function unwrap(value: unknown): unknown {
  if (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item?.key === 'string')) {
    return Object.fromEntries(value.map((item) => [item.key, unwrap(item.value)]));
  }
  const [type = '', inner] = Object.entries(toMapping(value))[0] ?? [];
  if (type === 'arrayValue') return [toMapping(inner).values ?? []].flat().map(unwrap);
  if (type === 'kvlistValue') return unwrap(toMapping(inner).values);
  return /^(string|int|double|bool)Value$/.test(type) ? inner : value;
}

const attributeKeys = ['attributes', 'tags', 'fields'];

type Leaf = [path: string[], value: unknown];

/** OpenInference puts each message, part and call under one more key. */
const wrapper = /^(message|message_content|tool_call)$/;

/** Exporters write `a.b.0.c` as one key, as nested values, or as a mix. */
function listLeaves(value: unknown, path: string[] = []): Leaf[] {
  if (typeof value !== 'object' || value === null) return [[path, value]];
  return Object.entries(value).flatMap(([key, part]) =>
    listLeaves(part, [...path, ...key.split('.').filter((step) => !wrapper.test(step))]),
  );
}

function nest(leaves: Leaf[], depth: number): unknown {
  const whole = leaves.find(([path]) => path.length === depth || depth > 20);
  if (whole || leaves.length === 0) return whole?.[1];
  const groups = new Map<string, Leaf[]>();
  for (const leaf of leaves) {
    const key = leaf[0][depth] ?? '';
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(leaf);
  }
  const nested = Object.fromEntries([...groups].map(([key, group]) => [key, nest(group, depth + 1)]));
  return [...groups.keys()].every((key) => /^\d+$/.test(key)) ? Object.values(nested) : nested;
}

/** These attributes are plain text or a list of messages. All others are always a list. */
const mayBeText = /^gen_ai\.(prompt|completion)$/;

function listMessages(leaves: Leaf[], names: string[], role: string): unknown[] {
  for (const name of names) {
    const steps = name.split('.');
    const value = nest(
      leaves.filter(([path]) => steps.every((step, at) => path[at] === step)),
      steps.length,
    );
    if (name === 'ai.response.text' && value) return [{ role, content: value }];
    const parsed = typeof value === 'string' ? parseOrUndefined(value) : value;
    if (Array.isArray(parsed)) return parsed.map((message) => (message?.type ? message : { role, ...message }));
    if (typeof value !== 'string' || value === '') continue;
    // Taken as plain text, a list that an exporter cut short would become the user's message.
    return [mayBeText.test(name) && !/^\s*\[\s*\{/.test(value) ? { role, content: value } : { cut: true }];
  }
  return [];
}

const inputNames = ['gen_ai.input.messages', 'gen_ai.prompt', 'llm.input_messages', 'ai.prompt.messages'];
const outputNames = ['gen_ai.output.messages', 'gen_ai.completion', 'llm.output_messages', 'ai.response.text'];

/** Some instrumentation writes an event for each message, and one for each of the replies. */
function readEvent(attributes: Fields): Fields | undefined {
  const name =
    attributes['event.name'] ?? attributes.eventName ?? attributes.event_name ?? attributes.event ?? attributes.name;
  const [isMessage, role] = /^gen_ai\.(?:(\w+)\.message|choice)$/.exec(typeof name === 'string' ? name : '') ?? [];
  const parse = (value: unknown) => (typeof value === 'string' ? (parseOrUndefined(value) ?? value) : value);
  const written = parse(unwrap(attributes.body) ?? attributes['gen_ai.event.content']);
  const body = isMapping(written) ? written : attributes;
  if (!isMessage || Number(body.index) > 0) return undefined;
  const reply = parse(body.message);
  const { content, tool_calls } = role
    ? body
    : isMapping(reply)
      ? reply
      : { content: body.message, tool_calls: undefined };
  return { role: role ?? 'assistant', content, tool_calls };
}

export function findModelCalls(records: unknown[]): ModelCall[] {
  const calls: ModelCall[] = [];
  const ofEvents = new Map<unknown, ModelCall>();

  function visit(value: unknown, outer: Omit<ModelCall, 'messages'>, outerSpan: unknown): void {
    if (Array.isArray(value)) for (const item of value) visit(item, outer, outerSpan);
    if (!isMapping(value)) return;
    const attributes: Fields = Object.assign(
      { ...value },
      ...attributeKeys.map((key) => toMapping(unwrap(value[key]))),
    );
    const context = toMapping(value.context);
    const trace = value.traceId ?? value.traceID ?? value.trace_id ?? context.trace_id;
    const span = value.spanId ?? value.spanID ?? value.span_id ?? context.span_id ?? outerSpan;
    const time = value.startTimeUnixNano ?? value.timeUnixNano ?? value.start_time ?? value.startTime ?? outer.time;
    const conversation =
      attributes['gen_ai.conversation.id'] ?? attributes['session.id'] ?? outer.conversation ?? trace;
    const call = { conversation: conversation?.toString(), time: time?.toString() };

    const own = Object.entries(attributes).filter(([key]) => /^(attributes\.)?(gen_ai|llm|ai)(\.|$)/.test(key));
    const leaves = own.flatMap(([key, part]) => listLeaves({ [key.replace(/^attributes\./, '')]: part }));
    const input = listMessages(leaves, inputNames, 'user');
    // Several output messages are alternative replies, of which the first is the one that was used.
    if (input.length > 0)
      calls.push({ ...call, messages: [...input, ...listMessages(leaves, outputNames, 'assistant').slice(0, 1)] });

    const message = readEvent(attributes);
    if (message && !ofEvents.has(span)) ofEvents.set(span, { ...call, messages: [] });
    if (message) ofEvents.get(span)?.messages.push(message);
    for (const [key, part] of Object.entries(value)) {
      if (!attributeKeys.includes(key)) visit(part, call, key === 'events' ? (span ?? value) : span);
    }
  }

  visit(records, {}, undefined);
  return [...calls, ...ofEvents.values()];
}

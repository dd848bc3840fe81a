import { createParser } from 'eventsource-parser';
import { addUsage } from '../../core/transcript.ts';
import { ApiError, readErrorBody } from '../../models/api-errors.ts';
import { anthropicMessages } from '../../models/wire/anthropic-messages.ts';
import { chatCompletions } from '../../models/wire/chat-completions.ts';
import { gemini } from '../../models/wire/gemini.ts';
import { asText, listMappings, toCutStreamError } from '../../models/wire/reading.ts';
import { responses } from '../../models/wire/responses.ts';
import type { Fields, Wire } from '../../models/wire/wire.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping, refuseDeepValue, toMapping } from '../../text/values.ts';
import { readPath } from './template.ts';
import { isUiStream, joinUiStream, readDataPart } from './ui-stream.ts';

// Splits a streamed response into its events, and joins them to one reply.

/** `value` is undefined when the data is not JSON. */
export interface StreamEvent {
  name?: string | undefined;
  data: string;
  value: unknown;
}

const toEvent = (data: string, name?: string): StreamEvent => ({ name, data, value: parseOrUndefined(data) });

const isEndMark = ({ data }: StreamEvent) => data.trim() === '[DONE]';

const isField = (line: string) => /^(data|event|id|retry)?:/.test(line);

function splitServerEvents(text: string): StreamEvent[] {
  const events: StreamEvent[] = [];
  // Some servers leave out the empty line after the last event.
  createParser({ onEvent: ({ event, data }) => events.push(toEvent(data, event)) }).feed(`${text}\n\n`);
  const last = events.at(-1);
  if (!/[\r\n]$/.test(text) && !(last && (isEndMark(last) || isMapping(last.value)))) throw toCutStreamError();
  return events;
}

/** Returns undefined for a response that is one text or one JSON value. Many services send a stream under another type. */
export function splitStream(text: string, headers: Headers, expectsJson: boolean): StreamEvent[] | undefined {
  const type = headers.get('content-type') ?? '';
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim() !== '');
  if (headers.has('x-vercel-ai-data-stream')) return lines.map((line) => ({ data: line, value: readDataPart(line) }));
  const isServerEvents = /event-stream/i.test(type)
    ? lines.length === 0 || lines.some(isField)
    : /^data:.*\r?\n\r?\n/m.test(text) && isField(lines[0] ?? '');
  if (isServerEvents) return splitServerEvents(text);
  const startsWithJson = lines.length > 1 && isMapping(parseOrUndefined(lines[0] ?? ''));
  if (!/ndjson|jsonl/i.test(type) && !(expectsJson && startsWithJson)) return undefined;
  const events = lines.map((line) => toEvent(line));
  if (events.some((event) => event.value === undefined && !isEndMark(event))) throw toCutStreamError();
  return events;
}

/** An agent may go on after a tool has failed. */
function refuseErrorEvent({ name, data, value }: StreamEvent): void {
  const { type, event, status, error, errorText } = toMapping(value);
  const kinds = [name, type, event].filter((kind) => typeof kind === 'string');
  if (kinds.some((kind) => /tool/i.test(kind))) return;
  if (error || [...kinds, status].some((kind) => /^(\w+[._-])?error$/i.test(asText(kind) ?? '')))
    throw new ApiError(readErrorBody(errorText ?? value ?? data));
}

/** `opens` finds the first event of the next reply, because a service may pass on all the replies of its tool loop. */
const modelStreams: { wire: Wire; isOwn(event: Fields): boolean; opens(event: Fields, before: Fields[]): boolean }[] = [
  {
    wire: anthropicMessages,
    isOwn: ({ type, content_block }) => type === 'content_block_start' && isMapping(content_block),
    opens: ({ type }) => type === 'message_start',
  },
  {
    wire: chatCompletions,
    isOwn: (event) => isMapping(readPath(event, 'choices[0].delta')),
    opens(event, before) {
      const { content, tool_calls } = toMapping(readPath(event, 'choices[0].delta'));
      const isEnded = before.slice(-3).some((each) => readPath(each, 'choices[0].finish_reason'));
      return isEnded && (!!content || listMappings(tool_calls).length > 0);
    },
  },
  {
    wire: responses,
    isOwn: ({ type, response }) => !!asText(type)?.startsWith('response.') && isMapping(response),
    opens: ({ type }) => type === 'response.created',
  },
  {
    wire: gemini,
    isOwn: (event) => isMapping(readPath(event, 'candidates[0].content')),
    opens: (event, before) =>
      !!readPath(before.at(-1), 'candidates[0].finishReason') && !!readPath(event, 'candidates[0].content'),
  },
];

function joinModelStream({ wire, opens }: (typeof modelStreams)[number], events: Fields[], isMarked: boolean): Fields {
  const groups: Fields[][] = [];
  for (const event of events) {
    const group = groups.at(-1);
    if (!group || opens(event, group)) groups.push([event]);
    else group.push(event);
  }
  // A service may send events of its own before the model's.
  if (groups.length > 1 && !groups[0]?.some((event) => modelStreams.some(({ isOwn }) => isOwn(event)))) groups.shift();
  const replies = groups.map((group) => {
    const text = group.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    return wire.readReply(wire.joinStream(isMarked ? `${text}data: [DONE]` : text));
  });
  const calls = replies.flatMap(({ builtInCalls, toolCalls }) => [...builtInCalls, ...toolCalls]);
  const usages = replies.flatMap(({ usage }) => usage ?? []);
  return {
    answer: replies.flatMap(({ text }) => text || []).join('\n\n'),
    // A service that shows no call may still have made some.
    tool_calls: calls.length > 0 ? calls : undefined,
    usage: usages.length > 0 ? usages.reduce(addUsage) : undefined,
    model: replies.at(-1)?.model,
    stop_reason: replies.at(-1)?.stopReason,
  };
}

/** Returns the reply of a stream in a known format, as a module would report it. Throws an `ApiError` for a bad stream. */
export function joinKnownStream(events: StreamEvent[], headers: Headers): Fields | undefined {
  for (const event of events) refuseErrorEvent(event);
  const values = events.flatMap(({ name, value }) => (isMapping(value) ? { type: name, ...value } : []));
  const isMarked = events.some(isEndMark);
  const format = modelStreams.find(({ isOwn }) => values.some(isOwn));
  const isUi = isUiStream(values, headers);
  const isBroken = (event: StreamEvent) => event.value === undefined && /^\s*\{/.test(event.data);
  // Ollama's lines say whether more is to come.
  if ((values.length > 0 && events.some(isBroken)) || toMapping(values.at(-1)).done === false) throw toCutStreamError();
  if (format) refuseDeepValue(values);
  return isUi ? joinUiStream(values, isMarked) : format && joinModelStream(format, values, isMarked);
}

/** Events of these names carry no part of the answer. */
const markerNames = /^(start|end|done|close|ping|heartbeat|meta(data)?)$/;

/** Joins the texts at this path, or else the events' own texts. Returns undefined if there are none. */
export function joinPieces(events: StreamEvent[], path: string | undefined): unknown {
  if (path) {
    const found = events.flatMap(({ value }) => [readPath(value, path)].filter((piece) => piece != null));
    // Structured output is sent whole, or again and again as it grows.
    return found.some((piece) => typeof piece === 'string')
      ? found.filter((piece) => typeof piece !== 'object').join('')
      : found.at(-1);
  }
  const pieces = events.filter((event) => !isEndMark(event) && !markerNames.test(event.name ?? ''));
  // Raw JSON splits words between its events, so a check on it would miss what it forbids.
  if (pieces.length === 0 || pieces.some(({ value }) => Object.keys(toMapping(value)).length > 0)) return undefined;
  const isQuoted = pieces.every(({ value }) => typeof value === 'string');
  return pieces.map(({ data, value }) => (isQuoted ? value : data)).join('');
}

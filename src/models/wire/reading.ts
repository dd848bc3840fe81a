// What the formats share in reading requests, replies and streams. Any value may be missing or have a wrong type.

import { createParser } from 'eventsource-parser';
import type { ToolSpec } from '../../core/tools.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { isMapping, isTooDeep, toMapping } from '../../text/values.ts';
import { ApiError, readErrorBody } from '../api-errors.ts';
import type { Fields, ModelMessage, SeenRequest } from './wire.ts';

export const listMappings = (value: unknown): Fields[] => [value].flat().filter(isMapping);

export const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** Content is a text or a list of parts. Files and thinking are left out. */
export function readText(content: unknown, separator = '\n'): string {
  const parts = listMappings(content).filter(({ type }) => /^((in|out)put_)?text$/.test(asText(type) ?? 'text'));
  return asText(content) ?? parts.map(({ text }) => asText(text) ?? '').join(separator);
}

/** A result with no text, such as a list of search hits, is given as JSON. */
export function readResult(content: unknown): string {
  if (content === undefined || content === null || isTooDeep(content)) return '';
  const dropBytes = (key: string, value: unknown) =>
    /^(encrypted_\w+|image_url|file_data)$/.test(key) || toMapping(value).type === 'base64' ? undefined : value;
  return asText(content) ?? (readText(content) || (JSON.stringify(content, dropBytes) ?? ''));
}

/** Text that is not JSON stays text. The tool's schema then refuses it, and the model is told so. */
export const parseArguments = (text: unknown): unknown =>
  typeof text === 'string' ? (parseOrUndefined(text.trim() || '{}') ?? text) : (text ?? {});

type SeenMessage = ModelMessage | { role: 'system'; text: string };

export function readMessage({ role, content }: Fields): SeenMessage {
  const text = readText(content);
  if (role === 'system' || role === 'developer') return { role: 'system', text };
  return role === 'assistant' ? { role, text } : { role: 'user', text };
}

export const toResultMessage = (callId: unknown, content: unknown, failed = false): SeenMessage => ({
  role: 'tool',
  results: [{ callId: asText(callId) ?? '', text: readResult(content), failed }],
});

/** A tool that the API provides has no schema, and may have only a type for a name. */
const readTool = (tool: Fields): ToolSpec => ({
  name: asText(tool.name) ?? asText(tool.type) ?? '',
  description: asText(tool.description),
  input_schema: toMapping(tool.input_schema ?? tool.parameters),
});

/** Gathers the system prompt from wherever it stands, and puts the results of parallel calls in one message. */
export function toSeenRequest(body: Fields, seen: SeenMessage[], tools: Fields[], schema: unknown): SeenRequest {
  const system: string[] = [];
  const messages: ModelMessage[] = [];
  for (const message of seen) {
    const last = messages.at(-1);
    if (message.role === 'system') system.push(message.text);
    else if (message.role === 'tool' && last?.role === 'tool') last.results.push(...message.results);
    else messages.push(message);
  }
  return {
    model: asText(body.model),
    isStream: body.stream === true,
    system: system.filter(Boolean).join('\n\n') || undefined,
    messages,
    tools: tools.length > 0 ? tools.map(readTool) : undefined,
    outputSchema: isMapping(schema) ? schema : undefined,
  };
}

export const endsWithPath = (url: string, end: string): boolean => url.replace(/\/?(\?.*)?$/s, '').endsWith(end);

/** A server that has already sent status 200 reports an error in the body, or in an event. */
export function refuseErrorBody(body: unknown): void {
  const { type, error } = toMapping(body);
  if (type === 'error' || error) throw new ApiError(readErrorBody(body));
}

/** Lists the events of a stream. `[DONE]` becomes an event of that type. */
export function readEvents(text: string): Fields[] {
  const events: Fields[] = [];
  const parser = createParser({
    onEvent({ event, data }) {
      const value = parseOrUndefined(data);
      if (event === 'error') throw new ApiError(readErrorBody(value ?? data));
      refuseErrorBody(value);
      events.push(data.trim() === '[DONE]' ? { type: '[DONE]' } : { type: event, ...toMapping(value) });
    },
  });
  // Some servers leave out the empty line after the last event.
  parser.feed(`${text}\n\n`);
  return events;
}

/** Adds the texts of a delta to those that came before it. */
export function appendTexts(whole: Fields, { type: _type, role: _role, ...delta }: Fields): void {
  for (const [key, text] of Object.entries(delta)) {
    if (typeof text === 'string') whole[key] = (asText(whole[key]) ?? '') + text;
  }
}

export const toCutStreamError = () => new ApiError({ message: 'its stream ended before the reply did' });

/** Some servers give no reason, or say that the turn is over beside tool calls. The reply is whole all the same. */
export const settleStopReason = (reason: string | null | undefined, calls: unknown[]): string =>
  reason && reason !== 'end_turn' ? reason : calls.length > 0 ? 'tool_use' : 'end_turn';

/** The marks between which a model thinks, and the models of which that is true. Others write a tag only when asked. */
const thinkingMarks: [open: string, close: string, models?: RegExp][] = [
  ['<think>', '</think>'],
  ['<thought>', '</thought>'],
  ['<seed:think>', '</seed:think>'],
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<|channel>thought', '<channel|>'],
  ['<|channel|>analysis', '<|channel|>final<|message|>'],
  ['<thinking>', '</thinking>', /^(?!.*claude)/],
  ['<reasoning>', '</reasoning>', /gpt-oss/],
];

/** A server that does not know a model's marks leaves its thinking at the start of the text. */
export function dropThinking(text: string, model = ''): string {
  const marks = thinkingMarks.filter(([, , models]) => models?.test(model) ?? true);
  const findOpened = (rest: string) => marks.find(([open]) => rest.trimStart().startsWith(open));
  // A chat template may have written the opening mark. But JSON and code only quote a mark, as a judge's verdict may.
  let rest =
    /^(?!\s*[{[`])(?:(?!<think>).)*?(?<![`"'])<\/think>/s.test(text) && !findOpened(text) ? `<think>${text}` : text;
  for (let mark = findOpened(rest); mark; mark = findOpened(rest)) {
    const end = rest.indexOf(mark[1]);
    rest = end < 0 ? '' : rest.slice(end + mark[1].length).trimStart();
  }
  return rest;
}

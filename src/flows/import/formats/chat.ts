import type { ChatMessage } from '../../../core/agent.ts';
import { listMessageCalls } from '../../../models/wire/chat-completions.ts';
import { findPartKind } from '../../../models/wire/formats.ts';
import { asText, dropThinking, listMappings } from '../../../models/wire/reading.ts';
import type { Fields, PartKind } from '../../../models/wire/wire.ts';
import { parseOrUndefined } from '../../../text/embedded-json.ts';
import { isMapping, toMapping } from '../../../text/values.ts';
import { NoCounterpart } from './importer.ts';

// Reads chat messages as Anthropic, OpenAI, OpenTelemetry and ShareGPT data sets write them.

export interface Chat {
  system?: string;
  /** What the user and the assistant said, in turns. */
  messages: ChatMessage[];
  /** What a case's messages cannot contain, with the position in `messages` of the user's message that led to it. */
  omitted: { after: number; kind: 'tool' | 'attachment'; name?: string }[];
}

const roles: [RegExp, string][] = [
  [/^(user|human|customer)$/i, 'user'],
  [/^(assistant|gpt|ai|model|bot|agent)$/i, 'assistant'],
  [/^(system|developer)$/i, 'system'],
  [/^(tool|function|observation)$/i, 'tool'],
];

const getRole = (message: Fields) => roles.find(([pattern]) => pattern.test(`${message.role ?? message.from}`))?.[1];

export const isChat = (value: unknown): value is Fields[] =>
  Array.isArray(value) && value.every(isMapping) && value.some(getRole);

/** Lists a message's content as parts. OpenAI's Responses API puts calls between the messages, with no role. */
function listParts(message: Fields): Fields[] {
  if (message.role === undefined && message.from === undefined) return [message];
  const calls = listMappings(listMessageCalls(message));
  const content = [
    message.content ?? message.parts ?? message.contents ?? message.text ?? message.value ?? message.refusal ?? [],
  ].flat();
  return [
    ...content.map((part) => (isMapping(part) ? part : { text: String(part) })),
    ...calls.map((call) => ({ ...call, ...Object(call.function), type: 'tool_call' })),
  ];
}

/** A part of Gemini's or Bedrock's has no `type`, and its key says what it is. */
function getType(part: Fields): string {
  if (part.thought === true) return 'thinking';
  const key = 'text' in part || 'content' in part ? 'text' : Object.keys(part).find((name) => isMapping(part[name]));
  return asText(part.type) ?? key ?? 'unknown';
}

/** Traces and data sets have more names for thinking, calls and results than the APIs have. */
function findKind(part: Fields): PartKind | undefined {
  const type = getType(part);
  if (/thinking|reasoning/.test(type)) return 'thinking';
  if (/^(functionCall|toolUse)$/.test(type)) return 'call';
  return /_(result|response|output)$|[a-z](Result|Response)$/.test(type) ? 'result' : findPartKind(type);
}

/** An attribute of a span is text, so instrumentation writes a message's parts as JSON. */
export function parseParts(message: unknown): unknown {
  const parts = parseOrUndefined(asText(toMapping(message).content) ?? '');
  const isPart = (part: unknown) => isMapping(part) && (part.type || Object.keys(part).length === 1) && findKind(part);
  return Array.isArray(parts) && parts.every(isMapping) && parts.some(isPart)
    ? { ...toMapping(message), content: parts }
    : message;
}

export function readChat(items: unknown[]): Chat {
  const chat: Chat = { messages: [], omitted: [] };
  const { messages, omitted } = chat;
  for (const message of listMappings(items)) {
    // Instrumentation may give a tool's result the role that Anthropic's API does.
    const role = message.tool_call_id ? 'tool' : getRole(message);
    const written = message.role ?? message.from;
    if (!role && written !== undefined) throw new NoCounterpart(`A message has the unknown role \`${written}\`.`);
    const texts: string[] = [];
    const others: Fields[] = [];
    for (const part of role === 'tool' ? [] : listParts(message)) {
      const kind = findKind(part);
      const text = kind === 'text' && (part.text ?? part.content ?? part.refusal);
      if (typeof text === 'string') texts.push(role === 'assistant' ? dropThinking(text) : text);
      else if (kind !== 'thinking' && kind !== 'result') others.push(part);
    }
    const text = texts.filter((one) => one.trim()).join('\n\n');
    const last = messages.at(-1);
    if (text && role === 'system') chat.system = chat.system ? `${chat.system}\n\n${text}` : text;
    // Tool calls split one reply into several messages.
    else if (text && last && last.role === role) last.text += `\n\n${text}`;
    else if (text) messages.push({ role: role === 'user' ? role : 'assistant', text });
    const after = messages.findLastIndex((one) => one.role === 'user');
    for (const part of others) {
      const type = getType(part);
      const name = part.name ?? part.toolName ?? toMapping(part[type]).name;
      const kind = findKind(part);
      const isCall = kind === 'call' || kind === 'built_in_call';
      omitted.push({ after, kind: isCall ? 'tool' : 'attachment', name: `${(isCall && name) || type}` });
    }
  }
  return chat;
}

/** Splits a chat at a message of the user, by default the last one. */
export function splitChat({ messages }: Chat, at = messages.findLastIndex(({ role }) => role === 'user')) {
  const prompt = messages[at]?.text;
  if (prompt === undefined) throw new NoCounterpart('The conversation has no text from the user.');
  return { messages: messages.slice(0, at), prompt, reply: messages[at + 1]?.text };
}

/** A case has no system message, so one that differs from case to case goes ahead of the user's first message. */
export function inlineSystem({ system, messages: [first, ...later], omitted }: Chat): Chat {
  const opening: ChatMessage = {
    role: 'user',
    text: [system, first?.role === 'user' && first.text].filter(Boolean).join('\n\n'),
  };
  return { messages: [opening, ...(first && first.role !== 'user' ? [first] : []), ...later], omitted };
}

export const inlinedSystemNote =
  "The system message differs from case to case, so it is sent ahead of the user's first message.";

/** An import must ask what the source asked, and an image or a tool's result is a part of that. */
export function requireWholeChat(chat: Chat): Chat {
  const [first] = chat.omitted;
  if (!first) return chat;
  const what = first.kind === 'tool' ? 'a tool call' : `a part of the type \`${first.name}\``;
  throw new NoCounterpart(`The conversation contains ${what}, and a case's messages are text only.`);
}

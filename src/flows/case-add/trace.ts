import { basename, resolve } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import { getFormat, parseDocuments } from '../../documents/parse.ts';
import { wires } from '../../models/wire/formats.ts';
import { isFile, readUserFile } from '../../system/files/read.ts';
import { tryReading } from '../../system/imports/file-tree.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { count } from '../../text/figures.ts';
import { redactLikelySecrets } from '../../text/secrets.ts';
import { isMapping } from '../../text/values.ts';
import { showList } from '../../text/wording.ts';
import { isChat, parseParts, readChat, splitChat } from '../import/formats/chat.ts';
import { tryConversion } from '../import/formats/importer.ts';
import type { CaseAddOptions, CaseDraft } from './sources.ts';
import { findModelCalls, type ModelCall } from './spans.ts';

/** A log's entry is a list of messages, a request, or a request with its response. */
function readLogEntry(value: unknown): unknown[] | undefined {
  if (isChat(value)) return value;
  if (!isMapping(value)) return undefined;
  const [request, response] = [value.request ?? value, value.response ?? value].map((part) =>
    Object(Object(part).body ?? part),
  );
  const input = request.messages ?? request.input ?? request.contents;
  const sent = typeof input === 'string' ? [{ role: 'user', content: input }] : input;
  if (!isChat(sent)) return undefined;
  const reply = wires.map((wire) => tryReading(() => wire.readReply(response))).find(Boolean);
  const calls = reply ? [...reply.toolCalls, ...reply.builtInCalls] : [];
  return [...sent, { role: 'assistant', content: reply?.text ?? response.content, tool_calls: calls }];
}

function listCalls(records: unknown[]): ModelCall[] {
  const spans = findModelCalls(records);
  if (spans.length > 0) return spans;
  if (isChat(records)) return [{ messages: records }];
  return records.flatMap((record, index) => {
    const messages = readLogEntry(record);
    return messages ? { messages, conversation: records.length > 1 ? String(index + 1) : undefined } : [];
  });
}

/** Each call repeats the conversation so far, so the longest has all of it. */
function chooseCall(file: string, calls: ModelCall[], wanted: string | undefined): ModelCall {
  const ids = [...new Set(calls.flatMap(({ conversation }) => conversation ?? []))];
  const own = calls.filter(({ conversation }) => wanted === undefined || conversation === wanted);
  const [call] = own.sort((a, b) => b.messages.length - a.messages.length || `${b.time}`.localeCompare(`${a.time}`));
  if (call && (wanted !== undefined || ids.length < 2)) return call;
  if (calls.length > 0) {
    const message =
      wanted === undefined
        ? `The file has ${count(ids.length, 'conversation')}.`
        : `The file has no conversation ${wanted}.`;
    throw new UsageError({
      file,
      message,
      fix: ids.length > 0 ? `Give \`--conversation\` one of: ${showList(ids)}.` : 'Leave out `--conversation`.',
    });
  }
  const fix = "Save a list of messages, a model's request, or spans that were recorded with their content.";
  throw new UsageError({ file, message: 'The file has no conversation.', fix });
}

/** Makes a case of a production conversation. It asks one message of the user, with all before it as its history. */
export async function draftFromTrace(
  root: string,
  file: string,
  { conversation, turn }: CaseAddOptions,
): Promise<CaseDraft> {
  const refuse = (message: string, fix: string) => new UsageError({ file, message, fix });
  if (!isFile(resolve(root, file))) throw refuse('There is no such file.', 'Correct the path.');
  const content = readUserFile(resolve(root, file), file);
  // OpenTelemetry's file exporter writes JSON lines, whatever the file is called.
  const isLines = /^[[{].*[\]}]\n\s*[[{]/.test(content) && parseOrUndefined(content) === undefined;
  const name = isLines ? `${file.replace(/\.jsonl$/, '')}.jsonl` : getFormat(file) ? file : `${file}.json`;
  const calls = listCalls((await parseDocuments(name, content)).map(({ value }) => value));
  for (const each of calls) each.messages = each.messages.map(parseParts);
  const call = chooseCall(file, calls, conversation);
  if (call.messages.some((message) => Object(message).cut)) {
    throw refuse(
      'The messages of the span are cut short.',
      "Raise the exporter's limit on the length of an attribute.",
    );
  }
  const { value: chat, lost } = tryConversion(() => readChat(call.messages));
  if (!chat) throw refuse(lost, 'Use the roles `user`, `assistant`, `system` and `tool`.');
  for (const message of chat.messages) message.text = redactLikelySecrets(message.text);
  const positions = chat.messages.flatMap(({ role }, index) => (role === 'user' ? index : []));
  const at = positions[(turn ?? positions.length) - 1];
  if (at === undefined)
    throw refuse(
      `The conversation has ${count(positions.length, 'text')} from the user.`,
      'Choose a `--turn` that has one.',
    );
  const { messages, prompt, reply } = splitChat(chat, at);

  const listOmitted = (fits: (after: number, kind: string) => boolean) =>
    showList([...new Set(chat.omitted.flatMap(({ after, kind, name = '' }) => (fits(after, kind) ? name : [])))]);
  const [earlier, attached, made] = [
    listOmitted((after, kind) => kind === 'tool' && after < at),
    listOmitted((after, kind) => kind !== 'tool' && after <= at),
    listOmitted((after, kind) => kind === 'tool' && after === at),
  ];
  const listAsked = ({ messages: all }: ModelCall) => tryConversion(() => splitChat(readChat(all)).prompt).value;
  const whole = readChat(call.messages).messages.map(({ text }) => text);
  const others = calls.filter(
    (other) => other.conversation === call.conversation && !whole.includes(listAsked(other) ?? ''),
  );
  const notes = [
    earlier && `The earlier tool calls and their results are left out, because \`messages\` are text only: ${earlier}.`,
    attached && `These parts are left out: ${attached}. Save an image or a PDF, and list it under \`attachments\`.`,
    made && `In the trace, the agent answered this message with calls to: ${made}.`,
    others.length > 0 &&
      `The longest of the model's calls is used, and ${count(others.length, 'call')} with other messages left out.`,
    'Keys and passwords are redacted where their shape shows them. Read the case for other secrets and personal data before you commit it.',
  ].filter((note) => typeof note === 'string' && note !== '') as string[];
  const origin = `turn ${positions.indexOf(at) + 1} of the trace ${basename(file)}${call.conversation ? `, conversation ${call.conversation}` : ''}`;
  return { title: prompt, inputs: { prompt }, keys: { messages, origin }, answer: reply, notes };
}

// These are the schemas of an attempt, which reports and journals both contain.

import Type from 'typebox';
import { boolean, mapOf, nullable, number, oneOf, optionalTrue, reasons, string, wholeNumber } from './fields.ts';

const { Optional } = Type;

export const spendKeys = { tokens: number, usd: nullable(number) };

const agentKeys = {
  model: Optional(string),
  cli_version: Optional(string),
  sandbox: Optional(oneOf('bubblewrap', 'none')),
  not_loaded: Optional(Type.Array(string)),
};

const componentKeys = { kind: oneOf('skill', 'subagent', 'command'), name: string };

const codingKeys = {
  used: Optional(
    Type.Array(
      Type.Object({
        ...componentKeys,
        by: oneOf('model', 'slash_command', 'preload', 'read'),
        aliases: Optional(Type.Array(string)),
      }),
    ),
  ),
  hook_blocks: Optional(Type.Array(Type.Object({ event: string, reason: string }))),
};

const toolUse = Type.Object({
  calls: wholeNumber,
  errors: wholeNumber,
  invalid_arguments: wholeNumber,
  denied: wholeNumber,
  blocked: Optional(wholeNumber),
  duration_ms: number,
});

export const attemptSchema = Type.Object({
  number: Type.Integer({ minimum: 1 }),
  outcome: oneOf('pass', 'fail', 'error'),
  error: Optional(oneOf('agent', 'judge', 'user', 'api')),
  stage: Optional(oneOf('output', 'checks', 'judge')),
  score: nullable(number),
  answer: string,
  criterion: Optional(string),
  reason: string,
  failed_turn: Optional(Type.Object({ number: wholeNumber, of: wholeNumber, prompt: string, reply: string })),
  tool_calls: wholeNumber,
  tool_errors: wholeNumber,
  tools: Optional(mapOf(toolUse)),
  ...spendKeys,
  duration_ms: number,
  judge: Optional(Type.Object({ ...spendKeys, model: Optional(string), cut: Optional(string) })),
  user: Optional(Type.Object({ ...spendKeys, model: Optional(string), turns: wholeNumber })),
  ...agentKeys,
  warnings: Optional(reasons),
  used: Optional(Type.Array(Type.Object(componentKeys))),
  reused: optionalTrue,
});

const usage = Type.Object({
  input_tokens: number,
  output_tokens: number,
  cache_creation_input_tokens: Optional(number),
  cache_read_input_tokens: Optional(number),
});

const toolCall = Type.Object({
  name: string,
  // A call that had no input is stored without this key.
  arguments: Optional(Type.Unknown()) as Type.TUnknown,
  arguments_unknown: Optional(Type.Boolean()),
  result: Optional(string),
  error: Optional(oneOf('failed', 'invalid_arguments', 'unknown_tool', 'denied')),
  denied_by: Optional(oneOf('hook', 'settings')),
  duration_ms: Optional(number),
  subagent: Optional(string),
});

const changedFile = Type.Object({
  path: string,
  status: oneOf('added', 'modified', 'deleted', 'renamed'),
  from: Optional(string),
  added: number,
  removed: number,
  binary: boolean,
});

const attachment = Type.Object({
  name: string,
  media_type: oneOf('image/png', 'image/jpeg', 'image/gif', 'image/webp', 'application/pdf'),
  file: string,
  digest: string,
});

const turn = Type.Object({
  ...codingKeys,
  prompt: string,
  attachments: Optional(Type.Array(attachment)),
  simulated: optionalTrue,
  duration_ms: number,
  answer: string,
  output: Optional(Type.Unknown()),
  usage,
  usd: nullable(number),
  state: Optional(Type.Unknown()),
  first_message: wholeNumber,
  first_call: wholeNumber,
});

const transcript = Type.Object({
  answer: string,
  output: Optional(Type.Unknown()),
  tool_calls: Type.Array(toolCall),
  messages: Type.Array(Type.Object({ role: oneOf('user', 'assistant', 'tool'), text: string })),
  diff: Optional(Type.Object({ patch: string, files: Type.Array(changedFile) })),
  usage,
  usd: nullable(number),
  ...agentKeys,
  ...codingKeys,
  cut_short: Optional(string),
  stop_details: Optional(string),
  turns: Optional(Type.Array(turn)),
  state: Optional(Type.Unknown()),
});

const checkResult = Type.Object({
  criterion: string,
  pass: boolean,
  reason: string,
  score: Optional(number),
  turn: Optional(wholeNumber),
});

const judgement = Type.Object({
  pass: boolean,
  score: number,
  missed: Optional(checkResult),
  items: Type.Array(checkResult),
  usage,
  usd: nullable(number),
  model: Optional(string),
  reads: Optional(oneOf('answer', 'actions', 'trace')),
  cut: Optional(string),
});

const grade = Type.Object({
  pass: boolean,
  score: number,
  criterion: string,
  reason: string,
  turn: Optional(wholeNumber),
  checks: Type.Array(checkResult),
  judgement: Optional(judgement),
});

export const journalEntrySchema = Type.Object({
  format: Optional(Type.Literal(1)),
  case: string,
  harness: string,
  key: string,
  at: string,
  scripted: optionalTrue,
  prompt: string,
  attempt: attemptSchema,
  transcript: Optional(transcript),
  grade: Optional(grade),
});

import { AttemptError } from '../core/errors.ts';
import type { Message, Price, ToolCall, Transcript } from '../core/transcript.ts';
import type { ReportedTranscript } from '../core/user-code.ts';
import { listSchemaErrors } from '../documents/schema/validate.ts';
import { computeCost } from '../models/prices.ts';
import { describeSchemaError } from '../text/json-schema.ts';
import { isMapping, refuseDeepValue } from '../text/values.ts';
import { convertReply } from './sdk-results.ts';

const optional = (type: string, rest = {}) => ({ type: [type, 'null'], ...rest });
const amount = optional('number', { minimum: 0 });
const list = (required: string[], properties: object) =>
  optional('array', { items: { type: 'object', required, properties } });

const schema = {
  type: 'object',
  properties: {
    answer: optional('string'),
    tool_calls: list(['name'], {
      name: { type: 'string' },
      error: { type: ['boolean', 'string', 'null'] },
      duration_ms: amount,
      subagent: optional('string'),
    }),
    messages: list(['role', 'text'], { role: { enum: ['user', 'assistant', 'tool'] }, text: { type: 'string' } }),
    usage: optional('object', {
      properties: {
        input_tokens: amount,
        output_tokens: amount,
        cache_creation_input_tokens: amount,
        cache_creation_1h_input_tokens: amount,
        cache_read_input_tokens: amount,
      },
      // Counts under other names would read as no tokens at no cost.
      anyOf: [{ required: ['output_tokens'] }, { required: ['input_tokens'] }],
    }),
    usd: amount,
    model: optional('string'),
    cli_version: optional('string'),
    cut_short: optional('string'),
  },
};

const errorKinds = ['failed', 'invalid_arguments', 'unknown_tool', 'denied'] as const;

/** Completes what a `module` or `command` agent reported: an answer, or a transcript in which null means absent. */
export function readReportedTranscript(
  value: unknown,
  prompt: string,
  prices: Record<string, Price>,
  turn = 1,
): Transcript {
  refuseDeepValue(value);
  const converted = isMapping(value) || Array.isArray(value) ? convertReply(value, prompt, turn) : undefined;
  const reported = typeof value === 'string' ? { answer: value } : validateReport(converted ?? value);
  const answer = reported.answer ?? JSON.stringify(reported.output) ?? '';
  const model = reported.model ?? undefined;
  const usage = {
    input_tokens: reported.usage?.input_tokens ?? 0,
    output_tokens: reported.usage?.output_tokens ?? 0,
    cache_creation_input_tokens: reported.usage?.cache_creation_input_tokens ?? undefined,
    cache_creation_1h_input_tokens: reported.usage?.cache_creation_1h_input_tokens || undefined,
    cache_read_input_tokens: reported.usage?.cache_read_input_tokens ?? undefined,
  };
  const exchange: Message[] = [
    { role: 'user', text: prompt },
    { role: 'assistant', text: answer },
  ];
  return {
    answer,
    output: reported.output ?? undefined,
    tool_calls: reported.tool_calls?.map(readToolCall) ?? [],
    messages: reported.messages ?? exchange,
    ...(reported.usd == null && reported.usage && model
      ? computeCost(model, usage, prices)
      : { usage, usd: reported.usd ?? null }),
    model,
    cli_version: reported.cli_version ?? undefined,
    cut_short: reported.cut_short ?? undefined,
    state: reported.state,
    unread_keys: converted?.unread.length ? converted.unread : undefined,
    may_lack_calls: converted?.coversAllCalls ? undefined : true,
  };
}

function validateReport(value: unknown): ReportedTranscript {
  const reported = (value ?? {}) as ReportedTranscript;
  const [error] = listSchemaErrors(schema, reported);
  const problem = error && describeSchemaError(error, 'it');
  if (problem) throw new AttemptError('agent', `The agent gave neither a string nor a transcript: ${problem}.`);
  if ((reported.answer ?? reported.output ?? reported.cut_short ?? null) === null) {
    throw new AttemptError(
      'agent',
      'The agent gave no answer: return a string, or an object with `answer` or `output`.',
    );
  }
  return reported;
}

function readToolCall(call: NonNullable<ReportedTranscript['tool_calls']>[number]): ToolCall {
  const kind = errorKinds.find((kind) => kind === call.error);
  const message = !kind && typeof call.error === 'string' ? call.error : undefined;
  const result = typeof call.result === 'string' ? call.result : JSON.stringify(call.result ?? undefined);
  return {
    name: call.name,
    arguments: call.arguments ?? {},
    arguments_unknown: call.arguments === undefined || call.arguments === null ? true : undefined,
    result: message && result && message !== result ? `${message}\n\n${result}` : message || result,
    error: kind ?? (call.error ? 'failed' : undefined),
    duration_ms: call.duration_ms ?? undefined,
    subagent: call.subagent ?? undefined,
  };
}

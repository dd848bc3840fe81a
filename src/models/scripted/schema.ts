import Type, { type Static } from 'typebox';
import { choice, closed, flag, text, wholeNumber } from '../../documents/schema/builders.ts';

const oneOrList = <T>(type: string, description: string) =>
  Type.Optional(Type.Unsafe<T | T[]>({ type: [type, 'array'], items: { type }, description }));

const tokens = wholeNumber(0, 'A count of tokens.');

const reply = closed({
  text: Type.Optional(Type.String({ description: 'What the model says.' })),
  json: Type.Optional(Type.Unknown({ description: 'A value that the model says as JSON.' })),
  thinking: text('A thinking block before the rest.'),
  tool_calls: Type.Optional(
    Type.Array(
      closed({
        name: Type.String({ minLength: 1 }),
        arguments: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
      }),
      { description: 'Calls, each with `name` and `arguments`.' },
    ),
  ),
  stop_reason: text('Default: `tool_use` with calls, or else `end_turn`.'),
  usage: Type.Optional(
    closed(
      {
        input_tokens: tokens,
        output_tokens: tokens,
        cache_creation_input_tokens: tokens,
        cache_read_input_tokens: tokens,
      },
      'As in a transcript. Default: a token for four characters.',
    ),
  ),
  model: text('The model that the reply names.'),
  latency_ms: wholeNumber(0, 'How many milliseconds the reply takes.'),
  repeat: flag('Answer all further requests too.'),
  status: Type.Optional(Type.Integer({ minimum: 400, maximum: 599, description: 'Answer with this HTTP error.' })),
  message: text("With `status`: the error's message."),
  error_code: text("With `status`: the error's code."),
  retry_after: Type.Optional(Type.Number({ minimum: 0, description: 'With `status`: the seconds to wait.' })),
  fault: choice(
    ['reset', 'hang', 'cut'],
    '`reset` drops the connection, `hang` never answers, and `cut` stops halfway.',
  ),
});

export type ScriptedReply = Static<typeof reply>;

const queues = Type.Array(
  closed({
    when: oneOrList<string>('string', 'Texts that the request must all contain.'),
    unless: oneOrList<string>('string', 'Texts that it must not contain.'),
    attempt: oneOrList<number>('integer', 'Only these attempts, counted from 1.'),
    replies: Type.Array(Type.Unsafe<ScriptedReply | string>({ ...reply, type: ['object', 'string'] }), {
      description: 'The replies in order, each a text or a mapping.',
    }),
  }),
  { description: "Queues that are tried after the case's own." },
);

export const scriptSchema = closed({
  model: text('The model that replies name. Default: the one asked for.'),
  cases: Type.Optional(
    Type.Record(Type.String(), queues, {
      description: 'Lists of queues by case id, also for a judge.',
    }),
  ),
  default: Type.Optional(queues),
});

export type ScriptFile = Static<typeof scriptSchema>;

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
      { description: 'The tools that the model calls, each with a `name` and `arguments`.' },
    ),
  ),
  stop_reason: text('Why the reply ends. Default: `tool_use` with tool calls, and otherwise `end_turn`.'),
  usage: Type.Optional(
    closed(
      {
        input_tokens: tokens,
        output_tokens: tokens,
        cache_creation_input_tokens: tokens,
        cache_read_input_tokens: tokens,
      },
      "Token counts, with the keys of a transcript's `usage`. Default: one token for every four characters.",
    ),
  ),
  model: text('The model that is said to have answered.'),
  latency_ms: wholeNumber(0, 'How many milliseconds the reply takes.'),
  repeat: flag('Use this reply for all further requests too.'),
  status: Type.Optional(Type.Integer({ minimum: 400, maximum: 599, description: 'Answer with this HTTP error.' })),
  message: text("With `status`: the error's message."),
  error_code: text("With `status`: the error's code."),
  retry_after: Type.Optional(Type.Number({ minimum: 0, description: 'With `status`: the seconds to wait.' })),
  fault: choice(
    ['reset', 'hang', 'cut'],
    '`reset` drops the connection, `hang` never answers, and `cut` stops in the middle of the body.',
  ),
});

export type ScriptedReply = Static<typeof reply>;

const queues = Type.Array(
  closed({
    when: oneOrList<string>('string', 'The queue applies if the request contains this text, or each text of a list.'),
    unless: oneOrList<string>('string', 'The queue does not apply if the request contains one of these texts.'),
    attempt: oneOrList<number>('integer', 'The queue applies only to these attempts, counted from 1.'),
    replies: Type.Array(Type.Unsafe<ScriptedReply | string>({ ...reply, type: ['object', 'string'] }), {
      description: 'The replies, in order. A string is a reply with that text.',
    }),
  }),
  { description: "Queues that are tried after the case's own." },
);

export const scriptSchema = closed({
  model: text('The model that is said to have answered. Default: the one asked for.'),
  cases: Type.Optional(
    Type.Record(Type.String(), queues, {
      description: "Lists of queues, by case id. A judge's script uses the id of the case that is graded.",
    }),
  ),
  default: Type.Optional(queues),
});

export type ScriptFile = Static<typeof scriptSchema>;

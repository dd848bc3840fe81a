import Type, { type Static } from 'typebox';
import { choice, closed, flag, text, wholeNumber } from '../../documents/schema/builders.ts';

const oneOrList = <T>(type: string, description: string) =>
  Type.Optional(Type.Unsafe<T | T[]>({ type: [type, 'array'], items: { type }, description }));

const tokens = wholeNumber(0, 'A count of tokens.');

const reply = closed({
  text: Type.Optional(Type.String({ description: 'What the model says.' })),
  json: Type.Optional(Type.Unknown({ description: 'A value that the model says as JSON.' })),
  thinking: text('A thinking block ahead of the rest.'),
  tool_calls: Type.Optional(
    Type.Array(
      closed({
        name: Type.String({ minLength: 1 }),
        arguments: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
      }),
      { description: 'The tools that the model calls.' },
    ),
  ),
  stop_reason: text('Default: tool_use with tool calls, and end_turn without.'),
  usage: Type.Optional(
    closed(
      {
        input_tokens: tokens,
        output_tokens: tokens,
        cache_creation_input_tokens: tokens,
        cache_read_input_tokens: tokens,
      },
      'Default: a token for every four characters.',
    ),
  ),
  model: text('The model that is said to have answered.'),
  latency_ms: wholeNumber(0, 'How long the reply takes.'),
  repeat: flag('The reply is never used up.'),
  status: Type.Optional(Type.Integer({ minimum: 400, maximum: 599, description: 'Answer with this HTTP error.' })),
  message: text("Beside status: the error's message."),
  error_code: text("Beside status: the error's code."),
  retry_after: Type.Optional(Type.Number({ minimum: 0, description: 'Beside status: seconds to wait.' })),
  fault: choice(['reset', 'hang', 'cut'], 'Drop the connection, never answer, or stop half-way through the body.'),
});

export type ScriptedReply = Static<typeof reply>;

const queues = Type.Array(
  closed({
    when: oneOrList<string>('string', 'The request contains this text, or each text of a list.'),
    unless: oneOrList<string>('string', 'The request contains none of these texts.'),
    attempt: oneOrList<number>('integer', 'Only on these attempts, counted from 1.'),
    replies: Type.Array(Type.Unsafe<ScriptedReply | string>({ ...reply, type: ['object', 'string'] }), {
      description: 'Played in order. A string is a reply with that text.',
    }),
  }),
);

export const scriptSchema = closed({
  model: text('The model that is said to have answered. Default: the one asked for.'),
  cases: Type.Optional(Type.Record(Type.String(), queues, { description: 'Queues by case id.' })),
  default: Type.Optional(queues),
});

export type ScriptFile = Static<typeof scriptSchema>;

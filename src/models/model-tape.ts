import { AttemptError } from '../core/errors.ts';
import type { SentRequest, Tape } from '../core/recording.ts';
import { notRecorded } from './gateway/tape.ts';
import type { ModelReply, ModelRequest } from './wire/wire.ts';

// passbar's own loop needs no socket to be recorded, and no client or credentials to be replayed.

type Generate = (request: ModelRequest, signal: AbortSignal) => Promise<ModelReply>;

/** These keys of an agent name files or limit the loop. What they do shows in the request. Any other key counts as it stands. */
const indirectKeys = new Set(
  'harness system system_message prompt prompt_file tools hidden_tools mcp_servers output_schema script env api_key_env timeout concurrency max_turns'.split(
    ' ',
  ),
);

function describeRequest(settings: object, { messages, ...request }: ModelRequest): SentRequest {
  const direct = Object.entries(settings).filter(([key]) => !indirectKeys.has(key));
  // A reply in the history came from the tape.
  const shown = messages.map((message) => (message.role === 'assistant' ? { ...message, reply: undefined } : message));
  return { path: '', body: { ...Object.fromEntries(direct), ...request, messages: shown } };
}

export function withModelTape<Model extends { generate: Generate }>(
  connect: () => Model,
  settings: object,
  tape: Tape | undefined,
): Model | { generate: Generate } {
  if (tape && 'play' in tape) {
    return {
      async generate(request) {
        const reply = tape.play(describeRequest(settings, request));
        if (reply) return JSON.parse(reply.body);
        throw new AttemptError('agent', notRecorded);
      },
    };
  }
  const model = connect();
  if (!tape) return model;
  const generate: Generate = async (request, signal) => {
    const keep = tape.record(describeRequest(settings, request));
    const reply = await model.generate(request, signal);
    // Only a live model is sent its reply again in its own format.
    keep({ status: 200, body: JSON.stringify({ ...reply, original: undefined }) });
    return reply;
  };
  return { ...model, generate };
}

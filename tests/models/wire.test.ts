import { describe, expect, test } from 'vitest';
import { readAnyUsage, wires } from '../../src/models/wire/formats.ts';

const said = {
  model: 'some-model',
  text: 'Let me look.',
  toolCalls: [{ id: 'call-1', name: 'look', input: { order: 7 } }],
  usage: { input_tokens: 30, output_tokens: 5, cache_read_input_tokens: 200 },
};

describe.each(['/v1/messages', '/v1/chat/completions'])('the format of %s', (path) => {
  const wire = wires.find(({ matches }) => matches(path));

  test.each(['tool_use', 'max_tokens', 'refusal', 'a_new_reason'])('reads what it writes, with %s', (stopReason) => {
    const body = wire.writeReply({ ...said, id: 'reply-1', thinking: 'Not the answer.', stopReason });
    expect(wire.readReply(body)).toMatchObject({ ...said, stopReason });
  });

  test("counts the same tokens in an agent's report as in a reply", () => {
    const { usage } = wire.writeReply({ ...said, id: 'reply-1', stopReason: 'tool_use' });
    expect(readAnyUsage(usage)).toEqual(said.usage);
  });

  test.each([[null], ['<h1>Down</h1>'], [{}]])('refuses %j as a reply', (body) => {
    expect(() => wire.readReply(body)).toThrow('its reply is not a');
  });
});

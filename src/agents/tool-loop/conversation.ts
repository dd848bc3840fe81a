import type { Message, MessageParam, ToolResultBlockParam } from '@anthropic-ai/sdk/resources/messages';
import { AttemptError } from '../../core/errors.ts';
import type { Price } from '../../core/suite.ts';
import type { ToolCall, Transcript } from '../../core/transcript.ts';
import { costOf } from '../../models/prices.ts';

export interface Conversation {
  prompt: string;
  /** The model asked for. */
  model: string;
  maxTurns: number;
  prices: Record<string, Price>;
  send(history: MessageParam[]): Promise<Message>;
  runTool(name: string, input: unknown): Promise<Omit<ToolCall, 'name' | 'arguments'>>;
}

const counts = ['input_tokens', 'output_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'] as const;

/** The tool loop. An `AttemptError` carries what had happened, and been paid for, until then. */
export async function converse(conversation: Conversation): Promise<Transcript> {
  const transcript: Transcript = {
    answer: '',
    tool_calls: [],
    messages: [{ role: 'user', text: conversation.prompt }],
    usage: { input_tokens: 0, output_tokens: 0 },
    usd: 0,
  };
  try {
    const stop = await takeTurns(conversation, transcript);
    if (stop !== 'end_turn' && stop !== 'stop_sequence') transcript.cut_short = stop;
    return transcript;
  } catch (error) {
    throw error instanceof AttemptError ? new AttemptError(error.source, error.message, transcript) : error;
  }
}

/** Returns why the turns ended. */
async function takeTurns(conversation: Conversation, transcript: Transcript): Promise<string> {
  // Append-only, with every block sent back as it came: models reject edited history and missing thinking blocks.
  const history: MessageParam[] = [{ role: 'user', content: conversation.prompt }];
  let paused = '';
  for (let turn = 1; ; turn++) {
    const reply = await conversation.send(history);
    charge(transcript, reply, conversation);
    const text = reply.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    if (text) transcript.messages.push({ role: 'assistant', text });
    transcript.answer = paused + text;

    const stop = reply.stop_reason;
    if (stop === 'schema_enforcement_failed') throw new AttemptError('agent', `The model stopped with ${stop}.`);
    if (stop !== 'tool_use' && stop !== 'pause_turn') return stop ?? 'no_stop_reason';
    if (turn >= conversation.maxTurns) return 'max_turns';
    history.push({ role: 'assistant', content: reply.content });
    paused = stop === 'pause_turn' ? transcript.answer : '';
    if (stop === 'tool_use') history.push({ role: 'user', content: await runTools(reply, conversation, transcript) });
  }
}

/** One after another, so that tools which share state give the same result every time. */
async function runTools(reply: Message, { runTool }: Conversation, transcript: Transcript) {
  const results: ToolResultBlockParam[] = [];
  for (const block of reply.content) {
    if (block.type !== 'tool_use') continue;
    const call = { name: block.name, arguments: block.input, ...(await runTool(block.name, block.input)) };
    transcript.tool_calls.push(call);
    transcript.messages.push({ role: 'tool', text: call.result ?? '' });
    const failed = call.error && { is_error: true };
    results.push({ type: 'tool_result', tool_use_id: block.id, content: call.result, ...failed });
  }
  if (results.length === 0) throw new AttemptError('api', 'The model stopped to use a tool, and named none.');
  return results;
}

function charge(transcript: Transcript, reply: Message, { model, prices }: Conversation) {
  const usage: Transcript['usage'] = { input_tokens: 0, output_tokens: 0 };
  for (const count of counts) {
    const tokens = reply.usage?.[count];
    if (!tokens) continue;
    usage[count] = tokens;
    transcript.usage[count] = (transcript.usage[count] ?? 0) + tokens;
  }
  transcript.model = reply.model ?? model;
  const usd = reply.usage ? (costOf(transcript.model, usage, prices) ?? costOf(model, usage, prices)) : null;
  transcript.usd = usd === null || transcript.usd === null ? null : transcript.usd + usd;
}

import type { UserTurn } from '../../core/agent.ts';
import { AttemptError } from '../../core/errors.ts';
import type { Price } from '../../core/suite.ts';
import type { Toolbox } from '../../core/tools.ts';
import { addUsage, answerOnly, type Transcript } from '../../core/transcript.ts';
import { computeCost } from '../../models/prices.ts';
import type { ModelMessage, ModelReply } from '../../models/wire/wire.ts';

export interface ToolLoop {
  /** The model that is asked for. */
  model: string;
  maxTurns: number;
  prices: Record<string, Price>;
  /** The conversation so far. The loop only ever appends to it. */
  history: ModelMessage[];
  generate(history: ModelMessage[]): Promise<ModelReply>;
  callTool: Toolbox['call'];
}

/** Runs the model and its tools until it answers the prompt. An `AttemptError` carries the transcript up to the error. */
export async function runToolLoop(loop: ToolLoop, { prompt, attachments }: UserTurn): Promise<Transcript> {
  const transcript = answerOnly('');
  transcript.messages.push({ role: 'user', text: prompt });
  loop.history.push({ role: 'user', text: prompt, attachments });
  try {
    const stopReason = await takeTurns(loop, transcript);
    if (stopReason !== 'end_turn' && stopReason !== 'stop_sequence') transcript.cut_short = stopReason;
    return transcript;
  } catch (error) {
    throw error instanceof AttemptError ? new AttemptError(error.source, error.message, transcript) : error;
  }
}

/** Returns why the model stopped. */
async function takeTurns(loop: ToolLoop, transcript: Transcript): Promise<string> {
  let pausedText = '';
  for (let turn = 1; ; turn++) {
    const reply = await loop.generate(loop.history);
    const { text, stopReason } = reply;
    // A model may end its turn with no text, and an API refuses a later turn if the history has such a message.
    if (text || stopReason !== 'end_turn') loop.history.push({ role: 'assistant', text, reply });
    addCost(transcript, reply, loop);
    if (text) transcript.messages.push({ role: 'assistant', text });
    transcript.answer = pausedText + text;
    transcript.stop_details = reply.stopDetails;

    if (stopReason === 'schema_enforcement_failed') {
      throw new AttemptError('agent', `The model stopped with ${stopReason}.`);
    }
    if (stopReason !== 'tool_use' && stopReason !== 'pause_turn') return stopReason;
    if (turn >= loop.maxTurns) return 'max_turns';
    pausedText = stopReason === 'pause_turn' ? transcript.answer : '';
    if (stopReason === 'tool_use') loop.history.push(await callTools(reply, loop, transcript));
  }
}

/** The calls run one after another, so that tools which share state give the same result every time. */
async function callTools({ toolCalls }: ModelReply, loop: ToolLoop, transcript: Transcript): Promise<ModelMessage> {
  if (toolCalls.length === 0) throw new AttemptError('api', 'The model stopped to use a tool, and named none.');
  const results = [];
  for (const { id, name, input } of toolCalls) {
    const { attachments, ...result } = await loop.callTool(name, input);
    const call = { name, arguments: input, ...result };
    transcript.tool_calls.push(call);
    transcript.messages.push({ role: 'tool', text: call.result ?? '' });
    results.push({ callId: id, text: call.result ?? '', failed: call.error !== undefined, attachments });
  }
  return { role: 'tool', results };
}

function addCost(transcript: Transcript, { usage, model }: ModelReply, loop: ToolLoop): void {
  transcript.model = model ?? loop.model;
  if (usage) transcript.usage = addUsage(transcript.usage, usage);
  const usd = usage ? computeCost([transcript.model, loop.model], usage, loop.prices) : null;
  transcript.usd = usd === null || transcript.usd === null ? null : transcript.usd + usd;
}

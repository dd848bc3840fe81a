import { sumCosts } from './spend.ts';
import { answerOnly, type Message, type ToolCall, type Transcript, type Turn, type TurnPrompt } from './transcript.ts';

/** What the user sent in one turn, and what the agent did about it. */
export interface Exchange {
  sent: TurnPrompt;
  reply: Transcript;
}

/** An agent may report its whole history, or only its own messages. Either way a turn starts at the user's message. */
function pickOwnMessages({ sent, reply: { messages, answer } }: Exchange): Message[] {
  const start = messages.findLastIndex(({ role, text }) => role === 'user' && text === sent.prompt);
  const own = messages.slice(start + 1);
  const said = own.some(({ role }) => role === 'assistant') || answer === '';
  return [{ role: 'user', text: sent.prompt }, ...own, ...(said ? [] : [{ role: 'assistant' as const, text: answer }])];
}

const joinLists = <T>(one?: T[], other?: T[]) => (one && other ? [...one, ...other] : (one ?? other));

const joinDistinct = (one?: string[], other?: string[]) => (other ? [...new Set(joinLists(one, other))] : one);

/** Makes one transcript of a conversation. Its answer, output and state are those of the last turn. */
export function joinTurns(earlier: Message[], exchanges: Exchange[]): Transcript {
  const turns: Turn[] = [];
  let joined: Transcript = { ...answerOnly(''), messages: earlier };
  for (const exchange of exchanges) {
    const { sent, reply } = exchange;
    const { answer, output, usage, usd, state, used, hook_blocks } = reply;
    const starts = { first_message: joined.messages.length, first_call: joined.tool_calls.length };
    // No check can name a simulated turn, so its state, which may be large, is not kept.
    turns.push({
      ...sent,
      answer,
      output,
      usage,
      usd,
      used,
      hook_blocks,
      state: sent.simulated ? undefined : state,
      ...starts,
    });
    joined = {
      ...reply,
      model: reply.model ?? joined.model,
      model_calls: reply.model_calls === undefined ? joined.model_calls : reply.model_calls + (joined.model_calls ?? 0),
      used: joinLists(joined.used, used),
      hook_blocks: joinLists(joined.hook_blocks, hook_blocks),
      unread_keys: joinDistinct(joined.unread_keys, reply.unread_keys),
      hook_errors: joinDistinct(joined.hook_errors, reply.hook_errors),
      may_lack_calls: joined.may_lack_calls ?? reply.may_lack_calls,
      tool_calls: [...joined.tool_calls, ...reply.tool_calls],
      messages: [...joined.messages, ...pickOwnMessages(exchange)],
      ...sumCosts([joined, reply]),
    };
  }
  return { ...joined, turns };
}

/** The reverse of `joinTurns`. A transcript that is no conversation has no turns. */
export function splitTurns({ turns = [], messages, tool_calls }: Transcript): Exchange[] {
  return turns.map(({ prompt, attachments, simulated, duration_ms, first_message, first_call, ...reply }, index) => ({
    sent: { prompt, attachments, simulated, duration_ms },
    reply: {
      ...reply,
      messages: messages.slice(first_message, turns[index + 1]?.first_message),
      tool_calls: tool_calls.slice(first_call, turns[index + 1]?.first_call),
    },
  }));
}

/** The messages that the case gave as the start of the conversation. */
export const listEarlierMessages = ({ turns, messages }: Transcript): Message[] =>
  messages.slice(0, turns?.[0]?.first_message ?? 0);

/** All that the agent said in one turn: any text between its tool calls, its answer and its structured output. */
export function listReplyTexts({ messages, answer, output }: Transcript): string[] {
  const said = messages.filter(({ role }) => role === 'assistant').map(({ text }) => text);
  return [...new Set([...said, answer, JSON.stringify(output) ?? ''])].filter(Boolean);
}

/** What the agent said and called in one turn, in order. A call stands where its result is among the messages. */
export function listSteps({ messages, tool_calls, answer, output }: Transcript): (string | ToolCall)[] {
  const steps: (string | ToolCall)[] = [];
  const waiting = [...tool_calls];
  // Messages before the prompt are examples or earlier turns.
  const first = messages.findIndex(({ role }) => role === 'tool');
  const start = messages.findLastIndex(({ role }, index) => role === 'user' && (first < 0 || index < first));
  for (const { role, text } of messages.slice(start + 1)) {
    if (role === 'assistant' && text) steps.push(text);
    if (role !== 'tool') continue;
    let taken = waiting.findIndex(({ result = '', subagent }) => result === text && !subagent) + 1;
    while (taken > 0 && waiting[taken]?.subagent) taken += 1;
    steps.push(...waiting.splice(0, taken));
  }
  const ending = answer || (JSON.stringify(output) ?? '');
  if (steps.at(-1) === ending) steps.pop();
  return [...steps, ...waiting, ...(ending ? [ending] : [])];
}

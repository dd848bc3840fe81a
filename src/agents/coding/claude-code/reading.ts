import type { Cost } from '../../../core/spend.ts';
import { sumCosts } from '../../../core/spend.ts';
import type { Message, Price, ToolCall } from '../../../core/transcript.ts';
import { stoppedByHook, totalTokens } from '../../../core/transcript.ts';
import type { ApiFailure } from '../../../models/api-errors.ts';
import { computeCost } from '../../../models/prices.ts';
import type { CliResult } from '../cli.ts';
import type { ClaudeCodeEvent, ContentBlock, MessageEvent, ResultEvent } from './events.ts';
import { listHookBlocks, listHookErrors } from './hooks.ts';

/** The model named on the messages that the CLI writes itself, such as the text of an API error. */
const synthetic = '<synthetic>';

const isReply = (event: ClaudeCodeEvent): event is MessageEvent =>
  event.type === 'assistant' && (event.message.model ?? synthetic) !== synthetic;

const toBlocks = (content: string | ContentBlock[] = []): ContentBlock[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

function listDeniedCalls(event: ClaudeCodeEvent): (string | undefined)[] {
  if (event.type === 'result') return event.permission_denials?.map(({ tool_use_id }) => tool_use_id) ?? [];
  return event.type === 'system' && event.subtype === 'permission_denied' ? [event.tool_use_id] : [];
}

type Refusal = [id: string | undefined, by: ToolCall['denied_by']];

/** Finds the calls that the harness itself refused, and not `allowed_tools`. */
function listRefusals(event: ClaudeCodeEvent): Refusal[] {
  // A hook that wants to ask the user blocks the call too, because there is nobody to ask.
  if (event.type === 'system') return event.decision_reason_type === 'hook' ? [[event.tool_use_id, 'hook']] : [];
  const results = (event.type === 'user' && event.tool_result_meta) || [];
  return results.flatMap(({ id, refused_by }): Refusal[] => {
    if (refused_by === 'hook') return [[id, 'hook']];
    return refused_by === 'rule' ? [[id, 'settings']] : [];
  });
}

function classifyToolError(result: string): ToolCall['error'] {
  if (/^(<tool_use_error>Unknown skill|Agent type '.*' not found)/.test(result)) return 'invalid_arguments';
  if (result.startsWith('<tool_use_error>InputValidationError')) return 'invalid_arguments';
  if (!result.startsWith('<tool_use_error>Error: No such tool')) return 'failed';
  return result.includes('is disabled') ? 'denied' : 'unknown_tool';
}

/** Returns every tool call, including those of subagents, and the main agent's messages. */
function readConversation(events: ClaudeCodeEvent[], prompt: string): { tool_calls: ToolCall[]; messages: Message[] } {
  const refusals = new Map(events.flatMap(listRefusals));
  const denied = new Set([...events.flatMap(listDeniedCalls), ...refusals.keys()]);
  const calls = new Map<string, { call: ToolCall; at: number; delegate: string | undefined }>();
  const messages: Message[] = [{ role: 'user', text: prompt }];

  for (const event of events) {
    if ((event.type !== 'user' && !isReply(event)) || event.isReplay) continue;
    const parent = event.parent_tool_use_id;
    const at = Date.parse(event.timestamp ?? '');
    for (const block of toBlocks(event.message.content)) {
      if (block.type === 'text' && !parent)
        messages.push({ role: event.isSynthetic ? 'tool' : event.type, text: block.text });
      // StructuredOutput is how the CLI receives structured output. It is not an action of the agent.
      if (block.type === 'tool_use' && block.name !== 'StructuredOutput') {
        const subagent = parent && (calls.get(parent)?.delegate ?? 'general-purpose');
        const call = { name: block.name, arguments: block.input, ...(subagent && { subagent }) };
        calls.set(block.id, { call, at, delegate: block.input?.subagent_type });
      }
      const made = block.type === 'tool_result' && calls.get(block.tool_use_id);
      if (!made) continue;
      const parts = toBlocks(block.content).map((part) => (part.type === 'text' ? part.text : `[${part.type}]`));
      made.call.result = parts.join('\n');
      if (block.is_error)
        made.call.error = denied.has(block.tool_use_id) ? 'denied' : classifyToolError(made.call.result);
      if (refusals.has(block.tool_use_id)) made.call.denied_by = refusals.get(block.tool_use_id);
      if (at >= made.at) made.call.duration_ms = at - made.at;
      if (!parent) messages.push({ role: 'tool', text: made.call.result });
    }
  }
  return { tool_calls: [...calls.values()].map(({ call }) => call), messages };
}

/** Returns the full name of the command or skill that the CLI ran for a prompt. An unknown one goes to the model as text. */
export function findSlashCommand(events: ClaudeCodeEvent[], prompt: string): string | undefined {
  if (!prompt.trimStart().startsWith('/')) return undefined;
  const names = events.flatMap((event) => {
    // A skill with `context: fork` starts a subagent with no tool call.
    if (event.type === 'system' && !event.tool_use_id) return /^\/(\S+)$/.exec(event.description ?? '')?.[1] ?? [];
    const [first] = event.type === 'user' && event.isReplay ? toBlocks(event.message.content) : [];
    return (first?.type === 'text' && /<command-name>\/([^<]+)</.exec(first.text)?.[1]) || [];
  });
  return names[0];
}

const limits: Record<string, string> = { error_max_turns: 'max_turns', error_max_budget_usd: 'max_usd' };
const unfinished = ['refusal', 'max_tokens', 'model_context_window_exceeded'];

/** A refusal and a truncated reply are reported as API errors, with the subtype `success`. */
function findCutShortReason(result: ResultEvent): string | undefined {
  if (result.api_error === 'max_output_tokens') return 'max_tokens';
  if (result.prompt_ending?.kind === 'blocked_by_hook' || result.terminal_reason === 'hook_stopped')
    return stoppedByHook;
  return limits[result.subtype] ?? unfinished.find((reason) => reason === result.stop_reason);
}

interface TurnFacts {
  prompt: string;
  prices: Record<string, Price>;
  /** The result of the turn before this one. */
  previous?: ResultEvent | undefined;
}

/** This counts only on a cloud, where the gateway sees nothing. */
function computeSpend(result: ResultEvent | undefined, { prices, previous }: TurnFacts): Cost {
  return sumCosts(
    Object.entries(result?.modelUsage ?? {}).map(([model, used]) => {
      const count = (key: keyof typeof used) => (used[key] ?? 0) - (previous?.modelUsage?.[model]?.[key] ?? 0);
      const usage = {
        input_tokens: count('inputTokens'),
        output_tokens: count('outputTokens'),
        cache_creation_input_tokens: count('cacheCreationInputTokens'),
        cache_read_input_tokens: count('cacheReadInputTokens'),
      };
      return computeCost(model, usage, prices);
    }),
  );
}

function findApiError(last: ClaudeCodeEvent | undefined): ApiFailure | undefined {
  if (last?.type === 'system' && last.subtype === 'api_retry') {
    return { status: last.error_status ?? undefined, message: `still retrying (${last.error})` };
  }
  if (last?.type !== 'result' || !(last.api_error_status || last.terminal_reason === 'api_error')) return undefined;
  return { status: last.api_error_status ?? undefined, code: last.api_error_code, message: last.result ?? '' };
}

export function readClaudeCodeEvents(events: ClaudeCodeEvent[], facts: TurnFacts): CliResult {
  const result = events.findLast((event) => event.type === 'result');
  const conversation = readConversation(events, facts.prompt);
  const spend = computeSpend(result, facts);
  const init = events.filter((event) => event.type === 'system').findLast(({ subtype }) => subtype === 'init');
  // With no model call, the result is the CLI's own message, such as a slash command's permission error.
  const isOwnMessage = result?.num_turns === 0 && totalTokens(spend.usage) === 0;
  const failed = !result || result.is_error || result.subtype !== 'success' || isOwnMessage;
  const lastSaid = conversation.messages.findLast(({ role }) => role === 'assistant')?.text;
  const answered = events.filter(isReply).findLast((event) => !event.parent_tool_use_id)?.message.model;
  const cut_short = result && findCutShortReason(result);
  const transcript = {
    answer: (failed ? lastSaid : result.result) ?? '',
    output: result?.structured_output,
    ...conversation,
    ...spend,
    model: answered ?? init?.model,
    // The delegation tool is `Task` in this list, and `Agent` in calls.
    available_tools: init?.tools?.map((tool) => (tool === 'Task' ? 'Agent' : tool)),
    hook_blocks: listHookBlocks(events),
    hook_errors: listHookErrors(events),
    cut_short,
  };
  if (cut_short || !failed) return { transcript, finished: true };
  const failure = result && (result.errors?.join('; ') || result.result || result.subtype);
  return { transcript, finished: false, apiError: findApiError(result ?? events.at(-1)), failure };
}

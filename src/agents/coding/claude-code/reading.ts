import type { Price } from '../../../core/suite.ts';
import { stoppedByHook, totalTokens } from '../../../core/transcript.ts';
import type { ApiFailure } from '../../../models/api-errors.ts';
import { type Cost, computeCost, sumCosts } from '../../../models/prices.ts';
import type { CliResult } from '../agent.ts';
import { isReply, readConversation } from './conversation.ts';
import type { ClaudeCodeEvent, ResultEvent } from './events.ts';
import { listHookBlocks, listHookErrors } from './hooks.ts';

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

function computeSpend(
  events: ClaudeCodeEvent[],
  result: ResultEvent | undefined,
  { prices, previous }: TurnFacts,
): Cost {
  const models = Object.entries(result?.modelUsage ?? {});
  if (models.length === 0) {
    const replies = new Map(events.filter(isReply).map(({ message }) => [message.id, message]));
    return sumCosts(
      [...replies.values()].flatMap(({ model = '', usage }) =>
        usage ? { usage, usd: computeCost(model, usage, prices) } : [],
      ),
    );
  }
  const ours = sumCosts(
    models.map(([model, used]) => {
      const count = (key: Exclude<keyof typeof used, 'costBasis'>) =>
        (used[key] ?? 0) - (previous?.modelUsage?.[model]?.[key] ?? 0);
      const usage = {
        input_tokens: count('inputTokens'),
        output_tokens: count('outputTokens'),
        cache_creation_input_tokens: count('cacheCreationInputTokens'),
        cache_read_input_tokens: count('cacheReadInputTokens'),
      };
      return { usage, usd: computeCost(model, usage, prices) };
    }),
  );
  // The CLI prices each request, which is more exact, but it guesses for a model that it does not know.
  const listed = models.every(
    ([model, { costBasis = 'list' }]) => costBasis === 'list' && !Object.hasOwn(prices, model),
  );
  const total = result?.total_cost_usd;
  return listed && total !== undefined ? { ...ours, usd: total - (previous?.total_cost_usd ?? 0) } : ours;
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
  const spend = computeSpend(events, result, facts);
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

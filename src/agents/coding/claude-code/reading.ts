import type { Price } from '../../../core/suite.ts';
import type { ApiFailure } from '../../../models/api-errors.ts';
import { type Cost, computeCost, sumCosts } from '../../../models/prices.ts';
import type { CliResult } from '../agent.ts';
import { isReply, readConversation } from './conversation.ts';
import type { ClaudeCodeEvent, ResultEvent } from './events.ts';

const limits: Record<string, string> = { error_max_turns: 'max_turns', error_max_budget_usd: 'max_usd' };
const unfinished = ['refusal', 'max_tokens', 'model_context_window_exceeded'];

/** A refusal and a truncated reply are reported as API errors, with the subtype `success`. */
function findCutShortReason(result: ResultEvent): string | undefined {
  if (result.api_error === 'max_output_tokens') return 'max_tokens';
  return limits[result.subtype] ?? unfinished.find((reason) => reason === result.stop_reason);
}

function computeSpend(events: ClaudeCodeEvent[], result: ResultEvent | undefined, prices: Record<string, Price>): Cost {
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
      const usage = {
        input_tokens: used.inputTokens,
        output_tokens: used.outputTokens,
        cache_creation_input_tokens: used.cacheCreationInputTokens,
        cache_read_input_tokens: used.cacheReadInputTokens,
      };
      return { usage, usd: computeCost(model, usage, prices) };
    }),
  );
  // The CLI prices each request, which is more exact, but it guesses for a model that it does not know.
  const listed = models.every(
    ([model, { costBasis = 'list' }]) => costBasis === 'list' && !Object.hasOwn(prices, model),
  );
  return listed ? { ...ours, usd: result?.total_cost_usd ?? ours.usd } : ours;
}

function findApiError(last: ClaudeCodeEvent | undefined): ApiFailure | undefined {
  if (last?.type === 'system' && last.subtype === 'api_retry') {
    return { status: last.error_status ?? undefined, message: `still retrying (${last.error})` };
  }
  if (last?.type !== 'result' || !(last.api_error_status || last.terminal_reason === 'api_error')) return undefined;
  return { status: last.api_error_status ?? undefined, code: last.api_error_code, message: last.result ?? '' };
}

export function readClaudeCodeEvents(
  events: ClaudeCodeEvent[],
  prompt: string,
  prices: Record<string, Price>,
): CliResult {
  const result = events.findLast((event) => event.type === 'result');
  const conversation = readConversation(events, prompt);
  const failed = !result || result.is_error || result.subtype !== 'success';
  const lastSaid = conversation.messages.findLast(({ role }) => role === 'assistant')?.text;
  const answered = events.filter(isReply).findLast((event) => !event.parent_tool_use_id)?.message.model;
  const cut_short = result && findCutShortReason(result);
  const transcript = {
    answer: (failed ? lastSaid : result.result) ?? '',
    output: result?.structured_output,
    ...conversation,
    ...computeSpend(events, result, prices),
    model: answered ?? events.filter((event) => event.type === 'system').find(({ model }) => model)?.model,
    cut_short,
  };
  if (cut_short || !failed) return { transcript, finished: true };
  const failure = result && (result.errors?.join('; ') || result.result || result.subtype);
  return { transcript, finished: false, apiError: findApiError(result ?? events.at(-1)), failure };
}

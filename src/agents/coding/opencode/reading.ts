import type { Price } from '../../../core/suite.ts';
import { type Message, totalTokens } from '../../../core/transcript.ts';
import { type Cost, computeCost, sumCosts } from '../../../models/prices.ts';
import type { CliResult } from '../agent.ts';
import type { OpencodeEvent, Part, StepFinish } from './events.ts';
import { listExportedParts, readToolCalls, type Subagents } from './tool-calls.ts';

export interface Pricing {
  model: string;
  prices: Record<string, Price>;
}

export const listParts = (events: OpencodeEvent[]): Part[] => events.flatMap(({ part }) => part ?? []);
export const listSteps = (parts: Part[]): StepFinish[] => parts.filter((part) => part.type === 'step-finish');

export function sumStepCosts(parts: Part[], { model, prices }: Pricing): Cost {
  return sumCosts(
    listSteps(parts).map(({ tokens, cost }) => {
      const usage = {
        input_tokens: tokens.input,
        output_tokens: tokens.output + (tokens.reasoning ?? 0),
        cache_creation_input_tokens: tokens.cache?.write,
        cache_read_input_tokens: tokens.cache?.read,
      };
      return { usage, usd: computeCost(model, usage, prices) ?? (cost || (totalTokens(usage) === 0 ? 0 : null)) };
    }),
  );
}

function toMessages(part: Part): Message[] {
  if (part.type === 'tool') return [{ role: 'tool', text: part.state.output ?? part.state.error ?? '' }];
  return part.type === 'text' ? [{ role: 'assistant', text: part.text }] : [];
}

const cutShort: Record<string, string> = { length: 'max_tokens', 'content-filter': 'refusal' };

/** The facts about an attempt that the events do not include. */
interface AttemptFacts extends Pricing {
  prompt: string;
  subagents: Subagents;
  mcpServers: string[];
}

export function readOpencodeEvents(
  events: OpencodeEvent[],
  { prompt, subagents, mcpServers, ...pricing }: AttemptFacts,
): CliResult {
  const parts = listParts(events);
  const lastStep = parts.slice(parts.findLastIndex(({ type }) => type === 'step-start') + 1);
  const reason = listSteps(lastStep).at(-1)?.reason ?? '';
  const delegated = [...subagents.values()].map((session) => {
    const { providerID, id } = session.info.model;
    return sumStepCosts(listExportedParts(session), { ...pricing, model: `${providerID}/${id}` });
  });
  const transcript = {
    answer: lastStep.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n'),
    tool_calls: readToolCalls(parts, subagents, mcpServers),
    messages: [{ role: 'user' as const, text: prompt }, ...parts.flatMap(toMessages)],
    ...sumCosts([sumStepCosts(parts, pricing), ...delegated]),
    model: pricing.model.replace(/^anthropic\//, ''),
    cut_short: cutShort[reason],
  };
  // If another step follows an error, such as a full context, then OpenCode recovered from it.
  const last = events.at(-1)?.error;
  if (!last || transcript.cut_short) return { transcript, finished: reason === 'stop' || reason in cutShort };
  const { message = last.name, statusCode: status, responseBody = '' } = last.data ?? {};
  if (last.name !== 'APIError') return { transcript, finished: false, failure: message };
  return {
    transcript,
    finished: false,
    apiError: { status, message, code: /"error_code":\s*"(\w+)"/.exec(responseBody)?.[1] },
  };
}

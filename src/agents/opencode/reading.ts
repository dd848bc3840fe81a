import type { Price } from '../../suite/suite.ts';
import type { Reading } from '../coding/agent.ts';
import { type Spend, totalSpend } from '../coding/spend.ts';
import { costOf } from '../prices.ts';
import { type Message, type ToolCall, totalTokens } from '../transcript.ts';
import type { Event, ExportedSession, Part, StepFinish, ToolPart } from './events.ts';
import { builtInTools } from './permissions.ts';

export interface Pricing {
  model: string;
  prices: Record<string, Price>;
}

/** The sessions of the subagents that were called, by id. */
export type Subagents = ReadonlyMap<string, ExportedSession>;

export const partsOf = (events: Event[]): Part[] => events.flatMap(({ part }) => part ?? []);
export const exportedParts = (session: ExportedSession): Part[] => session.messages.flatMap(({ parts }) => parts);
export const stepsOf = (parts: Part[]): StepFinish[] => parts.filter((part) => part.type === 'step-finish');

export function spendOf(parts: Part[], { model, prices }: Pricing): Spend {
  return totalSpend(
    stepsOf(parts).map(({ tokens, cost }) => {
      const usage = {
        input_tokens: tokens.input,
        output_tokens: tokens.output + (tokens.reasoning ?? 0),
        cache_creation_input_tokens: tokens.cache?.write,
        cache_read_input_tokens: tokens.cache?.read,
      };
      return { usage, usd: costOf(model, usage, prices) ?? (cost || (totalTokens(usage) === 0 ? 0 : null)) };
    }),
  );
}

function toolError({ tool, state: { status, error = '', metadata } }: ToolPart): ToolCall['error'] {
  // A shell command that fails is `completed`.
  if (status === 'completed') return metadata?.exit === undefined || metadata.exit === 0 ? undefined : 'failed';
  if (/^The user (has specified a rule|rejected permission)/.test(error)) return 'denied';
  // A tool that is denied outright is never offered to the model.
  if (error.startsWith('Model tried to call unavailable tool'))
    return builtInTools.has(tool) ? 'denied' : 'unknown_tool';
  return /^The \S+ tool was called with invalid arguments/.test(error) ? 'invalid_arguments' : 'failed';
}

function callOf(part: ToolPart): ToolCall {
  const { input, output, error, time } = part.state;
  // Some calls that cannot be made are handed to a tool named `invalid`, which completes.
  if (part.tool === 'invalid') {
    const state = { status: 'error', error: input?.error };
    const fault = toolError({ ...part, tool: input?.tool ?? '', state });
    return {
      name: input?.tool ?? '',
      arguments: {},
      result: output,
      error: fault === 'failed' ? 'invalid_arguments' : fault,
    };
  }
  const duration_ms = time?.end && time.end - time.start;
  return { name: part.tool, arguments: input, result: output ?? error, error: toolError(part), duration_ms };
}

function callsIn(parts: Part[], unread: Map<string, ExportedSession>, subagent?: string): ToolCall[] {
  return parts.flatMap((part) => {
    if (part.type !== 'tool') return [];
    const id = part.state.metadata?.sessionId ?? '';
    const session = unread.get(id);
    // A subagent that is resumed keeps its session.
    unread.delete(id);
    const delegated = session ? callsIn(exportedParts(session), unread, session.info.agent) : [];
    return [{ ...callOf(part), ...(subagent && { subagent }) }, ...delegated];
  });
}

function messageOf(part: Part): Message[] {
  if (part.type === 'tool') return [{ role: 'tool', text: part.state.output ?? part.state.error ?? '' }];
  return part.type === 'text' ? [{ role: 'assistant', text: part.text }] : [];
}

const cutShort: Record<string, string> = { length: 'max_tokens', 'content-filter': 'refusal' };

export function readEvents(events: Event[], prompt: string, pricing: Pricing, subagents: Subagents): Reading {
  const parts = partsOf(events);
  const lastStep = parts.slice(parts.findLastIndex(({ type }) => type === 'step-start') + 1);
  const reason = stepsOf(lastStep).at(-1)?.reason ?? '';
  const delegated = [...subagents.values()].map((session) => {
    const { providerID, id } = session.info.model;
    return spendOf(exportedParts(session), { ...pricing, model: `${providerID}/${id}` });
  });
  const transcript = {
    answer: lastStep.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n'),
    tool_calls: callsIn(parts, new Map(subagents)),
    messages: [{ role: 'user' as const, text: prompt }, ...parts.flatMap(messageOf)],
    ...totalSpend([spendOf(parts, pricing), ...delegated]),
    model: pricing.model.replace(/^anthropic\//, ''),
    cut_short: cutShort[reason],
  };
  // An error that a later step follows, such as a full context, was recovered from.
  const last = events.at(-1)?.error;
  if (!last || transcript.cut_short) return { transcript, finished: reason === 'stop' || reason in cutShort };
  const { message = last.name, statusCode: status, responseBody = '' } = last.data ?? {};
  if (last.name !== 'APIError') return { transcript, finished: false, failure: message };
  return {
    transcript,
    finished: false,
    apiFault: { status, message, code: /"error_code":\s*"(\w+)"/.exec(responseBody)?.[1] },
  };
}

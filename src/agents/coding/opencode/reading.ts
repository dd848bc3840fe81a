import { AttemptError } from '../../../core/errors.ts';
import type { Cost } from '../../../core/spend.ts';
import { sumCosts } from '../../../core/spend.ts';
import type { Message, Price, ToolCall } from '../../../core/transcript.ts';
import { totalTokens } from '../../../core/transcript.ts';
import { computeCost } from '../../../models/prices.ts';
import { describeExit } from '../../../system/process.ts';
import type { CliResult } from '../cli.ts';
import type { CallOptions, CliEnvironment } from '../launcher.ts';
import type { ExportedSession, OpencodeEvent, Part, StepFinish, ToolPart } from './events.ts';
import { isKnownTool } from './permissions.ts';

/** The sessions of the subagents that were called, by id. */
type Subagents = ReadonlyMap<string, ExportedSession>;

const listExportedParts = (session: ExportedSession): Part[] => session.messages.flatMap(({ parts }) => parts);

/** The stream leaves out what subagents did and what they cost, so their sessions are exported after each turn. */
export function createSubagentReader(environment: CliEnvironment, options: CallOptions) {
  /** A later turn can resume a subagent, whose export then repeats the messages of the earlier turn. */
  const counted = new Map<string, number>();
  return async (parts: Part[]): Promise<Subagents> => {
    const sessions = new Map<string, ExportedSession>();
    const pending = [...parts];
    for (const part of pending) {
      const id = part.type === 'tool' && part.tool === 'task' && part.state.metadata?.sessionId;
      if (!id || sessions.has(id)) continue;
      const exported = await environment.call(['export', '--pure', id], options);
      try {
        const { info, messages } = JSON.parse(exported.stdout) as ExportedSession;
        const session = { info, messages: messages.slice(counted.get(id)) };
        counted.set(id, messages.length);
        sessions.set(id, session);
        pending.push(...listExportedParts(session));
      } catch {
        throw new AttemptError('agent', `A subagent's session cannot be read: ${describeExit('opencode', exported)}`);
      }
    }
    return sessions;
  };
}

const unavailable = 'Model tried to call unavailable tool';
const malformed = /^(The \S+ tool was called with invalid arguments|Skill ".*" not found|Unknown agent type)/;

function toToolCall({ tool, state }: ToolPart, mcpServers: string[]): ToolCall {
  const { status, input, output, error = '', metadata, time } = state;
  // A tool that is denied outright is never offered, so it fails as one that does not exist.
  const absent = (name: string) => (isKnownTool(name, mcpServers) ? 'denied' : 'unknown_tool');
  // Where the tool `invalid` is offered, it takes the calls that cannot be made, and completes.
  if (tool === 'invalid') {
    const name = input?.tool ?? tool;
    const kind = input?.error?.startsWith(unavailable) ? absent(name) : 'invalid_arguments';
    return { name, arguments: {}, result: output, error: kind };
  }

  const call = {
    name: tool,
    arguments: input,
    result: output ?? error,
    duration_ms: time?.end && time.end - time.start,
  };
  // A shell command that fails is `completed`.
  if (status === 'completed')
    return metadata?.exit === undefined || metadata.exit === 0 ? call : { ...call, error: 'failed' };
  if (error.startsWith(unavailable)) return { ...call, error: absent(tool) };
  if (/^The user (has specified a rule|rejected permission)/.test(error)) return { ...call, error: 'denied' };
  if (malformed.test(error)) return { ...call, error: 'invalid_arguments' };
  // A command that ran is `completed`, so this one did not run. That happens when a plugin throws before the call.
  if (tool === 'bash' && !/aborted/i.test(error)) return { ...call, error: 'denied', denied_by: 'hook' };
  return { ...call, error: 'failed' };
}

/** Returns every call in order, with a subagent's calls after the one that started it. */
function readToolCalls(parts: Part[], subagents: Subagents, mcpServers: string[]): ToolCall[] {
  const unread = new Map(subagents);
  const listCalls = (own: Part[], subagent?: string): ToolCall[] =>
    own.flatMap((part) => {
      if (part.type !== 'tool') return [];
      const id = part.state.metadata?.sessionId ?? '';
      const session = unread.get(id);
      // A subagent that is resumed keeps its session.
      unread.delete(id);
      const delegated = session ? listCalls(listExportedParts(session), session.info.agent) : [];
      return [{ ...toToolCall(part, mcpServers), ...(subagent && { subagent }) }, ...delegated];
    });
  return listCalls(parts);
}

interface Pricing {
  model: string;
  prices: Record<string, Price>;
}

export const listParts = (events: OpencodeEvent[]): Part[] => events.flatMap(({ part }) => part ?? []);
const listSteps = (parts: Part[]): StepFinish[] => parts.filter((part) => part.type === 'step-finish');

/** This counts only for a provider whose requests go past the gateway. */
function sumStepCosts(parts: Part[], { model, prices }: Pricing): Cost {
  return sumCosts(
    listSteps(parts).map(({ tokens, cost }) => {
      const usage = {
        input_tokens: tokens.input,
        output_tokens: tokens.output + (tokens.reasoning ?? 0),
        cache_creation_input_tokens: tokens.cache?.write,
        cache_read_input_tokens: tokens.cache?.read,
      };
      const ours = computeCost(model, usage, prices);
      return ours.usd === null && (cost || totalTokens(usage) === 0) ? { usage, usd: cost || 0 } : ours;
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

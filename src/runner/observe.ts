import { isDeepStrictEqual } from 'node:util';
import { AttemptError, RunStopped } from '../core/errors.ts';
import type { Cost } from '../core/spend.ts';
import { sumCosts } from '../core/spend.ts';
import { listToolArguments } from '../core/tools.ts';
import type { Message, ToolCall, Transcript } from '../core/transcript.ts';
import { totalTokens } from '../core/transcript.ts';
import { describeFailure, toAttemptError, toRunStopped } from '../models/api-errors.ts';
import type { WireCall } from '../models/gateway/calls.ts';
import { listSteps } from '../models/gateway/steps.ts';
import { isMapping, toMapping } from '../text/values.ts';

// What an agent sent to its model is the truth about its tool calls, its cost and its provider's failures.

/** OpenAI's formats cannot flag a tool's error, and LangChain never does. These are the frameworks' own words for one. */
const toolError =
  /^\{"error": ?["[{]|^An error occurred while (running the tool|parsing tool arguments)|^Error: \S+ is not a valid tool|\n Please fix (your mistakes|the error and try again)\.$/;

/** What the agent reports adds to a call on the wire, and can neither hide the call nor change its arguments. */
function joinToolCalls(seen: ToolCall[], reported: ToolCall[]): ToolCall[] {
  const twins = new Map<ToolCall, ToolCall>();
  const unmatched = new Set(seen);
  for (const needsSameArguments of [true, false]) {
    for (const own of reported.filter((call) => !twins.has(call))) {
      const twin = [...unmatched].find(
        ({ name, arguments: given }) =>
          name === own.name && (!needsSameArguments || isDeepStrictEqual(given, own.arguments)),
      );
      if (!twin) continue;
      unmatched.delete(twin);
      // A framework may fill in defaults before it runs the tool.
      const given = isMapping(twin.arguments) ? { ...toMapping(own.arguments), ...twin.arguments } : twin.arguments;
      const result = own.result ?? twin.result;
      twins.set(
        own,
        Object.assign(twin, own, {
          arguments: given,
          arguments_unknown: undefined,
          result,
          error: own.error ?? twin.error,
        }),
      );
    }
  }
  if (unmatched.size === 0) return reported.map((own) => twins.get(own) ?? own);
  return [...seen, ...reported.filter((own) => !twins.has(own))];
}

/** The answer comes from the agent, whose code may change or drop the model's last text. What it said on the way is added. */
function joinMessages(steps: ReturnType<typeof listSteps>, reported: Message[]): Message[] {
  const between = steps.flatMap(({ text, toolCalls }): Message[] => [
    ...(text ? [{ role: 'assistant' as const, text }] : []),
    ...toolCalls.map(({ result = '' }) => ({ role: 'tool' as const, text: result })),
  ]);
  // The wire knows the order, so its copy of a message takes the place of the reported one.
  const seen = new Set(between.map(({ role, text }) => `${role} ${text}`));
  const start = reported.findLastIndex(({ role }) => role === 'user') + 1;
  const end = reported.at(-1)?.role === 'assistant' ? -1 : reported.length;
  const unseen = reported.slice(start, end).filter(({ role, text }) => !seen.has(`${role} ${text}`));
  return [...reported.slice(0, start), ...between, ...unseen, ...reported.slice(end)];
}

const getModel = ({ reply, request }: WireCall) => reply?.model ?? request?.model;

const listCosts = (calls: WireCall[]) => calls.flatMap(({ cost }) => cost ?? []);

const listAnswered = (calls: WireCall[]) => calls.filter(({ reply }) => reply);

/** Adds the calls that an agent's tools made to the cost that passbar's own loop counted. */
export function addSideCalls(transcript: Transcript, calls: WireCall[]): Transcript {
  const answered = listAnswered(calls);
  return answered.length > 0 ? { ...transcript, ...sumCosts([transcript, ...listCosts(calls)]) } : transcript;
}

/** Returns the cost that the gateway saw. An agent that reports more has also called a model past it, and then its own count stands. */
export function countCost(reported: Transcript, calls: WireCall[]): Cost | undefined {
  const seen = sumCosts(listCosts(calls));
  const lead = totalTokens(reported.usage) - totalTokens(seen.usage);
  const knowsMore =
    lead > 0 || (lead === 0 && seen.usd === null && reported.usd !== 0) || (reported.usd ?? 0) > (seen.usd ?? Infinity);
  return knowsMore || listAnswered(calls).length === 0 ? undefined : seen;
}

/** Completes what a program reported with what the gateway saw. */
export function addObserved(reported: Transcript, calls: WireCall[]): Transcript {
  const asked = calls.filter(({ request }) => request);
  const answered = listAnswered(calls);
  if (answered.length === 0) return { ...reported, model_calls: asked.length };
  const steps = listSteps(asked);
  const tool_calls = joinToolCalls(
    steps.flatMap(({ toolCalls }) => toolCalls),
    reported.tool_calls,
  );
  // An agent that lists its calls knows better which of them failed.
  for (const call of reported.tool_calls.length === 0 ? tool_calls : []) {
    if (toolError.test(call.result ?? '')) call.error = 'failed';
  }
  const tools = asked.flatMap(({ request }) => request?.tools ?? []);
  const offered = tools.map(({ name }) => name);
  const main = answered.find(({ request }) => request?.tools?.length) ?? (answered.at(-1) as WireCall);
  return {
    ...reported,
    ...countCost(reported, calls),
    tool_calls,
    messages: joinMessages(steps, reported.messages),
    model: getModel(main) ?? reported.model,
    model_calls: asked.length,
    available_tools:
      offered.length > 0 ? [...new Set([...offered, ...tool_calls.map(({ name }) => name)])] : reported.available_tools,
    tool_arguments: tools.length > 0 ? listToolArguments(tools) : undefined,
    may_lack_calls: asked.every(({ reply, failure }) => reply ?? failure) ? undefined : reported.may_lack_calls,
  };
}

/** Finds the last failure that no retry made good. Other requests than a model's may fail by design, as a probe does. */
function findLastingFailure(calls: WireCall[]): WireCall | undefined {
  return calls.findLast(({ request, failure, identity }, index) => {
    const { status = 500 } = failure ?? {};
    if (!failure || (!request && status < 500 && status !== 429)) return false;
    return !calls.slice(index + 1).some((later) => later.identity === identity && later.isAnswered);
  });
}

export interface Turn {
  agent: string;
  keyVariable?: string | undefined;
  calls: WireCall[];
  transcript: Transcript;
  /** What the agent threw, if it did not answer. */
  thrown: unknown;
  startedAt: number;
  isTimedOut: boolean;
}

/** An app may handle a request that is rejected for what it contains, so that is no error here. */
export function blameProvider({ agent, keyVariable = 'the key that it uses', calls, transcript }: Turn) {
  const { failure, request } = findLastingFailure(calls) ?? {};
  if (!failure) return undefined;
  const error =
    toRunStopped(failure, { name: agent, model: request?.model ?? 'of that name', keyVariable }) ??
    toAttemptError({ ...failure, message: describeFailure(failure) }, transcript);
  return error instanceof AttemptError && error.source !== 'api' ? undefined : error;
}

/** A time-out is the provider's error if one request waited for most of the turn. */
export function blameSilence({ calls, transcript, thrown, startedAt, isTimedOut }: Turn): AttemptError | undefined {
  const now = performance.now();
  const isSilent = (call: WireCall) =>
    !call.isAnswered && !call.failure && now - call.startedAt > (now - startedAt) / 2;
  if (!isTimedOut || !(thrown instanceof Error) || !calls.some(isSilent)) return undefined;
  return new AttemptError('api', `The API did not answer, and the attempt ${thrown.message}`, transcript);
}

/** Says whose error a turn is, going by the wire. Returns undefined for a turn that can be graded. */
export function blameTurn(turn: Turn): unknown {
  const { calls, transcript, thrown } = turn;
  const isError = thrown instanceof AttemptError || thrown instanceof RunStopped;
  if (thrown !== undefined && !isError) return thrown;
  const failure = blameProvider(turn);
  if (failure || !isError || !calls.some(({ request }) => request)) return failure ?? thrown;
  const silence = blameSilence(turn);
  if (silence) return silence;
  const error = new AttemptError(
    'agent',
    thrown instanceof RunStopped ? (thrown.quote ?? thrown.message) : thrown.message,
    transcript,
  );
  return Object.assign(error, { stage: thrown instanceof AttemptError ? thrown.stage : undefined });
}

import { isDeepStrictEqual } from 'node:util';
import { AttemptError, RunStopped } from '../core/errors.ts';
import { sumCosts } from '../core/spend.ts';
import { listToolArguments } from '../core/tools.ts';
import type { Message, ToolCall, Transcript } from '../core/transcript.ts';
import { totalTokens } from '../core/transcript.ts';
import { describeFailure, toAttemptError, toRunStopped } from '../models/api-errors.ts';
import type { WireCall } from '../models/gateway/calls.ts';
import { isMapping, toMapping } from '../text/values.ts';

// What an agent sent to its model is the truth about its tool calls, its cost and its provider's failures.

/** Frameworks ask for structured output through a tool of such a name, which they never run. */
const outputTool = /^(json|final_result(_\w+)?|extract(-\d+)?|StructuredOutput)$/;

/** OpenAI's formats cannot flag a tool's error, and LangChain never does. These are the frameworks' own words for one. */
const toolError =
  /^\{"error": ?["[{]|^An error occurred while (running the tool|parsing tool arguments)|^Error: \S+ is not a valid tool|\n Please fix (your mistakes|the error and try again)\.$/;

/** Lists each reply's tool calls, with the results that later requests gave them. */
function listSteps(calls: WireCall[]): { text: string; toolCalls: ToolCall[] }[] {
  const unanswered = new Map<string, ToolCall>();
  const steps = calls.map(({ request, reply }) => {
    const results = request?.messages.flatMap((message) => (message.role === 'tool' ? message.results : [])) ?? [];
    // Some servers give every call the same id, so the newest result goes to the newest call.
    for (const { callId, text, failed } of results.reverse()) {
      const call = unanswered.get(callId);
      if (call) Object.assign(call, { result: text, error: failed ? 'failed' : undefined });
      unanswered.delete(callId);
    }
    const builtIn = reply?.builtInCalls.map(({ name, input, result }) => ({ name, arguments: input, result })) ?? [];
    const asked = (reply?.toolCalls ?? []).map(({ id, name, input }) => {
      const call: ToolCall = { name, arguments: input };
      unanswered.set(id, call);
      return call;
    });
    return { text: reply?.text ?? '', toolCalls: [...builtIn, ...asked] };
  });
  const isOutput = ({ name, result }: ToolCall) => result === undefined && outputTool.test(name);
  return steps
    .map(({ text, toolCalls }) => ({ text, toolCalls: toolCalls.filter((call) => !isOutput(call)) }))
    .filter(({ toolCalls }) => toolCalls.length > 0);
}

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
  const known = new Set(reported.map(({ role, text }) => `${role} ${text}`));
  const between = steps
    .flatMap(({ text, toolCalls }): Message[] => [
      { role: 'assistant', text },
      ...toolCalls.map(({ result = '' }) => ({ role: 'tool' as const, text: result })),
    ])
    .filter(({ role, text }) => text !== '' && !known.has(`${role} ${text}`));
  return reported.toSpliced(reported.at(-1)?.role === 'assistant' ? -1 : reported.length, 0, ...between);
}

const getModel = ({ reply, request }: WireCall) => reply?.model ?? request?.model;

const listCosts = (calls: WireCall[]) => calls.flatMap(({ cost }) => cost ?? []);

const listAnswered = (calls: WireCall[]) => calls.filter(({ reply }) => reply);

/** Adds the calls that an agent's tools made to the cost that passbar's own loop counted. */
export function addSideCalls(transcript: Transcript, calls: WireCall[]): Transcript {
  const answered = listAnswered(calls);
  return answered.length > 0 ? { ...transcript, ...sumCosts([transcript, ...listCosts(calls)]) } : transcript;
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
  const seen = sumCosts(listCosts(calls));
  // An agent that reports more has also called a model past the gateway.
  const lead = totalTokens(reported.usage) - totalTokens(seen.usage);
  const knowsMore = lead > 0 || (lead === 0 && seen.usd === null) || (reported.usd ?? 0) > (seen.usd ?? Infinity);
  const main = answered.find(({ request }) => request?.tools?.length) ?? (answered.at(-1) as WireCall);
  return {
    ...reported,
    ...(!knowsMore && seen),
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

interface Turn {
  agent: string;
  calls: WireCall[];
  transcript: Transcript;
  /** What the agent threw, if it did not answer. */
  thrown: unknown;
  startedAt: number;
  isTimedOut: boolean;
}

/** Says whose error a turn is, going by the wire. Returns undefined for a turn that can be graded. */
export function blameTurn({ agent, calls, transcript, thrown, startedAt, isTimedOut }: Turn): unknown {
  const isError = thrown instanceof AttemptError || thrown instanceof RunStopped;
  if (thrown !== undefined && !isError) return thrown;
  const failed = findLastingFailure(calls);
  if (failed?.failure) {
    const { failure, request } = failed;
    const account = { name: agent, model: request?.model ?? 'of that name', keyVariable: 'the key that it uses' };
    const error =
      toRunStopped(failure, account) ?? toAttemptError({ ...failure, message: describeFailure(failure) }, transcript);
    // An app may handle a request that is rejected for what it contains. Its answer then counts.
    if (!(error instanceof AttemptError) || error.source === 'api') return error;
  }
  if (!isError || !calls.some(({ request }) => request)) return thrown;
  const now = performance.now();
  const isSilent = (call: WireCall) =>
    !call.isAnswered && !call.failure && now - call.startedAt > (now - startedAt) / 2;
  if (isTimedOut && calls.some(isSilent))
    return new AttemptError('api', `The API did not answer, and the attempt ${thrown.message}`, transcript);
  const error = new AttemptError(
    'agent',
    thrown instanceof RunStopped ? (thrown.quote ?? thrown.message) : thrown.message,
    transcript,
  );
  return Object.assign(error, { stage: thrown instanceof AttemptError ? thrown.stage : undefined });
}

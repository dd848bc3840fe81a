import type { ToolCall } from '../../core/transcript.ts';
import type { WireCall } from './calls.ts';

/** Frameworks ask for structured output through a tool of such a name, which they never run. */
const outputTool = /^(json|final_result(_\w+)?|extract(-\d+)?|StructuredOutput)$/;

/** Lists each reply's tool calls, with the results that later requests gave them. */
export function listSteps(calls: WireCall[]): { text: string; toolCalls: ToolCall[] }[] {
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

import { isDeepStrictEqual } from 'node:util';
import type { HookBlock, Message, ToolCall } from '../../../core/transcript.ts';
import { answerOnly, stoppedByHook } from '../../../core/transcript.ts';
import type { WireCall } from '../../../models/gateway/calls.ts';
import { listSteps } from '../../../models/gateway/steps.ts';
import { toMapping } from '../../../text/values.ts';
import type { CliResult } from '../cli.ts';
import type { ToolRule } from '../definition.ts';
import { notAllowed, ownTools } from './policy.ts';

/** The parts of `--output-format stream-json` that are read. */
export interface GeminiEvent {
  type: 'init' | 'message' | 'tool_use' | 'tool_result' | 'error' | 'result';
  session_id?: string;
  role?: string;
  content?: string;
  tool_name?: string;
  tool_id?: string;
  parameters?: unknown;
  status?: string;
  output?: string;
  message?: string;
  error?: { type?: string; message?: string };
}

interface TurnFacts {
  prompt: string;
  /** The events lack most tools' results, and all that subagents do. */
  calls: WireCall[];
  rules: ToolRule[];
  hasAfterToolHooks: boolean;
  toRealPaths(text: string): string;
}

/** Only the words of a failed call say what stopped it. */
function explainFailure({ name, result = '' }: ToolCall, facts: TurnFacts): Partial<ToolCall> {
  // A hook that ends the session has the same words before and after the call. In doubt, the call ran.
  const isStoppedBefore = result.startsWith('Agent execution stopped by hook') && !facts.hasAfterToolHooks;
  if (isStoppedBefore || result.startsWith('Tool execution blocked:')) return { error: 'denied', denied_by: 'hook' };
  if (/^Tool execution (for .* )?denied by policy/.test(result))
    return { error: 'denied', denied_by: result.includes(notAllowed) ? undefined : 'settings' };
  if (/^Tool execution for .* requires user confirmation/.test(result)) return { error: 'denied' };
  if (/^params[ /]|^Subagent '.*' not found/.test(result)) return { error: 'invalid_arguments' };
  if (!/^Tool ".*" not found|^Unauthorized tool call/.test(result)) return { error: 'failed' };
  if (!ownTools.includes(name)) return { error: name.startsWith('mcp_') ? 'denied' : 'unknown_tool' };
  return { error: 'denied', denied_by: facts.rules.some(({ tool }) => tool === name) ? 'settings' : undefined };
}

function finishCall(call: ToolCall, facts: TurnFacts): void {
  if (call.error) Object.assign(call, explainFailure(call, facts));
  call.result = call.result?.replace(
    /^<untrusted_context>\n|(\nProcess Group PGID: \d+)?\n<\/untrusted_context>$/g,
    '',
  );
  if (call.name === 'run_shell_command' && /\n(Exit Code|Signal): \S+$/.test(call.result ?? ''))
    call.error ??= 'failed';
}

const isOfSubagent = ({ request }: WireCall) => !!request?.tools?.some(({ name }) => name === 'complete_task');

const listSeenCalls = (calls: WireCall[], { toRealPaths }: TurnFacts): ToolCall[] =>
  JSON.parse(toRealPaths(JSON.stringify(listSteps(calls).flatMap(({ toolCalls }) => toolCalls))));

/** Puts each subagent's calls after the call that started it. A subagent is known by its first message. */
function addSubagents(own: ToolCall[], facts: TurnFacts): ToolCall[] {
  const sessions = new Map<string, WireCall[]>();
  for (const call of facts.calls.filter(isOfSubagent)) {
    const start = facts.toRealPaths(JSON.stringify([call.request?.system, call.request?.messages[0]]));
    sessions.set(start, [...(sessions.get(start) ?? []), call]);
  }
  const starters = own.filter(({ name }) => name === 'invoke_agent');
  const delegated = [...sessions].map(([start, calls]) => {
    const isAsked = (call: ToolCall) =>
      start.includes(JSON.stringify(`${toMapping(call.arguments).prompt}`).slice(1, -1));
    const starter = starters.find(isAsked) ?? starters.at(-1) ?? own.at(-1);
    const subagent = `${toMapping(starter?.arguments).agent_name ?? 'subagent'}`;
    const made = listSeenCalls(calls, facts).filter(({ name }) => name !== 'complete_task');
    return { starter, made: made.map((call) => ({ ...call, subagent })) };
  });
  return own.flatMap((call) => [call, ...delegated.flatMap(({ starter, made }) => (starter === call ? made : []))]);
}

export function readGeminiEvents(events: GeminiEvent[], facts: TurnFacts): CliResult {
  const main = facts.calls.filter((call) => call.request?.isStream && !isOfSubagent(call));
  const seen = new Set(listSeenCalls(main, facts));
  const own = new Map<string | undefined, ToolCall>();
  const messages: Message[] = [{ role: 'user', text: facts.prompt }];
  const blocks: HookBlock[] = [];
  let speech: Message | undefined;
  for (const { type, role, content = '', tool_id, tool_name = '', parameters, output, error, message = '' } of events) {
    if (type === 'message' && role === 'assistant') {
      if (!speech) messages.push({ role, text: '' });
      speech = messages.at(-1) as Message;
      speech.text += content;
    }
    if (type === 'tool_use') own.set(tool_id, { name: tool_name, arguments: parameters });
    const call = type === 'tool_result' && own.get(tool_id);
    if (call) {
      const twin = [...seen].find((one) => one.name === call.name && isDeepStrictEqual(one.arguments, call.arguments));
      if (twin) seen.delete(twin);
      Object.assign(call, { result: error?.message ?? twin?.result ?? output, error: error && 'failed' });
      messages.push({ role: 'tool', text: call.result ?? '' });
    }
    const [, reason] = /^Agent execution blocked: (.*)/s.exec(message) ?? [];
    if (reason) blocks.push({ event: messages.length > 1 ? 'Stop' : 'UserPromptSubmit', reason });
    if (call || reason) speech = undefined;
  }
  const tool_calls = addSubagents([...own.values()], facts);
  for (const call of tool_calls) {
    finishCall(call, facts);
    const [, , reason] = /^(Tool result blocked|Agent execution stopped by hook): (.*)/s.exec(call.result ?? '') ?? [];
    if (reason && call.error === 'failed') blocks.push({ event: 'PostToolUse', reason });
  }

  const result = events.findLast(({ type }) => type === 'result');
  const said = [result?.error?.message, ...events.map(({ message }) => message)].filter(Boolean).join('\n');
  // The CLI also reports success when a hook ends the turn before the model has had the last word.
  const isStopped = result?.status === 'success' && !speech && main.at(-1)?.reply?.toolCalls.length !== 0;
  const limit = /^Loop detected/m.test(said) ? 'loop' : /max\w* session turns/i.test(said) ? 'max_turns' : undefined;
  const cut_short = limit ?? (isStopped ? stoppedByHook : undefined);
  const hook_blocks = blocks.length > 0 ? blocks : undefined;
  const transcript = { ...answerOnly(speech?.text ?? ''), tool_calls, messages, hook_blocks, cut_short };
  const finished = !!cut_short || result?.status === 'success';
  return { transcript, finished, failure: finished ? undefined : said || undefined };
}

import type { HookBlock, Message, ToolCall } from '../../../core/transcript.ts';
import { answerOnly, stoppedByHook } from '../../../core/transcript.ts';
import { parseOrUndefined } from '../../../text/embedded-json.ts';
import { splitAtOperators } from '../../../text/shell.ts';
import { shorten } from '../../../text/wording.ts';
import type { CliResult } from '../cli.ts';
import { findBrokenScript } from '../not-loaded.ts';
import type { CodexEvent, HookInput, HookRun, Item } from './events.ts';

/** No event tells of a call that a rule or a hook refuses. So this hook puts each call in an event, which the model never sees. */
export const reportingHook = `printf '{"systemMessage":"%s"}' "$(base64 | tr -d '\\n')"`;

const isReport = ({ source }: HookRun) => source === 'sessionFlags';

const joinEntries = ({ entries }: HookRun) => entries.map(({ text }) => text).join('\n');

/** Codex gives a command as `bash -lc LINE`. */
export function unwrapCommand(command: string): string {
  const [words = [], ...more] = splitAtOperators(command);
  return more.length === 0 && words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? (words[2] as string) : command;
}

/** A call stays like this if Codex never starts it. */
function toUnstartedCall({ tool_name, tool_input, agent_type: subagent }: HookInput): ToolCall {
  const cmd = tool_input.command;
  if (tool_name === 'Bash')
    return { name: 'exec_command', arguments: { cmd }, subagent, error: 'denied', denied_by: 'settings' };
  const name = tool_name.replace(/^(collaboration|multi_agent_v1)/, '');
  const mustStart = /^(apply_patch|spawn_agent|mcp__.*)$/.test(name);
  return {
    name,
    arguments: tool_input,
    subagent,
    error: mustStart ? 'invalid_arguments' : undefined,
    denied_by: undefined,
  };
}

function readItem(item: Item): Partial<ToolCall> | undefined {
  const errors: Record<string, ToolCall['error']> = { failed: 'failed', declined: 'denied' };
  const ending = { error: errors[item.status ?? ''], denied_by: undefined, duration_ms: item.durationMs ?? undefined };
  switch (item.type) {
    case 'commandExecution': {
      const result = item.aggregatedOutput ?? '';
      return { ...ending, name: 'exec_command', arguments: { cmd: unwrapCommand(item.command) }, result };
    }
    case 'fileChange':
      return { ...ending, name: 'apply_patch', arguments: { path: item.changes[0]?.path, changes: item.changes } };
    case 'mcpToolCall': {
      const result =
        item.error?.message ?? item.result?.content.map(({ type, text }) => text ?? `[${type}]`).join('\n');
      const error = /^user (rejected|cancelled)/.test(item.error?.message ?? '') ? 'denied' : ending.error;
      return { ...ending, name: `mcp__${item.server}__${item.tool}`, arguments: item.arguments, result, error };
    }
    case 'webSearch':
      return { name: 'web_search', arguments: { query: item.query } };
    case 'subAgentActivity':
    case 'collabAgentToolCall':
      return ending;
    default:
      return undefined;
  }
}

/** Returns every tool call, including those of subagents, and the main agent's messages. */
function readConversation(events: CodexEvent[], threadId: string) {
  const calls = new Map<string, ToolCall>();
  const startedThreads = new Map<string | undefined, ToolCall>();
  const said: (Message | ToolCall)[] = [];
  function add(id: string, call: Partial<ToolCall>) {
    const known = calls.get(id);
    if (known) return Object.assign(known, call);
    if (!call.name) return undefined;
    calls.set(id, call as ToolCall);
    if (!call.subagent) said.push(call as ToolCall);
    return call as ToolCall;
  }

  for (const { method, params = {} } of events) {
    const { item, run, turn, stdin } = params;
    if (method === 'hook/completed' && run && isReport(run)) {
      const input = parseOrUndefined(Buffer.from(joinEntries(run), 'base64').toString()) as HookInput | undefined;
      const last = [...calls.values()].at(-1);
      // A patch that is sent through the shell is reported again, under another id.
      const isRepeat = input?.tool_name === 'apply_patch' && last?.denied_by === 'settings';
      if (isRepeat && JSON.stringify(last.arguments).includes('apply_patch')) calls.set(input.tool_use_id, last);
      if (input) add(input.tool_use_id, toUnstartedCall(input));
    }
    if (stdin) add(`typed ${calls.size}`, { name: 'write_stdin', arguments: { chars: stdin } });
    const delegation = startedThreads.get(params.threadId);
    if (delegation && turn?.status === 'failed') delegation.error = 'failed';
    if (item?.type === 'agentMessage' && method === 'item/completed') {
      if (params.threadId === threadId) said.push({ role: 'assistant', text: item.text });
      else if (delegation) delegation.result = item.text;
    }
    const change = item && readItem(item);
    const call = change && add(item.id, change);
    if (call?.name === 'spawn_agent' && item?.type === 'subAgentActivity') startedThreads.set(item.agentThreadId, call);
    if (call?.name === 'spawn_agent' && item?.type === 'collabAgentToolCall')
      startedThreads.set(item.receiverThreadIds[0], call);
  }
  for (const run of listHookRuns(events).filter(({ eventName }) => eventName === 'preToolUse')) {
    const id = run.id.split(':').at(-1) as string;
    if (run.status === 'blocked') add(id, { error: 'denied', denied_by: 'hook', result: joinEntries(run) });
  }
  const messages = said.map((one): Message => ('role' in one ? one : { role: 'tool', text: one.result ?? '' }));
  return { tool_calls: [...new Set(calls.values())], messages };
}

/** The runs of the harness's own hooks. */
export const listHookRuns = (events: CodexEvent[]): HookRun[] =>
  events
    .flatMap(({ method, params }) => (method === 'hook/completed' && params?.run) || [])
    .filter((run) => !isReport(run));

const nameEvent = ({ eventName }: HookRun) => eventName.replace(/^./, (first) => first.toUpperCase());

const loadWarning = /malformed|failed to (load|parse|read)|error (parsing|loading)|invalid|skipping/i;

export function listNotLoaded(events: CodexEvent[], folders: string[]): string[] {
  const warnings = events
    .filter(({ method }) => method === 'configWarning' || method === 'warning')
    .map(({ params }) => [params?.summary ?? params?.message, params?.details].filter(Boolean).join(' '))
    .filter((text) => loadWarning.test(text));
  const scripts = listHookRuns(events)
    .filter(({ status }) => status === 'blocked')
    .flatMap((run) => findBrokenScript(2, joinEntries(run), folders) ?? []);
  return [...new Set([...warnings, ...scripts])].map((text) => `Codex says: ${shorten(text, 400).replace(/\.$/, '')}.`);
}

export function readCodexEvents(events: CodexEvent[], threadId: string, prompt: string): CliResult {
  const { tool_calls, messages } = readConversation(events, threadId);
  const runs = listHookRuns(events);
  const blocks = runs.filter(({ status, eventName }) => /blocked|stopped/.test(status) && eventName !== 'preToolUse');
  const hook_blocks = blocks.map((run): HookBlock => ({ event: nameEvent(run), reason: joinEntries(run) }));
  const errors = runs
    .filter(({ status }) => status === 'failed')
    .map((run) => `A ${nameEvent(run)} hook failed (${shorten(joinEntries(run), 200)}).`);
  const isStopped = hook_blocks.some(({ event }) => event === 'UserPromptSubmit' || event === 'SessionStart');
  const transcript = {
    ...answerOnly(messages.findLast(({ role }) => role === 'assistant')?.text ?? ''),
    tool_calls,
    messages: [{ role: 'user' as const, text: prompt }, ...messages],
    hook_blocks: hook_blocks.length > 0 ? hook_blocks : undefined,
    hook_errors: errors.length > 0 ? [...new Set(errors)] : undefined,
    cut_short: isStopped ? stoppedByHook : undefined,
  };
  const turn = events.findLast(({ method, params }) => method === 'turn/completed' && params?.threadId === threadId);
  const { status, error } = turn?.params?.turn ?? {};
  const failure = error?.message ?? events.findLast((event) => event.error)?.error?.message;
  return { transcript, finished: status === 'completed', failure: status === 'completed' ? undefined : failure };
}

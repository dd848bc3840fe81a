import type { WholeNumber } from './bounded.ts';
import type { ComponentUse } from './components.ts';

export interface Usage {
  input_tokens: number;
  output_tokens: number;
  cache_creation_input_tokens?: number;
  /** The part of `cache_creation_input_tokens` that is kept for an hour, at a higher price. */
  cache_creation_1h_input_tokens?: number;
  cache_read_input_tokens?: number;
}

export type UsageByModel = Record<string, Usage>;

/** What a call does, whichever name the agent has for the tool. `list` shows the names of files, and none of their text. */
export interface ToolAction {
  kind: 'shell' | 'read' | 'write' | 'list' | 'skill' | 'subagent';
  /** The command line, the file's path, or the name of the skill or subagent. A malformed call may have none. */
  target?: string;
}

/** A coding CLI's own tool, and what its calls do. */
export interface ActionTool {
  name: string;
  kind: ToolAction['kind'];
  /** The argument that contains the action's target. */
  argument: string;
  /** The target of a call that leaves that argument out. */
  fallback?: string;
}

export interface ToolCall {
  name: string;
  arguments: unknown;
  /** The agent's report left the arguments out, so `arguments` is empty whatever the tool was given. */
  arguments_unknown?: boolean;
  /** Set by a type of agent that knows what the tool does. */
  action?: ToolAction;
  result?: string;
  /** `invalid_arguments` and `unknown_tool` never reached the tool; `denied` was not allowed. */
  error?: 'failed' | 'invalid_arguments' | 'unknown_tool' | 'denied';
  /** Set when the harness itself denied the call, and not `allowed_tools`. */
  denied_by?: 'hook' | 'settings';
  duration_ms?: number;
  /** The subagent that made the call, when the main agent did not. */
  subagent?: string;
}

/** A hook blocked something other than a tool call, such as the prompt or the end of a turn. */
export interface HookBlock {
  event: string;
  reason: string;
}

/** The `cut_short` of a turn that a hook ended. It fails the attempt, unless the case checks for a block. */
export const stoppedByHook = 'stopped_by_hook';

export interface Message {
  role: 'user' | 'assistant' | 'tool';
  text: string;
}

export interface ChangedFile {
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** The earlier path of a renamed file. */
  from?: string;
  added: number;
  removed: number;
  binary: boolean;
}

export interface WorkspaceDiff {
  patch: string;
  files: ChangedFile[];
}

/** What is stored of an attachment. Its bytes stay in the project, and `digest` shows whether they have changed. */
export interface AttachmentInfo {
  name: string;
  media_type: MediaType;
  /** From the project root. */
  file: string;
  digest: string;
}

export type MediaType = 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp' | 'application/pdf';

/** The user's side of one turn. */
export interface TurnPrompt {
  prompt: string;
  attachments?: AttachmentInfo[];
  /** The simulated user wrote it, and not the case's author. */
  simulated?: true;
  /** How long the agent took to reply. */
  duration_ms: number;
}

/** What the agent gave in one turn, or in all turns together. */
interface TurnResult {
  answer: string;
  /** The structured output, when the agent gave one besides its answer. */
  output?: unknown;
  usage: Usage;
  /** Null when the price is unknown. */
  usd: number | null;
  /** The tokens behind `usd`. It is unset if they and a price do not give it, as when the agent reports its own cost. */
  by_model?: UsageByModel;
  /** The end state that the tools exposed to verifiers. */
  state?: unknown;
  /** The skills, subagents and commands that a coding CLI used. */
  used?: ComponentUse[];
  hook_blocks?: HookBlock[];
}

/** One turn of a conversation. */
export interface Turn extends TurnPrompt, TurnResult {
  /** Where the turn starts in the transcript's `messages` and `tool_calls`. It ends where the next turn starts. */
  first_message: WholeNumber;
  first_call: WholeNumber;
}

/** What one attempt did, whatever the type of agent. */
export interface Transcript extends TurnResult {
  tool_calls: ToolCall[];
  messages: Message[];
  diff?: WorkspaceDiff;
  /** How many requests to a model the gateway saw. It is unset if the agent is not one that the gateway watches. */
  model_calls?: number;
  /** The model and CLI that really answered. */
  model?: string;
  cli_version?: string;
  /** Why the agent stopped before it was done (`refusal`, `max_turns`, `max_tokens`, ...). Such an attempt fails. */
  cut_short?: string;
  /** What the API said about a refusal. */
  stop_details?: string;
  sandbox?: 'bubblewrap' | 'none';
  /** The parts of a coding CLI's harness that did not load. Each is a sentence. Such an attempt is an error. */
  not_loaded?: string[];
  /** The keys of a reported transcript that passbar does not know, and so did not read. */
  unread_keys?: string[];
  /** The agent reported no list of its tool calls, or only those of its last step. */
  may_lack_calls?: true;
  /** Each sentence names a hook that failed, and that the CLI went on without. */
  hook_errors?: string[];
  /** The names of the tools that the agent could call, when they are known. A `*` stands for any text. */
  available_tools?: string[];
  /** The names of each tool's arguments, if its schema lists them. Whole schemas would fill the journal. */
  tool_arguments?: Record<string, string[]>;
  /** Set for a conversation, and for a case with attachments. The keys above then cover all turns. */
  turns?: Turn[];
}

/** Ignores the case of the name, so that a call which a model misspells still shows what it was meant to do. */
export function findAction(tools: ActionTool[], call: Pick<ToolCall, 'name' | 'arguments'>): ToolAction | undefined {
  const tool = tools.find(({ name }) => name.toLowerCase() === call.name.toLowerCase());
  if (!tool) return undefined;
  const target: unknown = Object(call.arguments)[tool.argument] ?? tool.fallback;
  return typeof target === 'string' ? { kind: tool.kind, target } : { kind: tool.kind };
}

/** The transcript of an agent that gave this answer and did nothing else. */
export const answerOnly = (answer: string): Transcript => ({
  answer,
  tool_calls: [],
  messages: [],
  usage: { input_tokens: 0, output_tokens: 0 },
  usd: 0,
});

export const noUsage: Usage = { input_tokens: 0, output_tokens: 0 };

export const totalTokens = (usage: Usage): number =>
  usage.input_tokens +
  usage.output_tokens +
  (usage.cache_creation_input_tokens ?? 0) +
  (usage.cache_read_input_tokens ?? 0);

export const addUsage = (a: Usage, b: Usage): Usage => ({
  input_tokens: a.input_tokens + b.input_tokens,
  output_tokens: a.output_tokens + b.output_tokens,
  cache_creation_input_tokens: (a.cache_creation_input_tokens ?? 0) + (b.cache_creation_input_tokens ?? 0) || undefined,
  cache_creation_1h_input_tokens:
    (a.cache_creation_1h_input_tokens ?? 0) + (b.cache_creation_1h_input_tokens ?? 0) || undefined,
  cache_read_input_tokens: (a.cache_read_input_tokens ?? 0) + (b.cache_read_input_tokens ?? 0) || undefined,
});

/** Says why the agent stopped before it was done, or returns undefined if it finished. */
export const describeStop = ({ cut_short, stop_details }: Transcript): string | undefined =>
  cut_short && stop_details ? `${cut_short} (${stop_details})` : cut_short;

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cache_write?: number;
  cache_read?: number;
}

/** Starts an entry of `unread_keys` that may have calls, when the agent gave no `tool_calls`. Journals store it. */
export const unreadCallsPrefix = 'possible calls in ';

/** The parts of `--output-format stream-json` that are read. */
export type ClaudeCodeEvent = SystemEvent | MessageEvent | ResultEvent | ControlResponse;

export interface SystemEvent {
  type: 'system';
  subtype: string;
  /** On `init`. */
  model?: string;
  tools?: string[];
  mcp_servers?: { name: string; status: string }[];
  agents?: string[];
  slash_commands?: string[];
  plugins?: { name: string }[];
  plugin_errors?: { plugin: string; message: string }[];
  /** On `api_retry`. */
  error_status?: number | null;
  error?: string;
  /** On `permission_denied`. */
  tool_use_id?: string;
  decision_reason_type?: string;
  /** On `task_started`. */
  description?: string;
  /** On `hook_response`. */
  hook_event?: string;
  hook_name?: string;
  outcome?: string;
  exit_code?: number;
  stdout?: string;
  stderr?: string;
}

/** The reply to `get_settings`. Nothing else shows that the CLI has ignored a settings file. */
interface ControlResponse {
  type: 'control_response';
  response: { response?: { errors?: { file?: string; path?: string; message: string }[] } };
}

export interface MessageEvent {
  type: 'assistant' | 'user';
  /** Each block of a reply comes as its own event. */
  message: { model?: string; content: string | ContentBlock[] };
  /** The call that started the subagent whose message this is. */
  parent_tool_use_id?: string | null;
  timestamp?: string;
  /** The CLI's copy of a message that it was sent. */
  isReplay?: boolean;
  /** The CLI wrote it, for example to give the model a skill's text. */
  isSynthetic?: boolean;
  tool_result_meta?: { id: string; refused_by?: string }[];
}

export type ContentBlock =
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: { subagent_type?: string } }
  | { type: 'tool_result'; tool_use_id: string; content?: string | ContentBlock[]; is_error?: boolean };

export interface ResultEvent {
  type: 'result';
  subtype: string;
  is_error?: boolean;
  result?: string;
  errors?: string[];
  structured_output?: unknown;
  stop_reason?: string | null;
  terminal_reason?: string;
  prompt_ending?: { kind: string };
  num_turns?: number;
  api_error?: string;
  api_error_status?: number | null;
  api_error_code?: string;
  permission_denials?: { tool_use_id: string }[];
  /** Totals for the session so far, with subagents. */
  modelUsage?: Record<string, ModelUsage>;
}

interface ModelUsage {
  inputTokens: number;
  outputTokens: number;
  cacheReadInputTokens?: number;
  cacheCreationInputTokens?: number;
}

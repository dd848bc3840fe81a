import type { Usage } from '../../../core/transcript.ts';

/** The parts of `--output-format stream-json` that are read. */
export type ClaudeCodeEvent = SystemEvent | MessageEvent | ResultEvent;

interface SystemEvent {
  type: 'system';
  subtype: string;
  /** On `init`. */
  model?: string;
  mcp_servers?: { name: string; status: string }[];
  /** On `api_retry`. */
  error_status?: number | null;
  error?: string;
  /** On `permission_denied`. */
  tool_use_id?: string;
}

export interface MessageEvent {
  type: 'assistant' | 'user';
  /** Each block of a reply comes as its own event, with the reply's id and usage. */
  message: { id?: string; model?: string; usage?: Usage; content: string | ContentBlock[] };
  /** The call that started the subagent whose message this is. */
  parent_tool_use_id?: string | null;
  timestamp?: string;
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
  api_error?: string;
  api_error_status?: number | null;
  api_error_code?: string;
  total_cost_usd?: number;
  permission_denials?: { tool_use_id: string }[];
  /** Unlike `usage`, this counts subagents. */
  modelUsage?: Record<string, ModelUsage>;
}

interface ModelUsage {
  inputTokens: number;
  outputTokens: number;
  cacheReadInputTokens?: number;
  cacheCreationInputTokens?: number;
  costBasis?: string;
}

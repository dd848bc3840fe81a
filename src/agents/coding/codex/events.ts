/** The parts that are read of what `codex app-server` prints: replies, requests and notifications, in JSON-RPC. */
export interface CodexEvent {
  id?: number | string;
  result?: { thread?: { id: string }; model?: string };
  error?: { message: string };
  method?: string;
  params?: {
    threadId?: string;
    item?: Item;
    run?: HookRun;
    turn?: { status: string; error?: { message: string } | null };
    /** On a request for approval. */
    itemId?: string;
    command?: string;
    serverName?: string;
    _meta?: { tool_name?: string };
    /** What the agent typed into a command that was still running. */
    stdin?: string;
    /** On a warning. */
    summary?: string;
    details?: string | null;
    message?: string;
  };
}

export type Item = { id: string; status?: string; durationMs?: number | null } & (
  | { type: 'agentMessage'; text: string }
  | { type: 'commandExecution'; command: string; aggregatedOutput?: string | null }
  | { type: 'fileChange'; changes: { path: string; kind: { move_path?: string | null }; diff: string }[] }
  | {
      type: 'mcpToolCall';
      server: string;
      tool: string;
      arguments: unknown;
      result?: { content: { type: string; text?: string }[] } | null;
      error?: { message: string } | null;
    }
  | { type: 'webSearch'; query: string }
  | { type: 'subAgentActivity'; kind: string; agentThreadId: string }
  | { type: 'collabAgentToolCall'; receiverThreadIds: string[] }
);

export interface HookRun {
  /** For a hook about a tool, it ends with the id of the call. */
  id: string;
  eventName: string;
  source: string;
  status: string;
  entries: { kind: string; text: string }[];
}

/** What Codex gives a `PreToolUse` hook. */
export interface HookInput {
  tool_name: string;
  tool_input: { command?: string };
  tool_use_id: string;
  agent_type?: string;
}

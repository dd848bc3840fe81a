/** The parts of `run --format json` that are read. `export` gives a session as the same parts. */
export interface OpencodeEvent {
  type: string;
  sessionID?: string;
  part?: Part;
  error?: { name: string; data?: { message?: string; statusCode?: number; responseBody?: string } };
}

export type Part = { type: 'text'; text: string } | { type: 'step-start' } | ToolPart | StepFinish;

export interface ToolPart {
  type: 'tool';
  tool: string;
  state: {
    status: string;
    input?: { subagent_type?: string; tool?: string; error?: string };
    output?: string;
    error?: string;
    /** `exit` is a shell command's, and `sessionId` a subagent's. */
    metadata?: { exit?: number | null; sessionId?: string };
    time?: { start: number; end?: number };
  };
}

export interface StepFinish {
  type: 'step-finish';
  reason: string;
  /** 0 when OpenCode has no price. */
  cost?: number;
  tokens: { input: number; output: number; reasoning?: number; cache?: { read: number; write: number } };
}

export interface ExportedSession {
  info: { agent: string; model: { providerID: string; id: string } };
  messages: { parts: Part[] }[];
}

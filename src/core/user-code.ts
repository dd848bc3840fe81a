import type { Attachment, ChatMessage } from './agent.ts';
import type { Endpoint } from './environment.ts';
import type { Message, ToolCall, Transcript, Usage } from './transcript.ts';

type Awaitable<T> = T | Promise<T>;

/** Which attempt a user's function is called for. */
interface AttemptInfo {
  caseId: string;
  /** Counts from 1 for each case and run. */
  attempt: number;
  /** The attempt's own scratch folder, which contains the case's fixture. */
  workspace: string;
  /** Aborted on a time-out and when the run stops. */
  signal: AbortSignal;
}

export interface Tool {
  name: string;
  description?: string;
  /** A JSON Schema. Input that does not match it never reaches `run`. */
  input_schema: Record<string, unknown>;
  /** A string goes to the model as it is and any other value as JSON. What it throws goes back as an error. */
  run(input: unknown): unknown;
}

/**
 * The default export of an `anthropic` agent's `tools` module, called once for each attempt.
 * `state`, a value or a function that gives one, is read when the attempt ends and handed to verifiers.
 * `close` is called after that, and also when the attempt ends in an error.
 */
export type ToolsFactory = (
  attempt: AttemptInfo,
) => Awaitable<Tool[] | { tools: Tool[]; state?: unknown; close?(): unknown }>;

export interface ModuleRequest extends AttemptInfo {
  prompt: string;
  /** The user's turn, counted from 1. */
  turn: number;
  /** What was said before `prompt`: the case's `messages`, and then each earlier turn and its answer. */
  messages: ChatMessage[];
  /** The images and PDFs that come with `prompt`. */
  attachments: Attachment[];
  /** Set when the module is the simulated user. `prompt` already contains it, with instructions and the `messages`. */
  goal?: string;
  /** Set when the module is the judge. `prompt` already contains both. */
  judging?: { instructions: string; schema: Record<string, unknown> };
  /** Set when the agent is scripted: the Messages API that plays this attempt's replies. */
  endpoint?: Endpoint;
}

/** What a `module` or `command` agent reports about its attempt. It needs an `answer` or an `output`. */
export interface ReportedTranscript {
  answer?: string;
  output?: unknown;
  tool_calls?: (Omit<ToolCall, 'arguments' | 'result' | 'error'> & {
    arguments?: unknown;
    result?: unknown;
    /** True, or a message, when the call failed. */
    error?: boolean | string;
  })[];
  messages?: Message[];
  usage?: Partial<Usage>;
  /** Default: `usage` at the price of `model`. */
  usd?: number | null;
  model?: string;
  cli_version?: string;
  cut_short?: string;
  state?: unknown;
}

/** A reply of Anthropic's, OpenAI's or Vercel's SDK, or a transcript whose messages or calls are in their shapes. */
type SdkReply =
  | { content: unknown }
  | { choices: unknown }
  | { steps: unknown }
  | { text: unknown }
  | { object: unknown }
  | { messages: { role: string }[] }
  | { tool_calls: { id: string }[] }
  | { role: string }[];

/** The default export of a `module` agent. */
export type ModuleAgent = (request: ModuleRequest) => Awaitable<string | ReportedTranscript | SdkReply>;

export interface VerifierInput extends Transcript {
  /** The case's `verify.with`. */
  with?: unknown;
  prompt: string;
  caseId: string;
  attempt: number;
  /** The attempt's folder. Absent in a regrade, when it is gone. */
  workspace?: string;
}

export interface VerifierResult {
  pass: boolean;
  /** From 0 to 1. Default: 1 for a pass, 0 for a fail. */
  score?: number;
  note?: string;
}

/** The default export of a case's `verify` module. */
export type Verifier = (attempt: VerifierInput & Pick<AttemptInfo, 'signal'>) => Awaitable<VerifierResult>;

import type { Clock, Endpoint, Environment } from './environment.ts';
import type { Tape } from './recording.ts';
import type { MediaType, Price, Transcript, WorkspaceDiff } from './transcript.ts';

/** The keys of an agent's entry in the config that code outside its own type may read. Each type adds its own. */
export interface AgentDefinition {
  type: string;
  harness?: string[];
  prompt?: string;
  prompt_file?: string;
  /** No config has this key. It is the system message of the `prompt_file`, once that is read. */
  system_message?: string;
  env?: string[];
  script?: string;
  timeout?: number;
  concurrency?: number;
  model?: string;
  api_key_env?: string;
  cli_version?: string;
  plugins?: string[];
  /** No config has this key. A search for guarded rules sets it, to run the agent without these tools. */
  hidden_tools?: string[];
}

/** An attempt's scratch folder. Nothing is made on disk until someone asks for the path. */
export interface Workspace {
  /** Makes the folder, once, with the case's fixture (and a coding CLI's harness) in it. */
  path(): Promise<string>;
  /** Gives the same path. A folder that would be empty may not be there yet, and whoever uses it makes it. */
  reserve(): Promise<string>;
  /** What changed since the folder was made. */
  diff(): Promise<WorkspaceDiff>;
  /** Makes later diffs start from what the folder contains now. */
  markStart(): Promise<void>;
  remove(): Promise<void>;
}

/** An image or a PDF that the user sends with a message. */
export interface Attachment {
  /** The file's name, without its folder. */
  name: string;
  mediaType: MediaType;
  /** The file's bytes, in base64. */
  data: string;
}

/** A message that a user would see: their own, or a reply of the agent. */
export interface ChatMessage {
  role: 'user' | 'assistant';
  text: string;
  attachments?: Attachment[];
}

export interface MockedTool {
  result?: unknown;
  /** The tool fails with this message. */
  error?: string;
  description?: string;
  input_schema?: Record<string, unknown>;
}

/** Canned results, by MCP server and then by tool. A text is the tool's result. */
export type Mocks = Record<string, Record<string, string | MockedTool>>;

/** What a case sets for a coding CLI. The two limits replace the agent's own. */
export interface CaseOptions {
  allowed_tools?: string[];
  max_turns?: number;
  mocks?: Mocks;
}

/** One attempt's way to the model. */
export interface Lane {
  endpoint: Endpoint;
  /** The variables that lead a program's SDK into the lane. Undefined unsets one. */
  env: Environment;
  /** A process keeps the address that it started with. This makes that address lead to this lane. */
  takeOver(earlier: Lane): void;
}

/** Waits until the budget has room for one more call of a model. The function that it gives takes the call's cost. */
export type Meter = () => Promise<(usd: number | null) => void>;

export interface AttemptContext {
  caseId: string;
  /** Counts from 1 for each case and run. */
  attempt: number;
  workspace: Workspace;
  /** Aborted on a time-out and when the run stops. */
  signal: AbortSignal;
  /** True for a hold-out: whatever the agent or the user's code prints is dropped. */
  secret: boolean;
  /** Set when passbar stands between the agent and its model. */
  lane?: Lane;
  meter?: Meter;
  /** Records the requests to the model, or answers them. */
  tape?: Tape;
  /** Waits for something that is not the agent's doing, such as a free process, outside the time limit. */
  untimed?<T>(waiting: () => Promise<T>): Promise<T>;
  /** The case's earlier `messages`. They come before the first turn, and the agent does not answer them. */
  messages?: ChatMessage[];
  /** True when `send` may be called more than once. */
  multiTurn?: boolean;
  options?: CaseOptions;
  /** Set when the agent acts as the judge or the simulated user: its instructions, and the schema of its reply. */
  role?: { instructions: string; schema: Record<string, unknown> };
  /** Set beside `role` when the agent plays the user. `turn` is the one that it is to write. */
  simulating?: { goal: string; turn: number; messages: ChatMessage[] };
}

export interface UserTurn {
  prompt: string;
  attachments?: Attachment[];
}

/** One attempt's exchange with an agent. All its turns share one history, one tool state and one workspace. */
export interface Conversation {
  /**
   * Returns the messages, tool calls, usage and cost of this turn only, because the runner joins the turns.
   * Rejects with an `AttemptError`, a `RunStopped` or the signal's reason. No turn follows an error or a `cut_short`.
   */
  send(turn: UserTurn): Promise<Transcript>;
  close(): Promise<void>;
}

/** Where the requests to a lane's `endpoint` go when they are live. It contains no key. */
export interface ProviderAccess {
  baseUrl: string;
  /** Its value takes the place of the lane's dummy key. */
  keyVariable: string;
  /** The server needs no key, or the harness has its own. */
  isKeyOptional?: boolean;
  headers?: Record<string, string>;
}

export interface Agent {
  /** Set by a live coding CLI, unless its login cannot go through the gateway. */
  access?: ProviderAccess | undefined;
  /** A coding CLI's digest of its version and environment. With its workspace, that is all that it runs on. */
  setup?: string | undefined;
  /** Does all that can be done before the first turn, such as starting a process. Only `send` counts as the agent's time. */
  start(attempt: AttemptContext): Promise<Conversation>;
  close(): Promise<void>;
}

export interface AgentContext {
  /** The agent's name in the config, or `judge`. */
  name: string;
  /** The folder that contains the harness: the project root, or a copy of it at another commit. */
  root: string;
  /** The real project root, and the suite's folder in it. */
  project: { root: string; suiteDir: string };
  env: Environment;
  /** The seconds that one attempt may take. */
  timeout: number;
  /** Aborted when the user cancels the run. */
  signal: AbortSignal;
  clock: Clock;
  prices: Record<string, Price>;
  /** True when a script takes the model's place. Each attempt then has a `lane`, and the agent needs no key. */
  scripted?: boolean;
  /** Each attempt has a `tape` that answers for the model. */
  replaying?: boolean;
  /** The gateway passes each text of a system prompt through this, on its way to the model. */
  editSystem?(text: string): string;
  /** Opens a workspace that belongs to no attempt and has no fixture. The caller removes it. */
  openWorkspace(): Workspace;
  /** Returns a folder with a coding CLI's whole harness, plugins included and answer keys left out. Do not change it. */
  copyHarness(): Promise<string>;
  /** Takes what the user's code prints. */
  print(text: string): void;
}

/** One question to a model that helps the run: the judge, the simulated user or the writer of drafts. */
export interface HelperRequest
  extends Pick<AttemptContext, 'caseId' | 'attempt' | 'secret' | 'simulating' | 'tape'>,
    Required<Pick<AttemptContext, 'role'>> {
  prompt: string;
  /** Default: an empty one, for this question alone. */
  workspace?: Workspace;
}

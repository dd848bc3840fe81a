import type { Environment } from './session.ts';
import type { Price } from './suite.ts';
import type { Transcript, WorkspaceDiff } from './transcript.ts';
import type { Endpoint } from './user-code.ts';

export type { Endpoint };

/** An attempt's scratch folder. Nothing is made on disk until someone asks for the path. */
export interface Workspace {
  /** Makes the folder, once, with the case's fixture (and a coding CLI's harness) in it. */
  path(): Promise<string>;
  /** What changed since the folder was made. */
  diff(): Promise<WorkspaceDiff>;
  remove(): Promise<void>;
}

export interface AttemptRequest {
  prompt: string;
  caseId: string;
  /** Counts from 1 for each case and run. */
  attempt: number;
  workspace: Workspace;
  /** Aborted on a time-out and when the run stops. */
  signal: AbortSignal;
  /** True for a hold-out: whatever the agent or the user's code prints is dropped. */
  secret: boolean;
  /** Set when the agent acts as the judge: its standing instructions, and the schema of its reply. */
  judging?: { instructions: string; schema: Record<string, unknown> };
}

export interface Agent {
  /** Rejects with an `AttemptError`, a `RunStopped` or the signal's reason. */
  attempt(request: AttemptRequest): Promise<Transcript>;
  close(): Promise<void>;
}

export interface AgentContext {
  /** The agent's name in the config, or `judge`. */
  name: string;
  /** The folder that holds the harness: the project root, or a copy of it at another commit. */
  root: string;
  /** The real project root, the suite's folder in it, and the suite's files outside that folder. */
  project: { root: string; suiteDir: string; withheld?: string[] };
  env: Environment;
  prices: Record<string, Price>;
  /** Set when the agent is scripted: the loopback endpoint that plays this attempt's replies. */
  scripted?: (request: AttemptRequest) => Endpoint;
  /** Takes what the user's code prints. */
  print(text: string): void;
}

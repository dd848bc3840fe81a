import { relative, resolve, sep } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Agent, AgentContext, AgentDefinition } from './agent.ts';
import type { Clock, Environment } from './environment.ts';

/** How far a run has come, in attempts. */
export interface Progress {
  done: number;
  total: number;
  /** The total can still change, because it depends on the results. */
  isEstimate?: boolean;
  failed: number;
  errors: number;
  usd: number | null;
}

/** Where a flow's notes go. Their text may come from a user or a model, so the CLI or the Action escapes it. */
export interface Log {
  note(text: string): void;
  progress(progress: Progress): void;
}

export const systemClock: Clock = { now: Date.now, sleep: (ms, signal) => setTimeout(ms, undefined, { signal }) };

export const timestamp = (clock: Clock): string => new Date(clock.now()).toISOString();

/** What every flow is given by the CLI, the Action or the library. */
export interface Session {
  /** The project root, absolute. */
  root: string;
  /** The root as a suggested command must name it with `-C`. Unset when it is where commands are typed. */
  typedRoot?: string;
  /** The suite's folder, relative to the root. */
  evals: string;
  scripted: boolean;
  /** A nightly run tries whichever coding CLI is installed, whatever `cli_version` says. */
  newestCli?: boolean;
  /** The folder of recordings, if it is not the one under `.passbar`, and what went wrong in filling it. */
  recordings?: { folder: string; notes: string[] };
  /** Its agents only replay recordings, so they reach for no model. */
  replaying?: true;
  /** Flows read no other environment. The hold-out key is `PASSBAR_HOLDOUT_KEY`. */
  env: Environment;
  /** Aborted by SIGINT and SIGTERM. A flow then returns what it has, as inconclusive. */
  signal: AbortSignal;
  log: Log;
  clock: Clock;
  /** Lets a test run an agent in its own process. Where it returns undefined, the agent's type creates the agent. */
  createAgent?(definition: AgentDefinition, context: AgentContext): Agent | undefined;
}

/** Spells the suite's folder as git does, however it was typed: `./evals/`, or an absolute path. */
export const createSession = (session: Omit<Session, 'clock'> & Partial<Session>): Session => ({
  ...session,
  clock: session.clock ?? systemClock,
  evals: relative(session.root, resolve(session.root, session.evals)).replaceAll(sep, '/') || '.',
});

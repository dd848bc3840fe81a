import type { AgentDefinition } from './agent.ts';
import type { Case } from './case.ts';
import type { LocatedValue, Problem } from './errors.ts';
import type { ProjectFiles } from './harness.ts';
import type { Rules } from './policy.ts';
import type { Price } from './transcript.ts';

/** A suite, read and validated. Its paths are relative to `root`, with forward slashes, unless they say otherwise. */
export interface Suite {
  /** The project root, absolute. */
  root: string;
  /** The suite's folder, usually `evals`. */
  dir: string;
  project: ProjectFiles;
  config: Config;
  /** The tuned cases. Hold-outs are read separately, and only by the flows that may run them. */
  cases: Case[];
  /** What the judge's definition names, what its `harness` matches, and what those import. */
  judgeFiles: string[];
  /** The same for the simulated user. */
  userFiles: string[];
  warnings: Problem[];
}

export interface Budget {
  usd?: number;
  minutes?: number;
}

/** The agents under test, the judge and the simulated user. */
export const listDefinitions = ({ agents, judge, user }: Config): AgentDefinition[] =>
  [...Object.values(agents), judge, user].filter((definition) => definition !== undefined);

/** These keys of a judge say how to grade, so they would mislead a model that plays the user. */
const gradingKeys = ['system', 'tools', 'mcp_servers', 'output_schema', 'output_file'];

/** The config's `user`, or else the judge's model. */
export function getSimulatedUser({ user, judge }: Config): AgentDefinition | undefined {
  if (user || !judge) return user;
  return {
    ...Object.fromEntries(Object.entries(judge).filter(([key]) => !gradingKeys.includes(key))),
    type: judge.type,
  };
}

/** Reports list the user's model under this name, beside the agents. An agent may well be named `user`. */
export const simulatedUserName = 'simulated user';

/** `passbar.yaml` with its defaults filled in. */
export interface Config {
  agents: Record<string, AgentDefinition>;
  judge?: AgentDefinition;
  /** It is set only if the config has one. `getSimulatedUser` also knows the default. */
  user?: AgentDefinition;
  /** The keys that all cases share, as they were written. */
  defaults?: LocatedValue;
  rules: Rules;
  /** The reasons given for category bars. */
  why: Record<string, string>;
  budget: Record<'run' | 'check' | 'drift' | 'baseline', Budget>;
  concurrency: number;
  /** Unless this is false, live attempts are recorded, and a check replays them. */
  reuse?: boolean;
  /** Seconds for one attempt. */
  timeout: number;
  prices: Record<string, Price>;
  /** The command that installs or builds in a copy of the base commit. */
  baseSetup?: string[];
}

/** The seconds that one attempt of an agent may take. */
export const getTimeout = (config: Config, agent: AgentDefinition | undefined): number =>
  agent?.timeout ?? config.timeout;

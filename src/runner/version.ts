import type { AgentContext, AgentDefinition } from '../core/agent.ts';
import type { Environment } from '../core/environment.ts';
import type { ProjectFiles } from '../core/harness.ts';
import { memoize } from '../core/memoize.ts';
import type { Session } from '../core/session.ts';
import type { Suite } from '../core/suite.ts';
import { type AgentInstance, createAgentInstance } from './agent-instance.ts';
import { toReplaySession } from './replay/keys.ts';

/** One version of the agents under test. */
export interface Variant extends Pick<AgentContext, 'editSystem'> {
  /** The project, or a copy of it. */
  project: ProjectFiles;
  agents: Record<string, AgentDefinition>;
  /** Default: the session's. */
  env?: Environment;
  watcher?: {
    /** Is called when passbar has read what it needs of the project, before any agent starts. */
    start(): Promise<void>;
    /** Is asked after each attempt whether the agent really was this version. If not, the attempt does not count. */
    confirm(agent: string): Promise<boolean>;
  };
}

/** The agents of one version. Nothing is opened until one is asked for. */
export interface Version {
  /** Such as `head` or `base`. */
  name: string;
  /** With `keys`, it is a copy that only replays, and has a dummy in each of those variables that is not set. */
  getAgent(name: string, keys?: string[]): Promise<AgentInstance | undefined>;
  /** Says whether the attempt that an agent has just made was one of this version. */
  confirm(agent: string): Promise<boolean>;
  /** The agents that turned out not to be this version. */
  disowned: ReadonlySet<string>;
  /** Ends its agents. They start again if they are asked for. */
  close(): Promise<void>;
}

export function openVersion(session: Session, suite: Suite, name: string, open: () => Promise<Variant>): Version {
  const instances = new Map<string, AgentInstance>();
  const disowned = new Set<string>();

  function find({ project, agents, env = session.env, editSystem }: Variant, agent: string, keys?: string[]) {
    const definition = Object.hasOwn(agents, agent) ? agents[agent] : undefined;
    const slot = JSON.stringify([agent, keys]);
    if (definition && !instances.has(slot)) {
      const own = keys ? toReplaySession({ ...session, env }, keys) : { ...session, env };
      instances.set(slot, createAgentInstance(own, suite, { name: agent, definition, project, editSystem }));
    }
    return instances.get(slot);
  }

  const openOnce = memoize(async () => {
    const variant = await open();
    const { agents, watcher } = variant;
    if (watcher)
      await Promise.all(Object.keys(agents).map((agent) => find(variant, agent)?.cacheKey())).then(watcher.start);
    return variant;
  });

  return {
    name,
    getAgent: async (agent, keys) => find(await openOnce(), agent, keys),
    async confirm(agent) {
      if ((await (await openOnce()).watcher?.confirm(agent)) === false) disowned.add(agent);
      return !disowned.has(agent);
    },
    disowned,
    async close() {
      const open = [...instances.values()];
      instances.clear();
      await Promise.all(open.map((instance) => instance.close()));
    },
  };
}

import type { AgentDefinition } from '../agents/agent-types.ts';
import type { Agent } from '../core/agent.ts';
import type { Session } from '../core/session.ts';
import type { Suite } from '../core/suite.ts';
import { workspaceHarness } from '../suite/harness/workspace.ts';
import type { TemporaryFolder } from '../system/reaper/reaper.ts';
import { makeTemplate } from '../system/workspace/workspace.ts';
import { type AgentPlace, closeAgent, contextOf, limitOf, openAgent } from './agents.ts';
import { harnessKey } from './reuse.ts';

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

/** One agent on one harness. It starts only when an attempt really has to be made, so reuse needs no API key. */
export interface Subject {
  definition: AgentDefinition;
  agent(): Promise<Agent>;
  /** The files that its workspace holds, if it is a coding CLI. */
  harness(): ReturnType<typeof workspaceHarness>;
  /** What its workspaces start as with this fixture. It is made once, and lasts as long as the subject. */
  template(fixture: string | undefined): Promise<TemporaryFolder>;
  key(): Promise<string>;
  /** Holds the agent to its own `concurrency`. */
  limit<T>(work: () => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export function subjectAt(session: Session, suite: Suite, place: AgentPlace): Subject {
  const { definition, root } = place;
  let agent: Promise<Agent> | undefined;
  const harness = once(async () => workspaceHarness(definition, contextOf(session, suite, place)));
  const templates = new Map<string | undefined, Promise<TemporaryFolder>>();
  return {
    definition,
    agent() {
      agent ??= openAgent(session, suite, place);
      return agent;
    },
    harness,
    template(fixture) {
      const made = templates.get(fixture) ?? harness().then((files) => makeTemplate(fixture, files));
      templates.set(fixture, made);
      return made;
    },
    key: once(() => harnessKey(suite, root, definition, session.scripted)),
    limit: limitOf(definition),
    async close() {
      await closeAgent(agent);
      await Promise.allSettled([...templates.values()].map(async (template) => (await template).remove()));
    },
  };
}

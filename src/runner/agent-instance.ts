import pLimit from 'p-limit';
import { getAgentType, getConcurrencyLimit } from '../agents/registry.ts';
import type { Agent, AgentContext, AgentDefinition, AttemptContext, Workspace } from '../core/agent.ts';
import { UsageError } from '../core/errors.ts';
import type { ProjectFiles } from '../core/harness.ts';
import { memoize } from '../core/memoize.ts';
import type { Session } from '../core/session.ts';
import type { Suite } from '../core/suite.ts';
import type { Endpoint } from '../core/user-code.ts';
import { configPath } from '../suite/config/config.ts';
import { openHarness } from '../suite/harness/harness.ts';
import { selectWorkspaceFiles } from '../suite/harness/workspace.ts';
import { makeTemplate, openWorkspace } from '../system/workspace/workspace.ts';
import { createRedactor } from './redact.ts';
import { agentCacheKey } from './reuse.ts';

/** One agent on one version of the project. It starts only when an attempt has to be made, so reuse needs no API key. */
export interface AgentInstance {
  definition: AgentDefinition;
  start(): Promise<Agent>;
  /** A fresh workspace with this fixture folder in it, and with the harness if the agent is a coding CLI. */
  openWorkspace(fixture?: string): Workspace;
  /** Covers everything but the case that decides how an attempt ends. */
  cacheKey(): Promise<string>;
  /** Keeps the agent within its own `concurrency`. */
  limit<T>(work: () => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

interface AgentSetup {
  name: string;
  definition: AgentDefinition;
  /** The project, or a copy of it at another commit. */
  project: ProjectFiles;
}

/** Passes what the user's code prints on to the log, without secrets. */
export function createPrinter(session: Session, suite: Suite): (text: string) => void {
  const redact = createRedactor(session.env, suite.config);
  return (text) => session.log.note(redact(text));
}

export function createAgentInstance(session: Session, suite: Suite, setup: AgentSetup): AgentInstance {
  const { name, definition, project } = setup;
  const harness = memoize(async () => openHarness(project, definition));
  const template = memoize(async (fixture: string | undefined) => {
    const contents = getAgentType(definition).cli && selectWorkspaceFiles(suite, project, definition, await harness());
    return makeTemplate(fixture, contents);
  });
  const openFixture = (fixture?: string) => {
    const isEmpty = fixture === undefined && !getAgentType(definition).cli;
    return openWorkspace(isEmpty ? undefined : () => template(fixture));
  };
  const start = memoize(() =>
    startAgent(session, suite, definition, {
      name,
      root: project.root,
      project: { root: suite.root, suiteDir: suite.dir },
      env: session.env,
      clock: session.clock,
      prices: suite.config.prices,
      openWorkspace: openFixture,
      print: createPrinter(session, suite),
    }),
  );
  const concurrency = getConcurrencyLimit(definition);

  return {
    definition,
    start,
    openWorkspace: openFixture,
    cacheKey: memoize(async () => agentCacheKey(suite, definition, await harness(), session.scripted)),
    limit: Number.isFinite(concurrency) ? pLimit(concurrency) : (work) => work(),
    async close() {
      // If an agent or a template could not be made, the code that waited for it has already had the error.
      await Promise.allSettled(start.results().map(async (agent) => (await agent).close()));
      await Promise.allSettled(template.results().map(async (folder) => (await folder).remove()));
    },
  };
}

/** Starts an agent, together with its scripted model when the session is scripted. */
async function startAgent(session: Session, suite: Suite, definition: AgentDefinition, context: AgentContext) {
  const type = getAgentType(definition);
  if (session.scripted && type.callsModel && !definition.script) {
    throw new UsageError({
      file: configPath(suite.dir),
      message: `"${context.name}" has no \`script\`, and a scripted run never calls a live model.`,
      fix: 'Give it a `script` file, or run without --scripted.',
    });
  }
  if (!session.scripted || !definition.script) {
    return session.createAgent?.(definition, context) ?? type.create(definition, context);
  }

  const { startScriptedModel } = await import('../models/scripted/model.ts');
  const model = await startScriptedModel(context.root, definition.script);
  // The simulated user is started anew for each message. Its workspace stays the same, and its script must go on.
  const endpoints = new WeakMap<Workspace, Endpoint>();
  const scripted = (attempt: AttemptContext) => {
    const endpoint = (attempt.simulating && endpoints.get(attempt.workspace)) ?? model.endpoint(attempt);
    endpoints.set(attempt.workspace, endpoint);
    return endpoint;
  };
  try {
    const agent = await type.create(definition, { ...context, scripted });
    return { start: agent.start, close: () => agent.close().finally(model.close) } satisfies Agent;
  } catch (error) {
    await model.close();
    throw error;
  }
}

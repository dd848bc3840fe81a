import pLimit from 'p-limit';
import { getAgentType, getConcurrencyLimit } from '../agents/registry.ts';
import type { Agent, AgentContext, AgentDefinition, Workspace } from '../core/agent.ts';
import { wholeRepository } from '../core/case.ts';
import type { ProjectFiles } from '../core/harness.ts';
import { memoize } from '../core/memoize.ts';
import type { Session } from '../core/session.ts';
import type { Suite } from '../core/suite.ts';
import { getTimeout } from '../core/suite.ts';
import type { GivenTool } from '../core/tools.ts';
import { findTop } from '../project/files.ts';
import { configPath } from '../suite/config/config.ts';
import { withPromptFile } from '../suite/config/prompt-file.ts';
import { openRepositoryFiles } from '../suite/harness/repository.ts';
import { selectWorkspaceFiles } from '../suite/harness/workspace.ts';
import { redirectPaths } from '../system/environment.ts';
import { copyHarness, makeRepositoryTemplate, makeTemplate, openWorkspace } from '../system/workspace/workspace.ts';
import { createRedactor } from './redact.ts';
import { describeModels } from './replay/models.ts';
import { agentCacheKey } from './reuse.ts';

/** One agent on one version of the project. It starts only when an attempt has to be made, so reuse needs no API key. */
export interface AgentInstance {
  definition: AgentDefinition;
  /** The folder that it runs in. */
  root: string;
  /** Seconds for one attempt. */
  timeout: number;
  start(): Promise<Agent>;
  /** Lists the tools that passbar gives it in these cases. This needs no model, and does not start the agent. */
  listTools(caseIds: string[]): Promise<GivenTool[]>;
  /** A fresh workspace with this fixture folder in it, and with the harness if the agent is a coding CLI. */
  openWorkspace(fixture?: string): Workspace;
  /** Covers everything but the case that decides how an attempt ends. */
  cacheKey(): Promise<string>;
  /** Gives the digests of what decides which model answers it, by their names in words. */
  describeModels(): Promise<Record<string, string>>;
  /** Keeps the agent within its own `concurrency`. */
  limit<T>(work: () => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

interface AgentSetup extends Pick<AgentContext, 'editSystem'> {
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
  const { name, project, editSystem } = setup;
  const written = withPromptFile(project.root, setup.definition);
  const definition = session.newestCli ? { ...written, cli_version: undefined } : written;
  const selection = memoize(async () => selectWorkspaceFiles(suite, project, definition));
  const template = memoize(async (fixture: string | undefined) => {
    const ofCli = getAgentType(definition).cli && (await selection());
    if (fixture !== wholeRepository) return makeTemplate(fixture, ofCli);
    return makeRepositoryTemplate(project.root, openRepositoryFiles(suite, definition, project).files, ofCli);
  });
  const harnessCopy = memoize(async () => copyHarness(await selection()));
  const openFixture = (fixture?: string) => {
    const isEmpty = fixture === undefined && !getAgentType(definition).cli;
    return openWorkspace(isEmpty ? undefined : () => template(fixture));
  };
  const context: AgentContext = {
    name,
    root: project.root,
    project: { root: suite.root, suiteDir: suite.dir },
    env:
      project.root === suite.root ? session.env : redirectPaths(session.env, findTop(suite.project), findTop(project)),
    timeout: getTimeout(suite.config, definition),
    signal: session.signal,
    scripted: session.scripted,
    replaying: session.replaying,
    clock: session.clock,
    prices: suite.config.prices,
    editSystem,
    openWorkspace: openFixture,
    copyHarness: async () => (await harnessCopy()).path,
    print: createPrinter(session, suite),
  };
  const start = memoize(() => startAgent(session, suite, definition, context));
  const concurrency = getConcurrencyLimit(definition);

  return {
    definition,
    root: project.root,
    timeout: context.timeout,
    start,
    listTools: async (caseIds) => (await getAgentType(definition).listTools?.(definition, context, caseIds)) ?? [],
    openWorkspace: openFixture,
    // No file shows an edit of the requests, and such an attempt must never be reused for the real agent.
    cacheKey: memoize(
      async () => (editSystem ? 'edited:' : '') + agentCacheKey(suite, { name, definition, project }, session.scripted),
    ),
    describeModels: memoize(async () => describeModels(suite, definition, context, await start())),
    limit: Number.isFinite(concurrency) ? pLimit(concurrency) : (work) => work(),
    async close() {
      // If an agent or a template could not be made, the code that waited for it has already had the error.
      await Promise.allSettled(start.results().map(async (agent) => (await agent).close()));
      await Promise.allSettled(
        [...template.results(), ...harnessCopy.results()].map(async (folder) => (await folder).remove()),
      );
    },
  };
}

async function startAgent(session: Session, suite: Suite, definition: AgentDefinition, context: AgentContext) {
  const type = getAgentType(definition);
  const ofTest = !(session.scripted && definition.script) && session.createAgent?.(definition, context);
  if (ofTest) return ofTest;
  // A service that runs elsewhere cannot be given an address.
  const isUnwatched = !type.callsModel && type.runsAtCommit?.(definition) === false;
  if (isUnwatched && !session.scripted) return type.create(definition, context);
  const { startWatchedAgent } = await import('./watched-agent.ts');
  return startWatchedAgent(type.create, definition, context, configPath(suite.dir));
}

import { posix } from 'node:path';
import type { CodingCli } from '../../agents/coding/cli.ts';
import { codingClis } from '../../agents/registry.ts';
import type { AgentDefinition, Mocks } from '../../core/agent.ts';
import type { Component, HarnessComponents } from '../../core/components.ts';
import type { Environment } from '../../core/environment.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import { indexProjectFiles } from '../../project/files.ts';
import { openHarness } from '../../project/harness.ts';
import { listHarnessComponents } from '../../suite/harness/names.ts';
import { openSandbox } from '../../system/sandbox.ts';
import type { FoundFramework } from './dependencies.ts';
import { findFrameworks, findModelCode, readManifests } from './dependencies.ts';
import { getModuleName, renderUnconnected } from './frameworks.ts';
import { listHookStarters, type Starter, surveyInstructions } from './rule-starters.ts';

/** An agent that a project seems to have. */
export interface DetectedAgent {
  name: string;
  agent: AgentDefinition & { system?: string; mocks?: Mocks };
  /** Its harness files, without those of plugins. A new agent has none, because its system prompt is still to be written. */
  files: string[];
  components: Component[];
  /** The names of its plugins. */
  plugins: string[];
  /** What its harness configures and cannot load. */
  warnings: string[];
  /** Cases about its own rules and hooks. */
  starters?: Starter[];
  /** Its instructions name files or folders of the project. */
  pointsInside?: boolean;
  /** Set for the project's own code. `text` is its `module`, which the user has still to connect. */
  connection?: { title: string; path: string; text: string };
}

export const defaultModel = 'claude-sonnet-5-6';

const noComponents = { components: [], plugins: [], warnings: [] };

async function detectCodingAgent(
  project: ProjectFiles,
  cli: CodingCli,
  keys: Partial<AgentDefinition>,
  env: Environment,
): Promise<DetectedAgent> {
  const { root, suiteDir } = project;
  const { type } = cli;
  const agent = { type, ...keys };
  const { components, plugins, settings, mcpServers, errors, skipped } = listHarnessComponents(
    project,
    agent,
  ) as HarnessComponents;
  // Only starting a server would show whether it works here and in CI, and `init` runs nothing of the project's.
  const mocks = mcpServers.length > 0 && { mocks: Object.fromEntries(mcpServers.map(({ name }) => [name, {}])) };
  const files = openHarness(project, { type }).declared;
  const { starters, pointsInside } = await surveyInstructions(project, cli);
  const context = { name: type, root, project: { root, suiteDir }, env };
  const canConfine = async () => !!(await openSandbox('auto', '/bin/sh', context));
  return {
    name: type,
    // A `model` here would override the harness's, and then a change of model there would not be measured.
    agent: { ...agent, ...mocks },
    files,
    starters: [...starters, ...(await listHookStarters(project, cli, { settings, files }, canConfine))],
    pointsInside,
    components,
    plugins: plugins.map(({ name }) => name),
    warnings: [...errors, ...skipped],
  };
}

function toModuleAgent({ framework, file, folder }: FoundFramework, dir: string): DetectedAgent {
  const path = posix.join(folder, dir, getModuleName(framework));
  const agent = { type: 'module', module: path };
  const connection = { title: framework.title, path, text: renderUnconnected(framework) };
  return { name: framework.id, agent, files: [file], connection, ...noComponents };
}

/**
 * Finds the agents to start a suite with: the project's own code that calls a model, and each coding CLI that it
 * configures. Only a project with neither gets an agent on the Messages API.
 */
export async function detectAgents(root: string, dir: string, env: Environment = {}): Promise<DetectedAgent[]> {
  const project = await indexProjectFiles(root, dir);
  const files = project.paths;
  const found: DetectedAgent[] = [];
  for (const cli of codingClis) {
    const keys = cli.detect(project, found.length === 0);
    if (keys) found.push(await detectCodingAgent(project, cli, keys, env));
  }
  const declared = findFrameworks(readManifests(project));
  const own = declared.length + found.length > 0 ? declared : findModelCode(project);
  found.unshift(...own.map((one) => toModuleAgent(one, dir)));
  if (found.length > 0) return found;

  const prompt = files.find(
    (file) => /(^|\/)(system([-_.]?prompt)?|prompt)\.(md|txt)$/i.test(file) && !/(^|\/)(docs?|tests?)\//.test(file),
  );
  const system = prompt ?? posix.join(dir, 'harness/system.md');
  const agent = { type: 'anthropic', model: defaultModel, system, harness: [system] };
  return [{ name: 'assistant', agent, files: prompt ? [prompt] : [], ...noComponents }];
}

import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { CodingCli } from '../../agents/coding/cli.ts';
import { codingClis, getHarnessGlobs } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Component, HarnessComponents } from '../../core/components.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import { indexProjectFiles } from '../../project/files.ts';
import { findReferencedFiles } from '../../suite/harness/impact.ts';
import { listHarnessComponents } from '../../suite/harness/names.ts';
import { createGlobMatcher } from '../../text/globs.ts';

/** An agent that a project seems to have. */
export interface DetectedAgent {
  name: string;
  agent: AgentDefinition & { system?: string };
  /** Its harness files, without those of plugins. A new agent has none, because its system prompt is still to be written. */
  files: string[];
  components: Component[];
  /** The names of its plugins. */
  plugins: string[];
  /** What its harness configures and cannot load. */
  warnings: string[];
}

export const defaultModel = 'claude-sonnet-5-6';

const noComponents = { components: [], plugins: [], warnings: [] };

function detectCodingAgent(project: ProjectFiles, cli: CodingCli, keys: Partial<AgentDefinition>): DetectedAgent {
  const { root, paths } = project;
  const { type } = cli;
  const bare = { type, ...keys };
  const standard = paths.filter(createGlobMatcher(getHarnessGlobs(bare)));
  const extra = findReferencedFiles(root, standard, paths);
  const agent = extra.length > 0 ? { ...bare, harness: [...getHarnessGlobs(bare), ...extra] } : bare;
  const { components, plugins, settings, errors, skipped } = listHarnessComponents(project, agent) as HarnessComponents;
  // The agent's `model` would override the harness's, and then a change of model there would not be measured.
  const setsModel = settings.some(
    (file) => cli.modelSettings.test(file) && /"model"\s*:/.test(readFileSync(join(root, file), 'utf8')),
  );
  return {
    name: type,
    agent: Object.assign({ type }, !setsModel && { model: defaultModel }, agent),
    files: [...standard, ...extra],
    components,
    plugins: plugins.map(({ name }) => name),
    warnings: [...errors, ...skipped],
  };
}

/** Finds the agents to start a suite with: each coding CLI that the project configures, or else one on the Messages API. */
export async function detectAgents(root: string, dir: string): Promise<DetectedAgent[]> {
  const project = await indexProjectFiles(root, dir);
  const files = project.paths;
  const found: DetectedAgent[] = [];
  for (const cli of codingClis) {
    const keys = cli.detect(project, found.length === 0);
    if (keys) found.push(detectCodingAgent(project, cli, keys));
  }
  if (found.length > 0) return found;

  const prompt = files.find(
    (file) => /(^|\/)(system([-_.]?prompt)?|prompt)\.(md|txt)$/i.test(file) && !/(^|\/)(docs?|tests?)\//.test(file),
  );
  const system = prompt ?? posix.join(dir, 'harness/system.md');
  const agent = { type: 'anthropic', model: defaultModel, system, harness: [system] };
  return [{ name: 'assistant', agent, files: prompt ? [prompt] : [], ...noComponents }];
}

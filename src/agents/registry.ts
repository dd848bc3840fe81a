import type { AgentDefinition } from '../core/agent.ts';
import type { ProjectFiles } from '../core/harness.ts';
import { normalizePath } from '../system/files/paths.ts';
import type { AgentType } from './agent-type.ts';
import { listPluginGlobs } from './coding/components/claude-code.ts';
import { claudeCodeType, opencodeType } from './coding/types.ts';
import { commandType } from './command.ts';
import { httpType } from './http/type.ts';
import { moduleType } from './module.ts';
import { anthropicType, openaiType } from './tool-loop/types.ts';

/** By the `type` that a config gives. */
export const agentTypes: Record<string, AgentType> = {
  anthropic: anthropicType,
  openai: openaiType,
  'claude-code': claudeCodeType,
  opencode: opencodeType,
  module: moduleType,
  command: commandType,
  http: httpType,
};

/** The config reader lets no unknown type through. */
export const getAgentType = ({ type }: AgentDefinition): AgentType => agentTypes[type] as AgentType;

export const getHarnessGlobs = (agent: AgentDefinition): string[] =>
  agent.harness ?? getAgentType(agent).defaultHarness;

/** The files of an agent's plugins are harness too, unless a `!` glob of its own takes them back. */
export function listHarnessGlobs(agent: AgentDefinition, { root, suiteDir }: ProjectFiles): string[] {
  if (!agent.plugins?.length) return getHarnessGlobs(agent);
  return [
    ...listPluginGlobs(root, agent.plugins),
    ...(suiteDir === '.' ? [] : [`!${suiteDir}`]),
    ...getHarnessGlobs(agent),
  ];
}

/** The files that the definition's keys name, by key. */
export function listFileSettings(agent: AgentDefinition): [key: string, file: string][] {
  const keys = [...getAgentType(agent).fileKeys, 'script'];
  return Object.entries(agent).filter(([key]) => keys.includes(key));
}

export const listCommands = (agent: AgentDefinition): string[][] =>
  getAgentType(agent)
    .listCommands?.(agent)
    .filter((command) => command !== undefined) ?? [];

/** Returns the words of a command that look like paths. */
function findPaths(command: string[]): string[] {
  const words = command.map((word) => word.replace(/^--?[\w-]+=/, ''));
  return words.filter((word) => /\/|\.\w+$/.test(word) && !/^-|[\n;:]/.test(word));
}

/** The paths in the project that a definition names. They are harness whatever its globs say, and some may not exist. */
export function listNamedFiles(agent: AgentDefinition): string[] {
  const mentioned = listCommands(agent).flatMap(findPaths);
  const paths = [...listFileSettings(agent).map(([, file]) => file), ...mentioned].map(normalizePath);
  return [...new Set(paths)].filter((path) => !/^(\/|\.\.\/)/.test(path));
}

export const getConcurrencyLimit = (agent: AgentDefinition): number =>
  agent.concurrency ?? getAgentType(agent).defaultConcurrency ?? Number.POSITIVE_INFINITY;

import type { AgentDefinition } from '../core/agent.ts';
import type { HarnessComponents } from '../core/components.ts';
import type { ProjectFiles } from '../core/harness.ts';
import { normalizePath } from '../system/files/paths.ts';
import { isPythonModule, toModuleFile } from '../system/host/runtime.ts';
import type { AgentType } from './agent-type.ts';
import { claudeCode } from './coding/claude-code/cli.ts';
import type { CodingCli } from './coding/cli.ts';
import { codex } from './coding/codex/cli.ts';
import { defineCodingType } from './coding/coding-type.ts';
import { copilot } from './coding/copilot/cli.ts';
import { geminiCli } from './coding/gemini/cli.ts';
import { opencode } from './coding/opencode/cli.ts';
import { commandType } from './command.ts';
import { httpType } from './http/type.ts';
import { moduleType } from './module.ts';
import { anthropicType, openaiType } from './tool-loop/types.ts';

/** In the order in which `init` looks for them. The last one also gets the projects that have only files which several read. */
export const codingClis: CodingCli[] = [claudeCode, codex, geminiCli, copilot, opencode];

/** By the `type` that a config gives. */
export const agentTypes: Record<string, AgentType> = {
  anthropic: anthropicType,
  openai: openaiType,
  ...Object.fromEntries(codingClis.map((cli) => [cli.type, defineCodingType(cli)])),
  module: moduleType,
  command: commandType,
  http: httpType,
};

/** The config reader lets no unknown type through. */
export const getAgentType = ({ type }: AgentDefinition): AgentType => agentTypes[type] as AgentType;

/** `prefix` is the path from the top of the repository to the project root. */
export function getHarnessGlobs(agent: AgentDefinition, prefix = ''): string[] {
  const { defaultHarness, runsCode } = getAgentType(agent);
  if (agent.harness) return agent.harness;
  if (runsCode?.(agent) === false) return [];
  return defaultHarness.map((glob) => (glob === '**' ? prefix.replace(/[^/]+/g, '..') + glob : glob));
}

/** The files of an agent's plugins are harness too, unless a `!` glob of its own takes them back. */
export function listHarnessGlobs(agent: AgentDefinition, { root, suiteDir, prefix }: ProjectFiles): string[] {
  if (!agent.plugins?.length) return getHarnessGlobs(agent, prefix);
  return [
    ...(getAgentType(agent).cli?.listPluginGlobs?.(root, agent.plugins) ?? []),
    ...(suiteDir === '.' ? [] : [`!${suiteDir}`]),
    ...getHarnessGlobs(agent),
  ];
}

/** Lists what an agent's harness defines in the project at `root`. Returns undefined if the agent is no coding CLI. */
export const listComponents = (root: string, agent: AgentDefinition): HarnessComponents | undefined =>
  getAgentType(agent).cli?.listComponents(root, agent);

/** The files that the definition's keys name, by key. */
export function listFileSettings(agent: AgentDefinition): [key: string, file: string][] {
  const keys = [...getAgentType(agent).fileKeys, 'script', 'prompt_file'];
  return Object.entries(agent)
    .filter(([key]) => keys.includes(key))
    .map(([key, value]) => [key, key === 'module' ? toModuleFile(value) : value]);
}

export const listPythonModules = (agent: AgentDefinition): string[] =>
  listFileSettings(agent).flatMap(([key, file]) => (key === 'module' && isPythonModule(file) ? file : []));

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

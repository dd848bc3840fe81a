import { join, posix } from 'node:path';
import type { AgentDefinition, AgentType } from '../../agents/agent-types.ts';
import { projectFiles } from '../../system/files/list.ts';
import { tidyPath } from '../../system/files/paths.ts';
import { isFile } from '../../system/files/read.ts';
import { matcher } from '../../text/globs.ts';

const standardFiles: Partial<Record<AgentType, string[]>> = {
  'claude-code': ['**/CLAUDE.md', '**/AGENTS.md', 'CLAUDE.local.md', '.claude/**', '.mcp.json'],
  opencode: ['**/AGENTS.md', 'CLAUDE.md', 'opencode.json', 'opencode.jsonc', '.opencode/**', '.claude/skills/**'],
};

/** The keys of an agent's definition that name a file of the project. */
export const fileKeys = ['system', 'tools', 'module', 'output_schema', 'script'];

export const harnessGlobs = (agent: AgentDefinition): string[] => agent.harness ?? standardFiles[agent.type] ?? ['**'];

/** The files that a definition names, which are harness whatever its globs say. A command's may not exist. */
export function namedFiles(agent: AgentDefinition): string[] {
  const named = Object.entries(agent).flatMap(([key, file]) => (fileKeys.includes(key) ? [String(file)] : []));
  const words = agent.type === 'command' ? (agent.command ?? []).map((word) => word.replace(/^--?[\w-]+=/, '')) : [];
  const paths = words.filter((word) => /\/|\.\w+$/.test(word) && !/^-|[\n;:]/.test(word));
  return [...new Set([...named, ...paths].map(tidyPath))].filter((path) => !/^(\/|\.\.\/)/.test(path));
}

/** The suite's own records: what is asked, what is expected and what was measured. They are never harness. */
export function isSuiteFile(dir: string, path: string): boolean {
  const prefix = posix.join(tidyPath(dir), '/').replace(/^\.\//, '');
  if (/(^|\/)\.passbar\//.test(path)) return true;
  const records =
    /^(passbar\.yaml$|baseline\.json$|cases\/|(holdouts|calibration|labels)(\/|\.(jsonl?|csv|ya?ml|pub)$))/;
  return path.startsWith(prefix) && records.test(path.slice(prefix.length));
}

export async function harnessFiles(root: string, dir: string, agent: AgentDefinition): Promise<string[]> {
  const matched = (await projectFiles(root)).filter(matcher(harnessGlobs(agent)));
  const named = namedFiles(agent).filter((path) => isFile(join(root, path)));
  return [...new Set([...matched, ...named])].filter((path) => !isSuiteFile(dir, path)).sort();
}

import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { matcher } from '../gate/globs.ts';
import { gitPaths } from '../git/git.ts';
import { filesUnder, isFile, isFolder } from './files.ts';
import { tidyPath } from './paths.ts';
import type { AgentDefinition, AgentType } from './schema/agents.ts';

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

/** What git tracks or would track. Outside git, every file but those in node_modules, .git and .passbar. */
export async function projectFiles(root: string): Promise<string[]> {
  const listed = await gitPaths(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).catch(() => []);
  if (listed.length === 0) return filesUnder(root, '.');
  return [...new Set(listed)]
    .flatMap((path) => {
      // git also lists files deleted since the last commit, and a submodule as one entry.
      if (!isFolder(join(root, posix.dirname(path)))) return [];
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      return stats?.isDirectory() ? filesUnder(root, path) : stats ? [path] : [];
    })
    .sort();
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

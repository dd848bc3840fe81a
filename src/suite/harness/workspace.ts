import { realpath } from 'node:fs/promises';
import { posix, relative, resolve, sep } from 'node:path';
import type { AgentDefinition } from '../../agents/agent-types.ts';
import type { AgentContext } from '../../core/agent.ts';
import { projectFiles } from '../../system/files/list.ts';
import { isWithin } from '../../system/files/paths.ts';
import type { WorkspaceHarness } from '../../system/workspace/workspace.ts';
import { matcher } from '../../text/globs.ts';
import { harnessFiles, harnessGlobs, isSuiteFile } from './globs.ts';

const inProject = (root: string, path: string) => relative(root, resolve(root, path)).replaceAll(sep, '/') || '.';

/** The path, and each folder above it short of the project root. */
const lineage = (path: string): string[] => (/^[./]$/.test(path) ? [] : [path, ...lineage(posix.dirname(path))]);

export async function workspaceHarness(
  definition: AgentDefinition,
  { root, project }: Pick<AgentContext, 'root' | 'project'>,
): Promise<WorkspaceHarness | undefined> {
  if (definition.type !== 'claude-code' && definition.type !== 'opencode') return undefined;
  const roots = await Promise.all([root, project.root].map((folder) => realpath(folder)));
  const configs = (await projectFiles(root)).filter((file) => posix.basename(file) === 'passbar.yaml');
  const suites = [inProject(root, project.suiteDir), ...configs.map(posix.dirname)];
  const withheld = new Set(project.withheld?.map((path) => inProject(project.root, path)));
  const script = definition.script && inProject(root, definition.script);
  const isRecord = (path: string) => suites.some((dir) => isSuiteFile(dir, path));
  // A case may read CLAUDE.md as an input, and it is still the harness.
  const isStandard = matcher(harnessGlobs({ type: definition.type }).map((glob) => glob.replace('**/', '')));

  function admits(realPath: string, fixture?: string): boolean {
    const own = fixture !== undefined && isWithin(fixture, realPath);
    const base = roots.find((folder) => isWithin(folder, realPath));
    // Only a hold-out's fixture, once unsealed, lies outside the project.
    if (!base) return own;
    const path = inProject(base, realPath);
    if (path === script || path.split('/').includes('.git')) return false;
    const holders = suites.filter((dir) => lineage(path).includes(dir));
    if (own) {
      // A fixture may lie inside a suite's folder, even among its plain hold-outs, or hold that whole folder.
      if (holders.some((dir) => isWithin(fixture, resolve(base, dir)))) return false;
      return !isRecord(path) || isRecord(`${posix.dirname(inProject(base, fixture))}/`);
    }
    if (holders.length > 0 || isRecord(path)) return false;
    return isStandard(path) || !lineage(path).some((entry) => withheld.has(entry));
  }

  return { root, files: await harnessFiles(root, project.suiteDir, definition), admits };
}

import { realpathSync } from 'node:fs';
import { posix, relative, resolve, sep } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Harness, ProjectFiles } from '../../core/harness.ts';
import type { Suite } from '../../core/suite.ts';
import { isWithin } from '../../system/files/paths.ts';
import type { WorkspaceHarness } from '../../system/workspace/workspace.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { isSuiteFile } from './project-files.ts';

const toProjectPath = (root: string, path: string) => relative(root, resolve(root, path)).replaceAll(sep, '/') || '.';

/** Returns the path and each folder above it, except the project root. */
const withParents = (path: string): string[] =>
  /^[./]$/.test(path) ? [] : [path, ...withParents(posix.dirname(path))];

/** Lists the files that no agent may read, wherever in the project they are. */
const listWithheldFiles = ({ cases, config }: Suite): string[] => [
  ...cases.flatMap(({ files, workspace }) => [...files, ...(workspace ? [workspace] : [])]),
  ...[...Object.values(config.agents), config.judge].flatMap((agent) => agent?.script ?? []),
];

/** Selects the harness files that go into a coding CLI's workspace. The expected answers must stay out. */
export function selectWorkspaceFiles(
  suite: Suite,
  { root, paths }: ProjectFiles,
  definition: AgentDefinition,
  harness: Harness,
): WorkspaceHarness {
  const roots = [root, suite.root].map((folder) => realpathSync.native(folder));
  const configs = paths.filter((file) => posix.basename(file) === 'passbar.yaml');
  const suites = [toProjectPath(root, suite.dir), ...configs.map(posix.dirname)];
  const withheld = new Set(listWithheldFiles(suite).map((path) => toProjectPath(suite.root, path)));
  const script = definition.script && toProjectPath(root, definition.script);
  const isRecord = (path: string) => suites.some((dir) => isSuiteFile(dir, path));
  // A case may read CLAUDE.md as an input, and it is still the harness.
  const isStandard = createGlobMatcher(getAgentType(definition).defaultHarness.map((glob) => glob.replace('**/', '')));

  function admits(realPath: string, fixture?: string): boolean {
    const own = fixture !== undefined && isWithin(fixture, realPath);
    const base = roots.find((folder) => isWithin(folder, realPath));
    // Only a hold-out's fixture, once unsealed, lies outside the project.
    if (!base) return own;
    const path = toProjectPath(base, realPath);
    if (path === script || path.split('/').includes('.git')) return false;
    const containing = suites.filter((dir) => withParents(path).includes(dir));
    if (own) {
      // A fixture may lie inside a suite's folder, even among its plain hold-outs, or contain that whole folder.
      if (containing.some((dir) => isWithin(fixture, resolve(base, dir)))) return false;
      return !isRecord(path) || isRecord(`${posix.dirname(toProjectPath(base, fixture))}/`);
    }
    if (containing.length > 0 || isRecord(path)) return false;
    return isStandard(path) || !withParents(path).some((entry) => withheld.has(entry));
  }

  return { root, files: harness.declared, admits };
}

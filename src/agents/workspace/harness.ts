import { realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { harnessFiles, isSuiteFile, projectFiles } from '../../suite/harness.ts';
import type { AgentDefinition } from '../../suite/schema/agents.ts';
import type { AgentContext } from '../agent.ts';
import { isWithin } from './copy.ts';

/** What a coding CLI's workspace holds beside the case's fixture. */
export interface WorkspaceHarness {
  root: string;
  files: string[];
  /** May this file be copied in? `fixture` is given for a file that was reached through the case's own fixture. */
  admits(realPath: string, fixture?: string): boolean;
}

export async function workspaceHarness(
  definition: AgentDefinition,
  context: AgentContext,
): Promise<WorkspaceHarness | undefined> {
  if (definition.type !== 'claude-code' && definition.type !== 'opencode') return undefined;
  const { suiteDir } = context.project;
  const roots = await Promise.all([context.root, context.project.root].map((root) => realpath(root)));
  const configs = (await projectFiles(context.root)).filter((file) => basename(file) === 'passbar.yaml');
  const suites = [suiteDir, ...configs.map(dirname)];
  // A suite at the project root shares its folder with the harness.
  const withheld = suites.flatMap((dir) => (dir === '.' ? ['fixtures', 'rubrics', 'scripts'] : dir));
  if (definition.script) withheld.push(definition.script);

  const admits = (realPath: string, fixture?: string) => {
    const own = fixture !== undefined && isWithin(fixture, realPath);
    const root = roots.find((folder) => isWithin(folder, realPath));
    // A hold-out's fixture is unsealed outside the project.
    if (!root) return own;
    const path = relative(root, realPath).replaceAll(sep, '/');
    if (path.split('/').includes('.git')) return false;
    const kept = withheld.map((entry) => join(root, entry)).filter((entry) => isWithin(entry, realPath));
    if (own && kept.length > 0 && kept.every((entry) => !isWithin(fixture, entry))) {
      return (
        !suites.some((dir) => isSuiteFile(dir, path)) || isWithin(join(root, suiteDir, 'holdouts'), dirname(fixture))
      );
    }
    return kept.length === 0 && !suites.some((dir) => isSuiteFile(dir, path));
  };
  return { root: context.root, files: await harnessFiles(context.root, suiteDir, definition), admits };
}

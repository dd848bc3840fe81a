import { realpathSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { getAgentType, listComponents } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import type { Suite } from '../../core/suite.ts';
import { findDeclared, openHarness } from '../../project/harness.ts';
import { findReferences } from '../../project/references.ts';
import { isWithin, toProjectPath } from '../../system/files/paths.ts';
import type { WorkspaceHarness } from '../../system/workspace/workspace.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { findAnswerKeys, withParents } from './answer-keys.ts';

/** When the project root is a plugin, this file lists the plugin's servers and not the project's. */
export const isPluginsOwn = ({ root }: ProjectFiles, definition: AgentDefinition, file: string): boolean =>
  file === '.mcp.json' &&
  !!definition.plugins &&
  !!listComponents(root, definition)?.plugins.some(({ folder }) => folder === '.');

/** Selects the harness files that go into a coding CLI's workspace. The expected answers must stay out. */
export function selectWorkspaceFiles(
  suite: Suite,
  project: ProjectFiles,
  definition: AgentDefinition,
): WorkspaceHarness {
  const { root } = project;
  const { suites, isRecord, isAnswerKey } = findAnswerKeys(suite, project, definition);
  const roots = [root, suite.root].map((folder) => realpathSync.native(folder));
  const script = definition.script && toProjectPath(root, definition.script);

  const { plugins, harness } = definition;
  // Beside `plugins`, a leading `!` glob takes back some of their files, and does not start from every file.
  const firstOwn = harness?.findIndex((glob) => !glob.startsWith('!')) ?? 0;
  const { defaultHarness } = getAgentType(definition);
  const globs = firstOwn < 0 ? [] : (harness?.slice(firstOwn) ?? defaultHarness);
  // The programs that a plugin's servers start are the plugin's too.
  const ownGlobs =
    globs.length > 0 && isPluginsOwn(project, definition, '.mcp.json') ? [...globs, '!.mcp.json'] : globs;
  const withoutPlugins = plugins ? { ...definition, plugins: [], harness: ownGlobs } : definition;
  const files = openHarness(project, withoutPlugins).declared;

  // A case may read CLAUDE.md, or a guide that it names, as an input. It is still the harness.
  const isStandard = createGlobMatcher(defaultHarness.map((glob) => glob.replace('**/', '')));
  const named = findReferences(root, files.filter(isStandard));
  const { matchesGlobs } = findDeclared(project, withoutPlugins);
  const mentioned = files.filter((file) => named.get(file) === 'file' && !matchesGlobs(file));
  const ofCases = new Set(
    suite.cases
      .flatMap((each) => [...each.files, each.workspace ?? '.'])
      .map((path) => toProjectPath(suite.root, path)),
  );

  function admits(realPath: string, fixture?: string): boolean {
    const own = fixture !== undefined && isWithin(fixture, realPath);
    const base = roots.find((folder) => isWithin(folder, realPath));
    // Only a hold-out's fixture, once unsealed, lies outside the project.
    if (!base) return own;
    const path = toProjectPath(base, realPath);
    if (path === script || path.split('/').includes('.git')) return false;
    if (own) {
      // A fixture may lie inside a suite's folder, even among its plain hold-outs, or contain that whole folder.
      if (withParents(path).some((dir) => suites.has(dir) && isWithin(fixture, resolve(base, dir)))) return false;
      return !isRecord(path) || isRecord(`${posix.dirname(toProjectPath(base, fixture))}/`);
    }
    if (isAnswerKey(path)) return false;
    return isStandard(path) || named.has(path) || !withParents(path).some((entry) => ofCases.has(entry));
  }

  return { root, files, mentioned, pluginFiles: plugins ? openHarness(project, definition).declared : [], admits };
}

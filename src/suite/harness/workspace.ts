import { realpathSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { getAgentType, listComponents } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import { listDefinitions, type Suite } from '../../core/suite.ts';
import { isSuiteFile } from '../../project/files.ts';
import { openHarness } from '../../project/harness.ts';
import { isWithin, listAncestors, toProjectPath } from '../../system/files/paths.ts';
import type { WorkspaceHarness } from '../../system/workspace/workspace.ts';
import { createGlobMatcher } from '../../text/globs.ts';

/** Returns the path and each folder above it, except the project root. */
const withParents = (path: string): string[] => listAncestors(path).slice(0, -1);

/** Lists the files that no agent may read, wherever in the project they are. */
const listWithheldFiles = ({ cases, config }: Suite): string[] => [
  ...cases.flatMap(({ files, workspace }) => [...files, ...(workspace ? [workspace] : [])]),
  ...listDefinitions(config).flatMap((agent) => agent.script ?? []),
];

/** These files are the cases or the results of skill-creator, `claude plugin eval` or promptfoo. */
const evalFile = /(^|\/)(evals\.json|(trigger[-_]evals?|eval[-_]set)\.json|promptfooconfig[^/]*)$/;

/** Each of these patterns captures a folder in which everything belongs to such a tool. */
const evalFolders = [
  /^((?:.*\/)?evals)\/(?:evals\.json|promptfooconfig[^/]*|.+\/(?:prompt\.md|case\.yaml))$/,
  /^(.+)\/(?:case\.yaml|eval_metadata\.json)$/,
];

/** Other tools keep their cases beside the skills that they test, with the expected answers in them. */
function createAnswerKeyMatcher(paths: string[]): (path: string) => boolean {
  const folders = new Set(
    paths.flatMap((path) => {
      const folder = posix.dirname(path);
      if (path.endsWith('SKILL.md')) return posix.join(folder, 'evals');
      if (path.endsWith('/prompt.md') && paths.some((other) => other.startsWith(`${folder}/graders/`))) return folder;
      return evalFolders.flatMap((pattern) => pattern.exec(path)?.[1] ?? []);
    }),
  );
  // A skill may itself be named `evals`, or have a `case.yaml` of its own.
  for (const path of paths) if (path.endsWith('/SKILL.md')) folders.delete(posix.dirname(path));
  return (path) => evalFile.test(path) || withParents(path).some((entry) => folders.has(entry));
}

/** Selects the harness files that go into a coding CLI's workspace. The expected answers must stay out. */
export function selectWorkspaceFiles(
  suite: Suite,
  project: ProjectFiles,
  definition: AgentDefinition,
): WorkspaceHarness {
  const { root, paths } = project;
  const isAnswerKey = createAnswerKeyMatcher(paths);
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
    if (containing.length > 0 || isRecord(path) || isAnswerKey(path)) return false;
    return isStandard(path) || !withParents(path).some((entry) => withheld.has(entry));
  }

  const { plugins, harness } = definition;
  // Beside `plugins`, a leading `!` glob takes back some of their files, and does not start from every file.
  const firstOwn = harness?.findIndex((glob) => !glob.startsWith('!')) ?? 0;
  const withoutPlugins = plugins
    ? { ...definition, plugins: [], harness: firstOwn < 0 ? [] : harness?.slice(firstOwn) }
    : definition;
  // When the project root is a plugin, this file lists the plugin's servers and not the project's.
  const isPlugins = (file: string) =>
    file === '.mcp.json' && listComponents(root, definition)?.plugins.some(({ folder }) => folder === '.');
  const files = openHarness(project, withoutPlugins).declared.filter((file) => !(plugins && isPlugins(file)));
  return { root, files, pluginFiles: plugins ? openHarness(project, definition).declared : [], admits };
}

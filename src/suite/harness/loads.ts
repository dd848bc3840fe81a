import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import type { Problem } from '../../core/errors.ts';
import type { Change, ProjectFiles } from '../../core/harness.ts';
import { findCommandFiles } from '../../system/imports/commands.ts';
import { createImportWalker } from '../../system/imports/follow.ts';
import { type EarlierFiles, openRepository } from './repository.ts';

/** This says how an agent's code is started. */
export interface Program {
  entries: string[];
  commands: string[][];
  /** Lists more entries, for when the imports do not show all that the code loads. */
  listOtherEntries(): string[];
  /** If set, the files that say what is installed count only if the code imports a package. */
  mayNeedNoPackages?: boolean;
}

export interface Loads {
  files: string[];
  /** Lists the tracked files that decide what is loaded, such as a tsconfig.json or a lockfile. */
  listSettings(): string[];
  unfollowed: Problem[];
  /** Says whether the path decides what is loaded: as a module, as a setting, or by not existing. */
  includes(path: string): boolean;
}

/** These files say which packages are installed, for code in their folder or below it. */
const dependencyFile = new RegExp(
  `(?:^|/)(?:${[
    /[\w.-]+\.(?:lockb?|lockfile)|[\w.-]+[.-]lock\.(?:json|yaml|toml)|pylock[\w.-]*\.toml|npm-shrinkwrap\.json/,
    /package\.json|pnpm-workspace\.yaml|deno\.jsonc?|\.pnp\.[cm]?js|patches\/[^/]+\.patch/,
    /(?:requirements\/)?[\w.-]*(?:requirements|constraints)[\w.-]*\.(?:txt|in)|requirements\/[\w.-]+\.txt/,
    /pyproject\.toml|setup\.(?:py|cfg)|Pipfile|environment\.ya?ml|conda-lock\.yml/,
    /go\.(?:mod|sum|work|work\.sum)|Cargo\.toml|Gemfile|composer\.json|pom\.xml|build\.gradle(?:\.kts)?|Package\.resolved/,
  ]
    .map(({ source }) => source)
    .join('|')})$`,
);

const dependencyFiles = new WeakMap<ProjectFiles, string[]>();

function listDependencyFiles(project: ProjectFiles): string[] {
  const files =
    dependencyFiles.get(project) ?? [...project.paths, ...project.outside].filter((path) => dependencyFile.test(path));
  dependencyFiles.set(project, files);
  return files;
}

function collectFolders(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }
  return folders;
}

/** Finds what a program loads now, or with some files as they were at a base commit. */
export function findLoads(project: ProjectFiles, program: Program, earlier?: EarlierFiles, deleted?: string[]): Loads {
  const { repository, root, consulted, toProjectPath } = openRepository(project, earlier, deleted);
  const locate = (path: string) => join(root, path);
  const walk = createImportWalker(repository, root);
  const started = program.commands.flatMap((command) => findCommandFiles(repository, command, [root]));
  const code = walk([...program.entries.map(locate), ...started]);
  if (!code.isComplete()) walk(program.listOtherEntries().map(locate));

  const needsPackages = !program.mayNeedNoPackages || program.commands.length > 0 || code.importsPackages;
  const codeFolders = collectFolders([locate('any'), ...code.files]);
  const paths = new Set([...consulted, ...code.files].map(toProjectPath));
  // Git names a link to a folder, or a submodule, and not the files in it.
  const folders = new Set([...collectFolders(consulted)].map(toProjectPath));
  return {
    files: [...code.files].map(toProjectPath),
    listSettings: () => [
      ...[...consulted].filter(repository.tracks).map(toProjectPath),
      ...listDependencyFiles(project),
    ],
    unfollowed: code.unfollowed.map(({ file, line, reason }) => ({
      file: toProjectPath(file),
      line,
      message: `This import cannot be followed: ${reason}. A change to what it loads may run no case.`,
      fix: 'List those files under `harness` (or `verify.files`), and add the comment `passbar-ignore` to this line.',
    })),
    includes(path) {
      const at = path.search(dependencyFile);
      if (at < 0) return paths.has(path) || folders.has(path);
      return needsPackages && (paths.has(path) || codeFolders.has(locate(path.slice(0, at))));
    },
  };
}

/** Finds what the program loaded before a change. Of the base commit, it reads only the changed files that it needs. */
export async function findEarlierLoads(
  project: ProjectFiles,
  program: Program,
  now: Loads,
  change: Change,
): Promise<Loads> {
  const { repository, root } = openRepository(project);
  const deleted = change.changed.filter((path) => !repository.find(join(root, path)));
  const earlier: EarlierFiles = new Map();
  // A package is found by the name in its package.json, so any that changed may have been the one.
  let wanted = change.changed.filter((path) => /(^|\/)package\.json$/.test(path));
  let loads = deleted.length > 0 ? findLoads(project, program, earlier, deleted) : now;
  for (;;) {
    wanted = [...new Set([...wanted, ...change.changed.filter(loads.includes)])].filter((path) => !earlier.has(path));
    if (wanted.length === 0) return loads;
    // A file that cannot be read is one that the agent loads now, so it runs the cases anyway.
    const read = async (path: string) => earlier.set(path, await change.read(path).catch(() => undefined));
    await pLimit(8).map(wanted, read);
    loads = findLoads(project, program, earlier, deleted);
  }
}

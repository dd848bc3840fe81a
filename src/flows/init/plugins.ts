import { posix } from 'node:path';

/** Plugins in these folders are not the project's product, or the CLI loads them already. */
const elsewhere =
  /(^|\/)(\.(?!claude-plugin\/)[^/]+|tests?|__tests__|fixtures|examples?|templates?|docs|evals|vendor)\//;

const isBelow = (folder: string, path: string) => folder === '.' || `${path}/`.startsWith(`${folder}/`);

/** Finds the entries for `plugins`: marketplaces, plugins, and folders of skills that belong to neither. */
export function findPluginEntries(paths: string[]): string[] {
  const own = paths.filter((path) => !elsewhere.test(path));
  const listParents = (pattern: RegExp) =>
    own.filter((path) => pattern.test(path)).map((path) => posix.dirname(posix.dirname(path)));
  const entries: string[] = [];
  for (const pattern of [/(^|\/)\.claude-plugin\/marketplace\.json$/, /(^|\/)\.claude-plugin\/plugin\.json$/]) {
    entries.push(...listParents(pattern).filter((folder) => !entries.some((entry) => isBelow(entry, folder))));
  }
  const bare = listParents(/(^|\/)SKILL\.md$/).filter((folder) => !entries.some((entry) => isBelow(entry, folder)));
  return [...new Set([...entries, ...bare])];
}

import { posix } from 'node:path';
import type { Plugin } from '../../../core/components.ts';
import { normalizePath } from '../../../system/files/paths.ts';
import { toMapping } from '../../../text/values.ts';
import type { HarnessReader } from '../components/reader.ts';
import { toStrings } from '../components/reader.ts';

export const manifestFile = '.claude-plugin/plugin.json';
const marketplaceFile = '.claude-plugin/marketplace.json';

/** The keys with which a marketplace's entry can do the work of a manifest. */
const componentKeys = ['skills', 'commands', 'agents', 'hooks', 'mcpServers', 'lspServers', 'outputStyles'];

/** A folder with one of these is a plugin even without a manifest. */
const standardParts = ['skills', 'commands', 'agents', 'hooks/hooks.json', '.mcp.json', 'SKILL.md'];

/** The project root has another name in every checkout, so its name cannot be used. */
const nameAfter = (folder: string) => (folder === '.' ? 'plugin' : posix.basename(folder).replace(/\s/g, '-'));

export const listSkillFolders = (reader: HarnessReader, folder: string): string[] =>
  reader.listFolder(folder).filter((child) => reader.isFile(`${child}/SKILL.md`));

function readPlugin(reader: HarnessReader, folder: string, entry: Record<string, unknown>): Plugin {
  const own = reader.readSettings(posix.join(folder, manifestFile));
  const name = toStrings([own?.name, entry.name])[0] ?? nameAfter(folder);
  const added = componentKeys.filter((key) => key in entry && !(own && key in own));
  const manifest = { ...(own ?? { name }), ...Object.fromEntries(added.map((key) => [key, entry[key]])) };
  return { name, folder, manifest: own && added.length === 0 ? undefined : manifest, omitted: [] };
}

function readMarketplace(reader: HarnessReader, folder: string): Plugin[] {
  const file = posix.join(folder, marketplaceFile);
  const marketplace = reader.readSettings(file) ?? {};
  const [pluginRoot = '.'] = toStrings(toMapping(marketplace.metadata).pluginRoot);
  return [marketplace.plugins ?? []].flat().flatMap((item) => {
    const entry = toMapping(item);
    const { name, source } = entry;
    if (typeof source !== 'string') {
      reader.found.skipped.push(`The plugin ${name} of ${file} is not in this repository, so it is not loaded.`);
      return [];
    }
    const path = normalizePath(posix.join(folder, source.startsWith('.') ? '' : pluginRoot, source));
    if (!reader.isFolder(path)) {
      reader.found.errors.push(`The plugin ${name} of ${file} has no folder ${path}.`);
      return [];
    }
    const plugin = readPlugin(reader, path, entry);
    // Several entries can share the marketplace's own folder. Each of them then has only the skills that it lists.
    const listed = toStrings(entry.skills).map((skill) => normalizePath(posix.join(path, skill)));
    if (path !== folder || listed.length === 0) return plugin;
    const others = listSkillFolders(reader, posix.join(path, 'skills'));
    return {
      ...plugin,
      omitted: others.filter((skill) => ![skill, posix.dirname(skill)].some((one) => listed.includes(one))),
    };
  });
}

function readEntry(reader: HarnessReader, folder: string): Plugin[] {
  const has = (part: string) => reader.isFile(posix.join(folder, part)) || reader.isFolder(posix.join(folder, part));
  if (has(marketplaceFile)) {
    const listed = readMarketplace(reader, folder);
    const isUnlisted = has(manifestFile) && !listed.some((plugin) => plugin.folder === folder);
    return isUnlisted ? [readPlugin(reader, folder, {}), ...listed] : listed;
  }
  if (has(manifestFile)) return [readPlugin(reader, folder, {})];
  if (listSkillFolders(reader, folder).length > 0) return [readPlugin(reader, folder, { skills: ['./'] })];
  if (standardParts.some(has)) return [readPlugin(reader, folder, {})];
  reader.found.errors.push(`\`plugins\` names ${folder}, which has no plugin, marketplace or skill.`);
  return [];
}

/** Each entry of `plugins` is a plugin's folder, a marketplace, or a folder of skills. */
export function findPlugins(reader: HarnessReader, entries: string[]): Plugin[] {
  const byName = new Map<string, Plugin>();
  for (const plugin of entries.flatMap((entry) => readEntry(reader, normalizePath(entry)))) {
    const other = byName.get(plugin.name);
    if (!other) byName.set(plugin.name, plugin);
    else if (other.folder !== plugin.folder) {
      reader.found.errors.push(`The plugins in ${other.folder} and ${plugin.folder} are both named ${plugin.name}.`);
    }
  }
  return [...byName.values()];
}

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

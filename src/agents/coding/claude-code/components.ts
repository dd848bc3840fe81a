import { posix } from 'node:path';
import type { HarnessComponents, McpServer, Plugin } from '../../../core/components.ts';
import { normalizePath } from '../../../system/files/paths.ts';
import { isMapping, toMapping } from '../../../text/values.ts';
import type { FileFilter } from '../components/reader.ts';
import { HarnessReader, toStrings } from '../components/reader.ts';
import { findPlugins, listSkillFolders, manifestFile } from './plugins.ts';

const joinName = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(':');

/** A component answers to its name with and without the plugin's, and to the name in its front matter. */
const listNames = (plugin: string | undefined, ...names: (string | undefined)[]) =>
  toStrings(names).flatMap((name) => [joinName(plugin, name), name]);

function addSkill(reader: HarnessReader, folder: string, plugin?: Plugin) {
  reader.addComponent({ kind: 'skill', file: posix.join(folder, 'SKILL.md'), plugin: plugin?.name }, (declared) =>
    listNames(plugin?.name, folder === plugin?.folder ? (declared ?? plugin.name) : posix.basename(folder), declared),
  );
}

/** Lists the Markdown files at a path. A file in a subfolder has the subfolders in its name. */
const listMarkdown = (reader: HarnessReader, path: string) =>
  reader
    .listFiles(path)
    .filter((file) => file.endsWith('.md'))
    .map((file) => ({
      file,
      folders: file === path ? [] : posix.relative(path, file).split('/').slice(0, -1),
      stem: posix.basename(file, '.md'),
    }));

function addCommands(reader: HarnessReader, path: string, plugin?: string) {
  const files = listMarkdown(reader, path);
  const skills = files.filter(({ stem }) => stem === 'SKILL').map(({ file }) => posix.dirname(file));
  for (const { file, folders, stem } of files) {
    const isSkill = stem === 'SKILL';
    if (!isSkill && skills.some((folder) => file.startsWith(`${folder}/`))) continue;
    const name = isSkill ? joinName(...folders) || posix.basename(posix.dirname(file)) : joinName(...folders, stem);
    reader.addComponent({ kind: isSkill ? 'skill' : 'command', file, plugin }, () => listNames(plugin, name));
  }
}

function addSubagents(reader: HarnessReader, path: string, plugin?: string) {
  for (const { file, folders, stem } of listMarkdown(reader, path)) {
    // Outside a plugin, a file with no front matter is a document that the subagents may read.
    if (!plugin && !reader.readText(file).startsWith('---')) continue;
    reader.addComponent({ kind: 'subagent', file, plugin }, (name = stem) => [
      plugin && joinName(plugin, ...folders, name),
      name,
    ]);
  }
}

function addServers(reader: HarnessReader, file: string, servers: unknown, plugin?: string) {
  for (const [name, config] of Object.entries(toMapping(servers))) {
    const fullName = plugin ? joinName('plugin', plugin, name) : name;
    reader.found.mcpServers.push({ name: fullName, aliases: [name], file, plugin, config: toMapping(config) });
  }
}

function addPlugin(reader: HarnessReader, plugin: Plugin) {
  const { name, folder, omitted } = plugin;
  const at = (path: string) => normalizePath(posix.join(folder, path));
  const manifest = plugin.manifest ?? reader.readSettings(at(manifestFile)) ?? {};

  // A manifest's skills are added to those of the standard folder. Its commands and subagents replace the standard ones.
  const skills = ['skills', ...toStrings(manifest.skills)]
    .map(at)
    .flatMap((path) => (reader.isFile(posix.join(path, 'SKILL.md')) ? path : listSkillFolders(reader, path)))
    .filter((skill) => !omitted.includes(skill));
  if (skills.length === 0 && reader.isFile(at('SKILL.md'))) skills.push(folder);
  for (const skill of skills) addSkill(reader, skill, plugin);
  for (const path of toStrings(manifest.agents ?? 'agents')) addSubagents(reader, at(path), name);
  for (const path of toStrings(manifest.commands ?? 'commands')) addCommands(reader, at(path), name);
  for (const [command, entry] of Object.entries(toMapping(manifest.commands))) {
    const [file = at(manifestFile)] = toStrings(toMapping(entry).source).map(at);
    if (reader.isFile(file))
      reader.addComponent({ kind: 'command', file, plugin: name }, () => listNames(name, command));
  }

  for (const path of ['hooks/hooks.json', 'settings.json', ...toStrings(manifest.hooks)]) reader.readSettings(at(path));
  for (const source of new Set(
    ['.mcp.json', manifest.mcpServers ?? []].flat().map((one) => (typeof one === 'string' ? at(one) : one)),
  )) {
    if (isMapping(source)) addServers(reader, at(manifestFile), source, name);
    else if (!`${source}`.endsWith('.json')) reader.found.skipped.push(`The MCP bundle ${source} is not loaded.`);
    else {
      const servers = reader.readSettings(`${source}`);
      addServers(reader, `${source}`, servers?.mcpServers ?? servers, name);
    }
  }
}

function addProjectServers(reader: HarnessReader) {
  addServers(reader, '.mcp.json', reader.readSettings('.mcp.json')?.mcpServers);
}

export function listProjectServers(root: string): McpServer[] {
  const reader = new HarnessReader(root);
  addProjectServers(reader);
  return reader.found.mcpServers;
}

/** Lists what Claude Code should load from the project at `root`, and from the entries of the agent's `plugins`. */
export function listClaudeCodeComponents(
  root: string,
  entries: string[] = [],
  includes?: FileFilter,
): HarnessComponents {
  const reader = new HarnessReader(root, includes);
  const { found } = reader;
  for (const folder of listSkillFolders(reader, '.claude/skills')) addSkill(reader, folder);
  addSubagents(reader, '.claude/agents');
  addCommands(reader, '.claude/commands');
  found.plugins = findPlugins(reader, entries);
  for (const plugin of found.plugins) addPlugin(reader, plugin);
  // When the project root is a plugin, this file is the plugin's own.
  if (!found.settings.includes('.mcp.json')) addProjectServers(reader);

  const settings = reader.readSettings('.claude/settings.json');
  for (const [id, enabled] of Object.entries(toMapping(settings?.enabledPlugins))) {
    if (!enabled || found.plugins.some(({ name }) => id.startsWith(`${name}@`))) continue;
    found.skipped.push(
      `.claude/settings.json enables the plugin ${id}, which is not under \`plugins\`, so it is not loaded.`,
    );
  }
  return { ...found, errors: [...new Set(found.errors)] };
}

/** The parts of a repository that describe it to people. They are not harness when the whole repository is a plugin. */
const repositoryFiles = ['.github', '.gitignore', '{,docs/}CODEOWNERS', '{README,LICENSE,CHANGELOG,CONTRIBUTING}*'];

/** A plugin is installed as a whole folder, and its hooks and skills can read any file of it. */
export function listPluginGlobs(root: string, entries: string[] = []): string[] {
  const reader = new HarnessReader(root);
  const paths = entries.map(normalizePath).flatMap((entry) => {
    const folders = findPlugins(reader, [entry]).map(({ folder }) => folder);
    // A change that deletes all of an entry's plugins must still count as a change of the harness.
    return folders.length > 0 ? [posix.join(entry, '.claude-plugin'), ...folders] : entry;
  });
  const whole = paths.includes('.') ? ['**', ...repositoryFiles.map((glob) => `!${glob}`)] : [];
  return [...whole, ...paths.filter((path) => path !== '.').map((path) => path.replace(/[()[\]{}*?!+@]/g, '\\$&'))];
}

import type { HarnessComponents } from '../../../core/components.ts';
import { toMapping } from '../../../text/values.ts';
import type { FileFilter } from '../components/reader.ts';
import { HarnessReader, isScript } from '../components/reader.ts';

export const opencodeConfigFiles = ['', '.opencode/'].flatMap((folder) => [
  `${folder}opencode.json`,
  `${folder}opencode.jsonc`,
]);

const skillFolders = ['.opencode/skill', '.opencode/skills', '.claude/skills', '.agents/skills'];

/** Lists what OpenCode should load from the project at `root`. */
export function listOpencodeComponents(root: string, includes?: FileFilter): HarnessComponents {
  const reader = new HarnessReader(root, includes);
  const { found } = reader;
  reader.addSkills(skillFolders, { cli: 'OpenCode', own: '.opencode/', needs: ['name'] });
  const configs = opencodeConfigFiles.map((file) => ({ file, config: reader.readSettings(file, { comments: true }) }));
  for (const [kind, key] of [
    ['subagent', 'agent'],
    ['command', 'command'],
  ] as const) {
    for (const folder of [`.opencode/${key}`, `.opencode/${key}s`]) {
      for (const file of reader.listFiles(folder).filter((path) => path.endsWith('.md'))) {
        reader.addComponent({ kind, file }, (declared) => [declared ?? file.slice(folder.length + 1, -'.md'.length)]);
      }
    }
    for (const { file, config } of configs) {
      for (const [name, entry] of Object.entries(toMapping(config?.[key]))) {
        found.components.push({ kind, name, aliases: [], file, files: [], frontMatter: toMapping(entry), body: '' });
      }
    }
  }
  for (const { file, config } of configs) {
    for (const [name, server] of Object.entries(toMapping(config?.mcp))) {
      found.mcpServers.push({ name, aliases: [], file, config: toMapping(server) });
    }
  }
  found.settings.push(
    ...['.opencode/plugin', '.opencode/plugins']
      .flatMap(reader.listFolder, reader)
      .filter(isScript)
      .filter(reader.isFile),
  );
  return found;
}

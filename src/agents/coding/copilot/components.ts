import { posix } from 'node:path';
import type { HarnessComponents } from '../../../core/components.ts';
import { toMapping } from '../../../text/values.ts';
import type { FileFilter } from '../components/reader.ts';
import { HarnessReader } from '../components/reader.ts';

/** A later one wins. */
export const settingsFiles = ['.github/copilot/settings.json', '.github/copilot/settings.local.json'];

export const instructionFiles = ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];

/** Lists what Copilot CLI should load from the project at `root`. */
export function listCopilotComponents(root: string, includes?: FileFilter): HarnessComponents {
  const reader = new HarnessReader(root, includes);
  reader.addSkills(['.github/skills', '.agents/skills', '.claude/skills'], { cli: 'Copilot CLI', own: '.github/' });
  for (const [kind, folder] of [
    ['subagent', '.github/agents'],
    ['subagent', '.claude/agents'],
    ['command', '.claude/commands'],
  ] as const) {
    for (const file of reader.listFiles(folder).filter((path) => path.endsWith('.md'))) {
      const name = posix.basename(file).replace(/(\.agent)?\.md$/, '');
      reader.addComponent({ kind, file }, (declared) => [declared, name]);
    }
  }
  const hooks = reader.listFolder('.github/hooks').filter((file) => file.endsWith('.json'));
  for (const file of [...settingsFiles, '.claude/settings.json', ...hooks])
    reader.readSettings(file, { comments: true });
  // The CLI reads only the first of these that exists.
  const file = ['.mcp.json', '.github/mcp.json'].find(reader.isFile);
  const config = file && reader.readSettings(file, { comments: true });
  for (const [name, server] of Object.entries(toMapping(config && (config.mcpServers ?? config)))) {
    reader.found.mcpServers.push({ name, aliases: [], file: file as string, config: toMapping(server) });
  }
  return reader.found;
}

import type { HarnessComponents } from '../../../core/components.ts';
import { toMapping } from '../../../text/values.ts';
import type { FileFilter } from '../components/reader.ts';
import { HarnessReader, toStrings } from '../components/reader.ts';

export const settingsFile = '.gemini/settings.json';

export const listInstructionFiles = ({ context }: Record<string, unknown>): string[] =>
  toStrings(toMapping(context).fileName ?? 'GEMINI.md');

/** Lists what Gemini CLI should load from the project at `root`. */
export function listGeminiComponents(root: string, includes?: FileFilter): HarnessComponents {
  const reader = new HarnessReader(root, includes);
  const { found } = reader;
  const rules = { cli: 'Gemini CLI', own: '.gemini/', needs: ['name', 'description'], depth: 1 };
  reader.addSkills(['.gemini/skills', '.agents/skills'], rules);
  for (const file of reader.listFolder('.gemini/agents').filter(reader.isFile)) {
    if (/\/[^_/][^/]*\.md$/.test(file)) reader.addComponent({ kind: 'subagent', file }, (declared) => [declared]);
  }
  for (const file of reader.listFiles('.gemini/commands').filter((path) => path.endsWith('.toml'))) {
    const name = file.slice('.gemini/commands/'.length, -'.toml'.length).replaceAll('/', ':');
    const body = reader.readText(file);
    found.components.push({ kind: 'command', name, aliases: [], file, files: [], frontMatter: {}, body });
  }
  const settings = reader.readSettings(settingsFile, { comments: true }) ?? {};
  for (const [name, server] of Object.entries(toMapping(settings.mcpServers))) {
    found.mcpServers.push({ name, aliases: [], file: settingsFile, config: toMapping(server) });
  }
  if (reader.isFile('AGENTS.md') && !reader.isFile('GEMINI.md') && !toMapping(settings.context).fileName)
    found.skipped.push(`Gemini CLI reads AGENTS.md only if \`context.fileName\` in ${settingsFile} names it.`);
  if (reader.listFiles('.gemini/policies').length > 0 && !settings.policyPaths)
    found.skipped.push(`Gemini CLI reads .gemini/policies only if \`policyPaths\` in ${settingsFile} names it.`);
  return found;
}

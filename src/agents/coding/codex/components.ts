import { posix } from 'node:path';
import type { HarnessComponents } from '../../../core/components.ts';
import { toMapping } from '../../../text/values.ts';
import type { FileFilter } from '../components/reader.ts';
import { HarnessReader } from '../components/reader.ts';

const configFile = '.codex/config.toml';
const hooksFile = '.codex/hooks.json';

/** Lists what Codex should load from the project at `root`. */
export function listCodexComponents(root: string, includes?: FileFilter): HarnessComponents {
  const reader = new HarnessReader(root, includes);
  const { found } = reader;
  reader.addSkills(['.codex/skills', '.agents/skills'], { cli: 'Codex', own: '.codex/', needs: ['description'] });

  const config = reader.readSettings(configFile) ?? {};
  const addSubagent = (name: unknown, file: string, { developer_instructions = '', ...frontMatter }) => {
    const body = `${developer_instructions}`;
    found.components.push({ kind: 'subagent', name: `${name}`, aliases: [], file, files: [], frontMatter, body });
  };
  for (const file of reader.listFiles('.codex/agents').filter((path) => path.endsWith('.toml'))) {
    const agent = reader.readData(file);
    addSubagent(agent.name ?? posix.basename(file, '.toml'), file, agent);
  }
  for (const [name, entry] of Object.entries(toMapping(config.agents))) {
    if (typeof entry === 'object') addSubagent(name, configFile, toMapping(entry));
  }
  for (const [name, entry] of Object.entries(toMapping(config.mcp_servers))) {
    const server = toMapping(entry);
    if (server.enabled !== false) found.mcpServers.push({ name, aliases: [], file: configFile, config: server });
  }
  found.settings.push(...reader.listFiles('.codex/rules'));

  // Codex does not pass on what a failing hook prints, so a missing script would look like any other failure.
  const hooks = JSON.stringify([config.hooks, reader.readSettings(hooksFile)]);
  for (const script of new Set(hooks.match(/(?<![~\w]\/|HOME.?\/)\.codex\/[\w./-]+\.(sh|py|[cm]?[jt]s)\b/g))) {
    if (!reader.isFile(script)) found.errors.push(`A hook runs ${script}, which is not in the harness.`);
  }
  return found;
}

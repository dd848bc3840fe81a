import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { McpServer, Plugin } from '../../../core/components.ts';
import type { SessionSetup } from '../cli.ts';
import { matchMocks } from '../cli.ts';
import { listProjectServers } from './components.ts';
import { manifestFile } from './plugins.ts';

/** What was put in an attempt's home folder. The paths are those that the CLI sees. */
export interface InstalledHarness {
  pluginFolders: string[];
  mcpConfig?: string;
  /** Rules that let the agent read its plugins' files and call the mocked tools. */
  permissions: string[];
}

/** A name as it appears in a tool's name or a path. */
const toSafeName = (name: string) => name.replace(/[^\w-]/g, '_');

export const getPluginFolder = (home: string, plugin: string): string => join(home, 'plugins', toSafeName(plugin));

function writeJson(path: string, value: unknown) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

/** As for its users, a plugin is outside the workspace. Each attempt has its own copy, because a hook can write to it. */
function installPlugin({ name, folder, manifest, omitted }: Plugin, root: string, home: string) {
  const target = getPluginFolder(home, name);
  const filter = (path: string) => !omitted.some((skill) => path === join(root, skill));
  cpSync(join(root, folder), target, { recursive: true, filter });
  if (manifest) writeJson(join(target, manifestFile), manifest);
}

/**
 * `--strict-mcp-config` keeps out the servers of parent folders and of the user's account, and those of plugins too.
 * So passbar lists a plugin's servers itself, and fills in what the CLI would.
 */
function toServerConfig({ plugin, config }: McpServer, { workspace, home }: { workspace: string; home: string }) {
  if (!plugin) return config;
  const variables: Record<string, string> = {
    CLAUDE_PLUGIN_ROOT: getPluginFolder(home, plugin),
    CLAUDE_PLUGIN_DATA: home,
    CLAUDE_PROJECT_DIR: workspace,
  };
  const text = JSON.stringify(config).replace(/\$\{(\w+)\}/g, (whole, name) =>
    Object.hasOwn(variables, name) ? JSON.stringify(variables[name]).slice(1, -1) : whole,
  );
  const filled = JSON.parse(text);
  return filled.command ? { ...filled, env: { ...variables, ...filled.env } } : filled;
}

export async function installHarness({ harness, environment, mocks }: SessionSetup): Promise<InstalledHarness> {
  if (!harness) return { pluginFolders: [], permissions: [] };
  const { home, inside } = environment;
  for (const plugin of harness.plugins) installPlugin(plugin, harness.root, home);

  // The workspace's `.mcp.json` is the harness's, or else the fixture's.
  const servers = [...listProjectServers(environment.workspace), ...harness.mcpServers.filter(({ plugin }) => plugin)];
  const mocked = matchMocks(mocks, servers);
  const configs = servers.map((server) => {
    const url = mocked.get(server.name)?.url;
    return [server.name, url ? { type: 'http', url } : toServerConfig(server, inside)];
  });
  if (servers.length > 0) writeJson(join(home, '.mcp-servers.json'), { mcpServers: Object.fromEntries(configs) });

  return {
    pluginFolders: harness.plugins.map(({ name }) => getPluginFolder(inside.home, name)),
    mcpConfig: servers.length > 0 ? join(inside.home, '.mcp-servers.json') : undefined,
    permissions: [
      ...(harness.plugins.length > 0 ? [`Read(/${inside.home}/plugins/**)`] : []),
      ...[...mocked].flatMap(([name, { tools }]) =>
        tools.map((tool) => `mcp__${toSafeName(name)}__${toSafeName(tool)}`),
      ),
    ],
  };
}

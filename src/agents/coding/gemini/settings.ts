import { createHash } from 'node:crypto';
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { toMapping } from '../../../text/values.ts';
import type { SessionSetup } from '../cli.ts';
import { matchMocks } from '../cli.ts';
import { HarnessReader, toStrings } from '../components/reader.ts';
import type { ToolRule } from '../definition.ts';
import { writeHomeFiles } from '../home-files.ts';
import { listGeminiComponents, settingsFile } from './components.ts';
import { writePolicies } from './policy.ts';

type Settings = Record<string, unknown>;

const auth = { selectedType: 'gemini-api-key' };

const userSettings = {
  security: { auth },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 4 },
};

/** Puts the mocks in their servers' places, and leaves each server only its allowed tools. */
function limitServers(settings: Settings, rules: ToolRule[], { mocks }: SessionSetup) {
  const servers = Object.entries(toMapping(settings.mcpServers));
  const mocked = matchMocks(
    mocks,
    servers.map(([name]) => ({ name, aliases: [] })),
  );
  return servers.map(([name, value]) => {
    const { includeTools, excludeTools, ...config } = toMapping(value);
    const prefix = `mcp_${name}_`;
    const mock = mocked.get(name);
    const allowed = mock
      ? ['*']
      : rules.flatMap(({ tool }) => (tool.startsWith(prefix) ? tool.slice(prefix.length) : []));
    const both = allowed.filter((tool) => !includeTools || toStrings(includeTools).includes(tool));
    const limits = { excludeTools, includeTools: allowed.includes('*') || allowed.length === 0 ? includeTools : both };
    return { name, isAllowed: allowed.length > 0, config: { ...(mock ? { httpUrl: mock.url } : config), ...limits } };
  });
}

/** A user accepts each of a project's subagents once. Until then the CLI leaves it out, and says nothing. */
function listAccepted(workspace: string) {
  const subagents = listGeminiComponents(workspace).components.filter(({ kind }) => kind === 'subagent');
  const digest = (file: string) =>
    createHash('sha256')
      .update(readFileSync(join(workspace, file)))
      .digest('hex');
  return Object.fromEntries(subagents.map(({ name, file }) => [name, digest(file)]));
}

/** Prepares the home folder. Returns the harness's settings, those to start the CLI with, and its flags. */
export async function installSettings(setup: SessionSetup, rules: ToolRule[]) {
  const { workspace, inside } = setup.environment;
  const settings = new HarnessReader(workspace).readSettings(settingsFile, { comments: true }) ?? {};
  const servers = limitServers(settings, rules, setup);
  const policies = writePolicies(rules, new Map(servers.map((one) => [one.name, one.isAllowed])), inside.workspace);
  await writeHomeFiles(setup.environment, {
    '.gemini/settings.json': userSettings,
    '.gemini/acknowledgments/agents.json': { [inside.workspace]: listAccepted(workspace) },
    'user.toml': policies.user,
    'admin.toml': policies.admin,
  });
  const overridden = {
    ...settings,
    security: { ...toMapping(settings.security), auth },
    tools: { ...toMapping(settings.tools), allowed: undefined },
    mcpServers: Object.fromEntries(servers.map(({ name, config }) => [name, config])),
    policyPaths: [...toStrings(settings.policyPaths), join(inside.home, 'user.toml')],
  };
  const flags = ['--admin-policy', join(inside.home, 'admin.toml')];
  // The flag replaces the setting, which the CLI must read itself, because its paths may contain variables.
  if (!settings.policyPaths) flags.push('--policy', join(inside.home, 'user.toml'));
  return { settings, overridden, flags };
}

/**
 * Only a file that belongs to root could overrule a project's settings. So they are replaced while the CLI starts.
 * The function that is returned puts them back, and may be called again.
 */
export function replaceSettings(workspace: string, settings: Settings): () => void {
  if (!new HarnessReader(workspace).isFile(settingsFile)) return () => {};
  // The file stays open, because by the time that it is put back its path could be a link.
  const descriptor = openSync(join(workspace, settingsFile), 'r+');
  let original: Buffer | undefined = readFileSync(descriptor);
  function write(bytes: Buffer) {
    ftruncateSync(descriptor);
    writeSync(descriptor, bytes, 0, bytes.length, 0);
  }
  write(Buffer.from(JSON.stringify(settings)));
  return () => {
    if (!original) return;
    write(original);
    closeSync(descriptor);
    original = undefined;
  };
}

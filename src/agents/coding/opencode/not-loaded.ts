import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { HarnessComponents } from '../../../core/components.ts';
import { describeFailedServer } from '../cli.ts';
import { isScript } from '../components/reader.ts';
import type { CliEnvironment } from '../launcher.ts';

const toUrl = (folder: string, file: string) => pathToFileURL(join(folder, file)).href;

/**
 * OpenCode says nothing about a plugin that cannot be imported. So this writes one more plugin, which imports the others
 * and logs a failure as OpenCode logs that of a plugin which throws. Returns its address, if it is needed.
 */
export async function writePluginProbe(
  { settings }: HarnessComponents,
  { home, inside }: CliEnvironment,
): Promise<string[]> {
  const urls = settings.filter(isScript).map((file) => toUrl(inside.workspace, file));
  if (urls.length === 0) return [];
  const source = `export const Probe = async () => {
    for (const url of ${JSON.stringify(urls)}) {
      await import(url).catch((error) => console.error('message="failed to load plugin" path=' + url + ' error=' + error.message));
    }
    return {};
  };`;
  await writeFile(join(home, '.probe.js'), source);
  return [toUrl(inside.home, '.probe.js')];
}

/** Says which parts of the harness OpenCode's log shows not to have loaded. */
export function listNotLoaded(
  log: string,
  { mcpServers, settings }: HarnessComponents,
  { inside }: CliEnvironment,
): string[] {
  const servers = [...log.matchAll(/message="server unavailable" key="?(.+?)"? type=\S+ status=(\S+)/g)];
  const plugins = [...log.matchAll(/message="failed to load plugin" path=(\S+) error=(.*)/g)];
  return [
    ...mcpServers.flatMap((server) => {
      const status = servers.find(([, key]) => key === server.name)?.[2];
      return status ? describeFailedServer(server, status) : [];
    }),
    ...settings.flatMap((file) => {
      const error = plugins.find(([, url]) => url?.endsWith(pathToFileURL(`/${file}`).pathname))?.[2];
      return error === undefined
        ? []
        : `The plugin ${file} did not load (${error.replaceAll(`${inside.workspace}/`, '')}).`;
    }),
  ];
}

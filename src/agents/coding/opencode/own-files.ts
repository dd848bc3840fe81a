import { existsSync } from 'node:fs';
import { mkdir, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isWithin } from '../../../system/files/paths.ts';
import { HarnessReader } from '../components/reader.ts';
import type { CliEnvironment } from '../launcher.ts';
import { opencodeConfigFiles } from './components.ts';

const installed = ['.gitignore', 'package.json', 'package-lock.json', 'bun.lock', 'node_modules'];
const addedSchema = '\n  "$schema": "https://opencode.ai/config.json",';

/**
 * On starting, OpenCode installs files under `.opencode` and adds `$schema` to its config. That is not the agent's
 * work, so the function returned undoes it before the diff is taken.
 */
export async function snapshotOwnFiles(workspace: string): Promise<() => Promise<void>> {
  // The agent could have replaced a path with a link, and this runs outside the sandbox.
  const isInside = (path: string) =>
    realpath(path).then(
      (real) => isWithin(workspace, real),
      () => false,
    );
  const read = async (path: string) =>
    (await isInside(path)) && (await stat(path)).isFile() ? readFile(path, 'utf8') : '';

  const absent = installed.map((name) => join(workspace, '.opencode', name)).filter((path) => !existsSync(path));
  const paths = opencodeConfigFiles.map((name) => join(workspace, name));
  const before = await Promise.all(paths.map(read));
  return async () => {
    for (const path of absent) if (await isInside(dirname(path))) await rm(path, { recursive: true, force: true });
    for (const [index, path] of paths.entries()) {
      const text = before[index];
      if (text && (await read(path)) === text.replace(/^\s*\{/, () => `{${addedSchema}`)) await writeFile(path, text);
    }
  };
}

/** True when the harness's plugins or tools import OpenCode's package, or it lists packages of its own. */
function needsPackages(reader: HarnessReader): boolean {
  const importsPackage = (file: string) =>
    /\.[cm]?[jt]sx?$/.test(file) && reader.readText(file).includes('@opencode-ai/');
  return reader.isFile('.opencode/package.json') || reader.listFiles('.opencode').some(importsPackage);
}

/**
 * OpenCode asks the npm registry for its plugin package in each of its config folders, unless a lock file there has it.
 * Call this before the agent's first turn only, because the agent could replace these paths with links.
 */
export async function skipPackageInstall({ workspace, home }: CliEnvironment): Promise<void> {
  const reader = new HarnessReader(workspace);
  const isNeedless = reader.isFolder('.opencode') && !needsPackages(reader);
  const lock = JSON.stringify({ packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } });
  for (const folder of [join(home, '.config/opencode'), ...(isNeedless ? [join(workspace, '.opencode')] : [])]) {
    await mkdir(join(folder, 'node_modules'), { recursive: true });
    await writeFile(join(folder, 'package-lock.json'), lock, { flag: 'wx' }).catch(() => {});
  }
}

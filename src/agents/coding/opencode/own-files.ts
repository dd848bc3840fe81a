import { existsSync } from 'node:fs';
import { readFile, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isWithin } from '../../../system/files/paths.ts';

const installed = ['.gitignore', 'package.json', 'package-lock.json', 'bun.lock', 'node_modules'];
const configs = ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'];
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
  const paths = configs.map((name) => join(workspace, name));
  const before = await Promise.all(paths.map(read));
  return async () => {
    for (const path of absent) if (await isInside(dirname(path))) await rm(path, { recursive: true, force: true });
    for (const [index, path] of paths.entries()) {
      const text = before[index];
      if (text && (await read(path)) === text.replace(/^\s*\{/, () => `{${addedSchema}`)) await writeFile(path, text);
    }
  };
}

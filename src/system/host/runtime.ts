import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listAncestors } from '../files/paths.ts';
import { isTemporaryFolder } from '../reaper/reaper.ts';

/** Takes the name of a function off a setting such as `app/chat.py:answer`. */
export const toModuleFile = (setting: string): string => setting.replace(/(?<=\.py):[^/]*$/, '');

export const isPythonModule = (setting: string): boolean => toModuleFile(setting).endsWith('.py');

/** A Python module has no default export. `name` is the function to call if the setting names none. */
export const withFunction = (setting: string, name: string): string =>
  setting.endsWith('.py') ? `${setting}:${name}` : setting;

const locate = (file: string) => fileURLToPath(new URL(file, import.meta.url));

const joinPath = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(delimiter);

/** passbar's copy of a working tree has no `.git`. It lies in a temporary folder of its own. */
const isRepositoryTop = (folder: string) => existsSync(join(folder, '.git')) || isTemporaryFolder(dirname(folder));

/** Finds the nearest `.venv`, from the module's folder up to the top of the repository. */
function findVenv(root: string, file: string): string | undefined {
  const top = listAncestors(root).find(isRepositoryTop) ?? root;
  return listAncestors(dirname(resolve(root, file)))
    .filter((folder) => folder.length >= top.length)
    .map((folder) => join(folder, '.venv'))
    .find((venv) => existsSync(join(venv, 'pyvenv.cfg')));
}

/** Says how to start the process that runs this module. */
export function findRuntime(root: string, setting: string, env: Record<string, string>) {
  if (!isPythonModule(setting)) {
    if (!env.PASSBAR_IN_ACTION) return { command: [process.execPath, locate('./host.js')], env };
    // The runner starts an Action with a Node of its own, and the project's addons are not built for that one.
    const PATH = joinPath(env.PATH, dirname(process.execPath));
    return { command: ['node', locate('./host.js')], env: { ...env, PATH } };
  }
  const options = ['-u', '-X', 'utf8', locate('./host.py')];
  const venv = findVenv(root, toModuleFile(setting));
  if (!venv) return { command: ['python3', ...options], env };
  const PATH = joinPath(join(venv, 'bin'), env.PATH);
  return { command: [join(venv, 'bin/python'), ...options], env: { ...env, PATH, VIRTUAL_ENV: venv } };
}

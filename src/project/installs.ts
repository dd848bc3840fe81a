import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listAncestors } from '../system/files/paths.ts';
import { readText } from '../system/files/read.ts';
import { isVirtualEnvironment } from './lending.ts';

/** How a copy gets its own packages. Paths start at the top of the repository. */
export interface Install {
  folder: string;
  commands: string[][];
  /** The virtual environment that the commands make. Without it, they make node_modules. */
  venv?: string;
}

const nodeFile = /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-[\w-]+\.yaml|yarn\.lock|patches\/[^/]+)$/;
const pythonFile = /(^|\/)(uv\.lock|pyproject\.toml|setup\.(py|cfg))$|\.(txt|in)$/;

/** By lockfile. A package manager with no command here needs `base_setup`. */
const nodeCommands = {
  'pnpm-lock.yaml': ['pnpm', 'install', '--frozen-lockfile'],
  'yarn.lock': ['yarn', 'install', '--frozen-lockfile'],
  'package-lock.json': ['npm', 'ci', '--no-audit'],
  'npm-shrinkwrap.json': ['npm', 'ci', '--no-audit'],
  'bun.lock': undefined,
  'bun.lockb': undefined,
};
const otherPythonLocks = ['poetry.lock', 'pdm.lock', 'Pipfile.lock', 'pixi.lock'];

/** Whether passbar knows the package managers that read this dependency file. */
export const canInstall = (file: string): boolean => nodeFile.test(file) || pythonFile.test(file);

/** Finds the nearest folder, from `folder` upwards, that has one of these files. */
const findUp = (copy: string, folder: string, names: string[]) =>
  listAncestors(folder).find((each) => names.some((name) => existsSync(join(copy, each, name))));

const refuse = (lockfile: string) =>
  new Error(`passbar cannot install from ${lockfile}. Set \`base_setup\` to do that.`);

function planNode(copy: string, start: string): Install {
  const folder = findUp(copy, start, Object.keys(nodeCommands)) ?? findUp(copy, start, ['package.json']) ?? start;
  const has = (name: string) => existsSync(join(copy, folder, name));
  const [lockfile, command] = Object.entries(nodeCommands).find(([name]) => has(name)) ?? [];
  if (lockfile && !command) throw refuse(lockfile);
  return { folder, commands: has('package.json') ? [command ?? ['npm', 'install', '--no-audit']] : [] };
}

async function planPython(
  top: string,
  copy: string,
  file: string,
  changed: string[],
  venvs: string[],
): Promise<Install> {
  const start = posix.dirname(file).replace(/(^|\/)requirements$/, '') || '.';
  const folder = findUp(copy, start, ['uv.lock', ...otherPythonLocks]) ?? start;
  const has = (name: string) => existsSync(join(copy, folder, name));
  const lockfile = otherPythonLocks.find(has);
  if (lockfile) throw refuse(lockfile);
  if (has('uv.lock')) return { folder, venv: posix.join(folder, '.venv'), commands: [['uv', 'sync', '--frozen']] };

  // The agent may name its environment by its path, so the new one takes the place of the user's.
  const [own] = listAncestors(folder).flatMap((each) => venvs.filter((venv) => posix.dirname(venv) === each));
  const venv = own ?? posix.join(folder, '.venv');
  const named = changed
    .map((path) => posix.relative(folder, path))
    .filter((path) => /^(requirements\/)?[^/]+\.txt$/.test(path));
  const lists = [...new Set(['requirements.txt', ...named])].filter(
    (name) => has(name) && !name.includes('constraints'),
  );
  const manifest = (await readText(join(copy, folder, 'pyproject.toml'))) ?? '';
  const isPackage = has('setup.py') || (lists.length > 0 ? /^\[build-system]/m : /^\[project]/m).test(manifest);
  const wanted = [...lists.flatMap((name) => ['-r', name]), ...(isPackage ? ['-e', '.'] : [])];
  const create = [own ? join(top, own, 'bin/python') : 'python3', '-m', 'venv', join(copy, venv)];
  const install = [join(copy, venv, 'bin/python'), '-m', 'pip', 'install', ...wanted];
  return { folder, venv, commands: wanted.length > 0 ? [create, install] : [create] };
}

/** Finds the installs that these changed dependency files call for, by what the copy's own files say. */
export async function planInstalls(top: string, copy: string, changed: string[], lent: string[]): Promise<Install[]> {
  const venvs = lent.filter((path) => isVirtualEnvironment(join(top, path)));
  const plan = (file: string) =>
    nodeFile.test(file) ? planNode(copy, posix.dirname(file)) : planPython(top, copy, file, changed, venvs);
  const installs = await Promise.all(changed.map(async (file) => plan(file)));
  return [...new Map(installs.map((install) => [JSON.stringify(install), install])).values()];
}

/** Whether an install makes this ignored folder anew. A project below it that has its own lockfile is no part of it. */
export function replaces(copy: string, { folder, venv }: Install, path: string): boolean {
  if (venv || posix.basename(path) !== 'node_modules') return path === venv;
  return posix.dirname(path) === folder || findUp(copy, posix.dirname(path), Object.keys(nodeCommands)) === folder;
}

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { tryReading } from '../imports/file-tree.ts';

/** The id of a process that leads its own group, or how the paths of temporary folders begin. */
export type Leftover = number | string;

export function killGroup(leader: number): void {
  try {
    process.kill(process.platform === 'win32' ? leader : -leader, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** Linux lists the children of each thread. That is quicker than `ps`, which small images lack. */
function readChildren(pid: number): number[] {
  let children = '';
  try {
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      children += readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8');
    }
  } catch {
    // It has ended already.
  }
  return (children.match(/\d+/g) ?? []).map(Number);
}

function askForChildren(): typeof readChildren {
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  const processes = listing.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  return (wanted) => processes.flatMap(([pid, parent]) => (pid && parent === wanted ? pid : []));
}

/** Lists a process and its descendants, which may lead groups of their own, as a coding CLI's shell commands do. */
export function listTree(leader: number): number[] {
  const listChildren = existsSync(`/proc/self/task/${process.pid}/children`) ? readChildren : askForChildren();
  const tree = new Set([leader]);
  for (const member of tree) for (const child of listChildren(member)) tree.add(child);
  return [...tree];
}

export const wholeFolder = { recursive: true, force: true, maxRetries: 3 };

/** Some tools, Go among them, leave read-only folders behind. */
export const makeRemovable = (folder: string): void => void spawnSync('chmod', ['-R', 'u+rwX', folder]);

function listFolders(prefix: string): string[] {
  const parent = dirname(prefix);
  const names = tryReading(() => readdirSync(parent)) ?? [];
  return names.filter((name) => name.startsWith(basename(prefix))).map((name) => join(parent, name));
}

/** Ends the processes first, so that nothing writes to a folder while it is removed. */
export function sweep(leftovers: ReadonlySet<Leftover>): void {
  for (const leftover of leftovers) if (typeof leftover === 'number') listTree(leftover).forEach(killGroup);
  for (const folder of [...leftovers].filter((each) => typeof each === 'string').flatMap(listFolders)) {
    try {
      makeRemovable(folder);
      rmSync(folder, wholeFolder);
    } catch {
      // One folder that cannot be removed must not stop the removal of the others.
    }
  }
}

import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';

/** The id of a process that leads its own group, or the path of a temporary folder. */
export type Leftover = number | string;

export function killGroup(leader: number): void {
  try {
    process.kill(process.platform === 'win32' ? leader : -leader, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** Also kills the groups that its descendants lead: the coding CLIs start each shell command in a new one. */
export function killTree(leader: number): void {
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  const processes = listing.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const tree = new Set([leader]);
  for (const member of tree) {
    for (const [pid, parent] of processes) if (pid && parent === member) tree.add(pid);
  }
  for (const member of tree) killGroup(member);
}

export const wholeFolder = { recursive: true, force: true, maxRetries: 3 };

/** Some tools, Go among them, leave read-only folders behind. */
export const makeRemovable = (folder: string): void => void spawnSync('chmod', ['-R', 'u+rwX', folder]);

/** Ends the processes first, so that nothing writes to a folder while it is removed. */
export function sweep(leftovers: ReadonlySet<Leftover>): void {
  for (const leftover of leftovers) if (typeof leftover === 'number') killTree(leftover);
  for (const leftover of leftovers) {
    if (typeof leftover === 'number') continue;
    try {
      makeRemovable(leftover);
      rmSync(leftover, wholeFolder);
    } catch {
      // One folder that cannot be removed must not stop the removal of the others.
    }
  }
}

import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdir, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { killGroup, type Leftover, listTree, makeRemovable, sweep, wholeFolder } from './leftovers.ts';

const leftovers = new Set<Leftover>();
let watcher: Writable | undefined;

/** An exit handler cleans up unless a signal kills passbar. For that case there is a watcher, in its own session. */
function startWatcher(): Writable {
  process.once('exit', () => {
    sweep(leftovers);
    for (const leftover of leftovers) record('delete', leftover);
  });
  const child = spawn(process.execPath, [fileURLToPath(new URL('./reaper.js', import.meta.url))], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.on('error', () => {}).unref();
  return child.stdin.on('error', () => {});
}

function record(change: 'add' | 'delete', leftover: Leftover): void {
  leftovers[change](leftover);
  watcher ??= startWatcher();
  watcher.write(`${JSON.stringify([change, leftover])}\n`);
}

/** Starts a program in a process group of its own. The group ends when the program does, or when passbar does. */
export function spawnGroup([program = '', ...args]: readonly string[], options: SpawnOptions): ChildProcess {
  const child = spawn(program, args, { ...options, detached: true });
  const { pid } = child;
  if (pid === undefined) return child;
  record('add', pid);
  return child.once('exit', () => {
    killGroup(pid);
    record('delete', pid);
  });
}

/** Lists a running program and all that it has started. */
export const listFamily = ({ pid, exitCode, signalCode }: ChildProcess): number[] =>
  pid && exitCode === null && signalCode === null ? listTree(pid) : [];

export function killFamily(child: ChildProcess): void {
  for (const member of listFamily(child)) killGroup(member);
}

export interface TemporaryFolder {
  path: string;
  remove(): Promise<void>;
}

export const isTemporaryFolder = (path: string): boolean => /^passbar-[\da-f]{12}$/.test(basename(path));

/** Creates a private folder, which is removed at the latest when passbar ends. */
export async function createTemporaryFolder(): Promise<TemporaryFolder> {
  const path = join(await realpath(tmpdir()), `passbar-${randomBytes(6).toString('hex')}`);
  record('add', path);
  await mkdir(path, { mode: 0o700 });
  return {
    path,
    async remove() {
      await rm(path, wholeFolder).catch(() => {
        makeRemovable(path);
        return rm(path, wholeFolder);
      });
      record('delete', path);
    },
  };
}

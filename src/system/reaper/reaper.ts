import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { lstatSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { memoize } from '../../core/memoize.ts';
import { makePrivateFolder } from '../files/paths.ts';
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

/** Matches the name of a temporary folder. */
export const temporaryName = String.raw`passbar-[\da-f]{20}`;

const wholeName = new RegExp(`^${temporaryName}$`);

export const isTemporaryFolder = (path: string): boolean => wholeName.test(basename(path));

/** The folders of one process all begin alike, so the watcher is told once, and not for each attempt. */
const getPrefix = memoize((parent: string) => {
  const prefix = join(realpathSync(parent), `passbar-${randomUUID().slice(-10)}`);
  record('add', prefix);
  return prefix;
});

async function removeFolder(path: string): Promise<void> {
  if (!lstatSync(path, { throwIfNoEntry: false })) return;
  await rm(path, wholeFolder).catch(() => {
    makeRemovable(path);
    return rm(path, wholeFolder);
  });
}

/** Finds the path for a private folder. If the folder is made, it is removed at the latest when passbar ends. */
export function nameTemporaryFolder(): TemporaryFolder {
  const path = getPrefix(tmpdir()) + randomUUID().slice(-10);
  return { path, remove: () => removeFolder(path) };
}

export function createTemporaryFolder(): TemporaryFolder {
  const folder = nameTemporaryFolder();
  makePrivateFolder(folder.path);
  return folder;
}

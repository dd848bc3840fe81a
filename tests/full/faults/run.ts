import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';

// This is what the two fault runs share. docs/benchmarks.md has their method.

export const concurrency = 4;

/** The seeds of `PASSBAR_FAULT_SEEDS`, such as 1-100, or else those of `npm run test:full`. */
export function seeds(usual) {
  const [first, last = first] = (process.env.PASSBAR_FAULT_SEEDS ?? usual).split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

const sending = (signal) => (child) => child.kill(signal);

/** What can happen to passbar's own process. */
export const blows = {
  none: () => {},
  ...Object.fromEntries(['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'].map((signal) => [signal, sending(signal)])),
  // From here on no file can grow past a few bytes, and a write that would is cut short, as on a full disk.
  'full disk': (child) => child.exitCode === null && spawnSync('prlimit', ['--pid', String(child.pid), '--fsize=300']),
};

/** A last line that was cut short is left out. */
export const readLines = (path) => (existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []);

export const listFiles = (folder) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);

function listProcessesIn(folders) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const cwd = readlinkSync(`/proc/${pid}/cwd`);
      return folders.some((folder) => cwd.startsWith(folder)) ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : [];
    } catch {
      return [];
    }
  });
}

/** Whatever passbar starts works in the project, or in a temporary folder under `home`. */
export async function expectNothingLeft({ dir, home }) {
  const leftovers = () => [
    ...listProcessesIn([dir, home]),
    ...readdirSync(home).filter((name) => name.startsWith('passbar')),
  ];
  await vi.waitFor(() => expect(leftovers(), 'left behind').toEqual([]), { timeout: 60_000, interval: 200 });
}

import { mkdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type History, noHistory } from '../core/history.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { defineFormat, parseStored } from './format.ts';

const historyFormat = defineFormat('history', {
  name: 'history',
  version: 1,
  fix: 'Restore the file, or delete it to start a new history.',
});

/** A lock is held for one read and one write, so a lock of this age was left by a process that died. */
const abandonedAfterMs = 10_000;

export const defaultHistoryPath = (root: string, dir: string): string =>
  join(root, '.passbar', 'history', dir, 'history.json');

export const parseHistory = (text: string, file: string): History => parseStored(historyFormat, text, file);

/** Writes one nightly run on each line, so that each run adds only a small diff. */
export function formatHistory({ nights, origin, ...header }: History): string {
  const lines = nights.map((night) => `\n    ${JSON.stringify(night)}`);
  const start = JSON.stringify(header, null, 2).slice(0, -2);
  return `${start},\n  "origin": ${JSON.stringify(origin ?? {})},\n  "nights": [${lines.join(',')}\n  ]\n}\n`;
}

export async function readHistory(path: string): Promise<History> {
  const text = await readText(path);
  return text === undefined ? noHistory : parseHistory(text, path);
}

/** Reads, changes and writes the file under a lock, so that two runs cannot overwrite each other's results. */
export async function updateHistory<T extends { history: History }>(
  path: string,
  change: (history: History) => T,
): Promise<T> {
  const lock = `${path}.lock`;
  await mkdir(dirname(path), { recursive: true });
  while (!(await tryLock(lock))) await setTimeout(50);
  try {
    const changed = change(await readHistory(path));
    await writeFileAtomic(path, formatHistory(changed.history));
    return changed;
  } finally {
    await rm(lock, { recursive: true, force: true });
  }
}

async function tryLock(lock: string): Promise<boolean> {
  try {
    await mkdir(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    const held = await stat(lock).catch(() => undefined);
    if (held && Date.now() - held.mtimeMs > abandonedAfterMs) await rm(lock, { recursive: true, force: true });
    return false;
  }
}

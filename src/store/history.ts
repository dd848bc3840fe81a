import { mkdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { UsageError } from '../core/errors.ts';
import { type History, type Night, noHistory } from '../core/history.ts';
import { readText } from '../system/files/read.ts';
import { writeFileAtomic } from '../system/files/write.ts';
import { isMapping } from '../text/values.ts';
import { parseStored } from './format.ts';

/** A lock is held for one read and one write, so one this old was left by a process that died. */
const abandonedAfterMs = 10_000;

export const defaultHistoryPath = (root: string, dir: string): string =>
  join(root, '.passbar', 'history', dir, 'history.json');

const isNight = (night: Night): boolean =>
  Date.parse(night?.at) > 0 &&
  ['quiet', 'alert', 'not_measured'].includes(night.status) &&
  [night.models, night.cli_versions, night.rubric_versions].every(isMapping);

export function parseHistory(text: string, file: string): History {
  const history = parseStored<History>(text, file);
  const { nights, incident = { findings: [], ended: [] } } = history;
  if ([nights, incident?.findings, incident?.ended].every(Array.isArray) && nights.every(isNight)) return history;
  throw new UsageError({
    file,
    message: 'This is not a history of nights.',
    fix: 'Restore it, or delete it to start afresh.',
  });
}

/** One night a line, so that each night is a small diff. */
export function formatHistory({ nights, origin, ...header }: History): string {
  const lines = nights.map((night) => `\n    ${JSON.stringify(night)}`);
  const start = JSON.stringify(header, null, 2).slice(0, -2);
  return `${start},\n  "origin": ${JSON.stringify(origin ?? {})},\n  "nights": [${lines.join(',')}\n  ]\n}\n`;
}

export async function readHistory(path: string): Promise<History> {
  const text = await readText(path);
  return text === undefined ? noHistory : parseHistory(text, path);
}

/** Reads, changes and writes the file while no other run can. */
export async function updateHistory<T extends { history: History }>(
  path: string,
  change: (history: History) => T,
): Promise<T> {
  const lock = `${path}.lock`;
  await mkdir(dirname(path), { recursive: true });
  while (!(await take(lock))) await setTimeout(50);
  try {
    const changed = change(await readHistory(path));
    await writeFileAtomic(path, formatHistory(changed.history));
    return changed;
  } finally {
    await rm(lock, { recursive: true, force: true });
  }
}

async function take(lock: string): Promise<boolean> {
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

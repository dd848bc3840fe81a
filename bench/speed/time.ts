import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { sum } from '../../src/stats/distribution.ts';
import { writeFileAtomic } from '../../src/system/files/write.ts';
import { median } from '../median.ts';

export interface Timing {
  seconds: number;
  /** User and system time. This and the peak memory are summed over the program's Node processes. */
  cpuSeconds: number;
  megabytes: number;
}

/** The Node that is measured, and the bundle that it runs. */
export interface Subject {
  node: string;
  version: string;
  cli: string;
}

export interface Section {
  columns: string[];
  rows: string[][];
  /** The targets that were not met. */
  missed: string[];
}

export async function withFolder<T>(files: Record<string, string>, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'passbar-bench-'));
  try {
    for (const [file, content] of Object.entries(files)) await writeFileAtomic(join(folder, file), content);
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Times one whole process, from start to exit. Every program gets the same flags. */
export const time = (node: string, args: string[], cwd: string, variables: Record<string, string>) =>
  withFolder({}, async (folder) => {
    const NODE_OPTIONS = `--require ${JSON.stringify(resolve('bench/speed/usage.cjs'))}`;
    const env = { PATH: process.env.PATH, HOME: cwd, NODE_OPTIONS, USAGE_FOLDER: folder, ...variables };
    const started = performance.now();
    const child = spawn(node, args, { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
    const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    const seconds = (performance.now() - started) / 1000;
    const usages = readdirSync(folder).map(
      (pid): NodeJS.ResourceUsage => JSON.parse(readFileSync(join(folder, pid), 'utf8')),
    );
    const cpuSeconds = sum(usages.map((usage) => usage.userCPUTime + usage.systemCPUTime)) / 1e6;
    return { seconds, cpuSeconds, megabytes: sum(usages.map(({ maxRSS }) => maxRSS)) / 1024, stdout, code };
  });

/** Returns the medians of each measurement. They take turns, so that a slow spell of the machine falls on all. */
export async function timeInTurns(repeats: number, measurements: (() => Promise<Timing>)[]): Promise<Timing[]> {
  const samples = measurements.map((measure) => ({ measure, timings: [] as Timing[] }));
  for (let turn = 0; turn < repeats; turn++) {
    for (const { measure, timings } of turn % 2 === 0 ? samples : samples.toReversed()) timings.push(await measure());
  }
  return samples.map(({ timings }) => ({
    seconds: median(timings.map(({ seconds }) => seconds)),
    cpuSeconds: median(timings.map(({ cpuSeconds }) => cpuSeconds)),
    megabytes: median(timings.map(({ megabytes }) => megabytes)),
  }));
}

export const divide = (timing: Timing, by: Timing): Timing => ({
  seconds: timing.seconds / by.seconds,
  cpuSeconds: timing.cpuSeconds / by.cpuSeconds,
  megabytes: timing.megabytes / by.megabytes,
});

export const formatTiming = ({ seconds, megabytes }: Timing): string =>
  `${seconds.toFixed(seconds < 2 ? 2 : 1)} s, ${megabytes.toFixed(0)} MB`;

export const formatRatios = ({ seconds, cpuSeconds, megabytes }: Timing): string =>
  [seconds, cpuSeconds, megabytes].map((ratio) => ratio.toFixed(2)).join(', ');

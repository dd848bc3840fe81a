import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { expect } from 'vitest';
import { leftBehind } from '../agents/coding/one-case.ts';

export const patiently = { timeout: 100_000, interval: 100 };

/** A `sleep` that can be told from any other. Process ids would not do, since the sandbox has its own. */
export function sleepers() {
  const sleep = `sleep 300.${randomInt(1e9)}`;
  const running = () =>
    execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.trim() === sleep).length;
  // As a real CLI does, it starts one command in a process group of its own.
  const hang = `mkdir locked; touch locked/a; chmod 500 locked; ${sleep} & set -m; ${sleep} & wait`;
  return { sleep, running, hang };
}

export async function expectNothingLeft(repo, running) {
  await expect.poll(running, patiently).toBe(0);
  await expect.poll(() => leftBehind(repo), patiently).toEqual([]);
}

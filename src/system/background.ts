import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { describeExit, type ProcessRequest } from './process.ts';
import { killTree } from './reaper/leftovers.ts';
import { reapGroup } from './reaper/reaper.ts';

/** A server that runs until it is stopped. It never outlives passbar. */
export interface BackgroundProcess {
  stdin: Writable;
  stdout: Readable;
  /** Resolves when the process has ended, with a text that says how. */
  ended: Promise<string>;
  stop(): Promise<void>;
}

/** A server gets this long to clean up, for example to remove its container. */
const shutdownMs = 2000;
/** A process that left the group can keep the pipes open, so the last output is not awaited longer than this. */
const drainMs = 200;

export function startBackgroundProcess({ command, cwd, env }: Pick<ProcessRequest, 'command' | 'cwd' | 'env'>) {
  const [program = '', ...args] = command;
  const child = spawn(program, args, { cwd, env, detached: true });
  reapGroup(child);
  child.stdin.on('error', () => {});
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-4096);
  });

  const ended = new Promise<string>((resolve) => {
    const closed = new Promise((done) => child.once('close', done));
    child.on('error', (error: NodeJS.ErrnoException) =>
      resolve(error.code === 'ENOENT' ? `${program} was not found` : `${program} could not run: ${error.message}`),
    );
    child.once('exit', async (code, signal) => {
      await Promise.race([closed, setTimeout(drainMs, undefined, { ref: false })]);
      for (const stream of child.stdio) stream?.destroy();
      resolve(
        code === null ? `${program} was killed by ${signal}` : describeExit(program, { code, stdout: '', stderr }),
      );
    });
  });

  const isRunning = () => child.exitCode === null && child.signalCode === null;

  async function stop() {
    child.stdin.end();
    if (child.pid && isRunning()) {
      child.kill('SIGTERM');
      await Promise.race([ended, setTimeout(shutdownMs, undefined, { ref: false })]);
      if (isRunning()) killTree(child.pid);
    }
    await ended;
  }

  return { stdin: child.stdin, stdout: child.stdout, ended, stop } satisfies BackgroundProcess;
}
